// Searching and filtering claims.

import { get, shorten, store } from "./api.js";
import { counted, debounced, filler, h, route, show } from "./dom.js";
import { live } from "./live.js";
import { STATUSES, claimRow, documentName, empty, noDocuments, pager, relationSelect, searchBox, typeClass } from "./parts.js";
import { remember } from "./place.js";

export async function factsView(wanted) {
  const results = h("div.results");
  const fill = filler(results, () => found(wanted));
  const read = () => {
    const data = new FormData(form);
    return { ...Object.fromEntries(data), status: data.getAll("status").join() || "none" };
  };
  const search = () => {
    remember("facts", (wanted = read()));
    fill();
  };
  const chips = h("div.chips", { role: "group", "aria-label": "Status" }, statusChips(wanted));
  const form = h(
    "form.filters",
    { role: "search", oninput: debounced(search), onsubmit: (event) => event.preventDefault() },
    searchBox("Search names, sentences and files", wanted.text),
    h("div.controls", chips, narrowers(wanted)),
  );
  live(results, () => {
    show(chips, statusChips(read()));
    form.relation.replaceWith(relationSelect(form.relation.value));
    return fill();
  });
  await fill();
  return [h("h1.unseen", "Facts"), form, results];
}

function statusChips({ status: wanted = "new,known" }) {
  const chosen = wanted.split(",");
  const chip = ([status, title]) =>
    h(
      "label.chip",
      { class: status, title },
      h("input.unseen", { type: "checkbox", name: "status", value: status, checked: chosen.includes(status) }),
      status,
      h("small", store.claims[status].toLocaleString("en")),
    );
  return Object.entries(STATUSES).map(chip);
}

function narrowers(wanted) {
  const bound = (name, label, placeholder) =>
    h("input", { type: "number", name, value: wanted[name], min: 0, max: 1, step: "any", placeholder, "aria-label": label });
  const files = h("datalist", { id: "files" });
  const suggest = filler(files, async () => {
    const names = new Set((await get("documents", { text: file.value })).map(({ name }) => name));
    return [...names].map((value) => h("option", { value }));
  });
  const attributes = { name: "document", value: wanted.document, list: "files", placeholder: "File name", "aria-label": "Document" };
  const file = h("input", { ...attributes, autocomplete: "off", onfocus: suggest, oninput: debounced(suggest) });
  return h(
    "div.narrowers",
    relationSelect(wanted.relation),
    file,
    files,
    h("span.range", "Confidence", bound("min", "Least confidence", "0"), "–", bound("max", "Most confidence", "1")),
  );
}

async function found(filter) {
  const named = (question, parameters) => (filter.text && !Number(filter.offset) ? get(question, parameters) : []);
  const [page, nodes, documents] = await Promise.all([
    get("claims", filter).catch((error) => ({ error })),
    named("entities", { name: filter.text }),
    named("documents", { text: filter.text }),
  ]);
  const everything = h("a.more", { href: route("facts") }, "Show all claims");
  if (page.error) return empty("This search cannot be made", page.error.message, " ", everything);
  const pill = (node) => h("a.pill", { class: typeClass(node.type), href: route("entity", { iri: node.iri }), title: shorten(node.iri) }, node.label);
  const file = ({ id, name, record, title }) => h("a.pill.file", { href: route("document", { id }), title }, documentName(name, record));
  const entities = nodes.length + documents.length > 0 && h("div.chips", nodes.slice(0, 8).map(pill), documents.slice(0, 4).map(file));
  if (!page.claims.length) {
    const nothing = empty("No claims match", "Try other words, fewer filters, or the weak claims too. ", everything);
    return [entities, store.documents ? nothing : noDocuments()];
  }
  const { offset } = page;
  const end = offset + page.claims.length;
  const at = (start) => route("facts", { ...filter, offset: Math.max(start, 0) });
  return [
    h("div.line.tally", h("span.muted", page.capped && "Over ", counted(page.total, "claim")), entities),
    h("ul.panel", page.claims.map(claimRow)),
    pager(offset > 0 && at(offset - store.page), `${offset + 1}–${end}`, end < Math.min(page.total, page.reach) && at(end)),
  ];
}
