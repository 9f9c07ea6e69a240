// Searching and filtering claims.

import { get, store } from "./api.js";
import { counted, debounced, filler, h, remember, route } from "./dom.js";
import { STATUSES, claimRow, empty, noDocuments, pager, relationSelect, searchBox, typeClass } from "./parts.js";

export async function factsView(wanted) {
  const results = h("div.results");
  const fill = filler(results, found);
  const search = () => {
    const data = new FormData(form);
    const filter = { ...Object.fromEntries(data), status: data.getAll("status").join() || "none" };
    remember("facts", filter);
    fill(filter);
  };
  const form = h(
    "form.filters",
    { role: "search", oninput: debounced(search), onsubmit: (event) => event.preventDefault() },
    searchBox("Search names and sentences", wanted.text),
    h("div.controls", statusChips((wanted.status ?? "new,known").split(",")), narrowers(wanted)),
  );
  await fill(wanted);
  return [h("h1.unseen", "Facts"), form, results];
}

function statusChips(chosen) {
  const chip = ([status, title]) =>
    h(
      "label.chip",
      { class: status, title },
      h("input.unseen", { type: "checkbox", name: "status", value: status, checked: chosen.includes(status) }),
      status,
      h("small", store.claims[status].toLocaleString("en")),
    );
  return h("div.chips", { role: "group", "aria-label": "Status" }, Object.entries(STATUSES).map(chip));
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
  const offset = Number(filter.offset ?? 0);
  const [page, nodes] = await Promise.all([
    get("claims", filter),
    filter.text && !offset ? get("entities", { name: filter.text }) : [],
  ]);
  const pill = (node) => h("a.pill", { class: typeClass(node.type), href: route("entity", { iri: node.iri }) }, node.label);
  const entities = nodes.length > 0 && h("div.chips", nodes.map(pill));
  if (!page.claims.length) {
    const nothing = empty("No claims match", "Try other words, fewer filters, or the weak claims too.");
    return [entities, store.documents ? nothing : noDocuments()];
  }
  const end = offset + page.claims.length;
  const at = (start) => route("facts", { ...filter, offset: Math.max(start, 0) });
  return [
    h("div.line.tally", h("span.muted", page.capped && "Over ", counted(page.total, "claim")), entities),
    h("ul.panel", page.claims.map(claimRow)),
    pager(offset > 0 && at(offset - store.page), `${offset + 1}–${end}`, end < Math.min(page.total, page.reach) && at(end)),
  ];
}
