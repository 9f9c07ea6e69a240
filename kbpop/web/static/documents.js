// The list of documents, and one document with its entities and facts marked.

import { get, shorten, store } from "./api.js";
import { counted, debounced, filler, h, remember, route } from "./dom.js";
import { documentName, empty, evidenceLink, noDocuments, pager, searchBox, standing, triple, typeClass, typeName } from "./parts.js";

export async function documentsView(wanted) {
  const results = h("div.results");
  const fill = filler(results, listed);
  const box = searchBox("Search file names and titles", wanted.text);
  const oninput = debounced(() => {
    remember("documents", { text: box.value });
    fill({ text: box.value });
  });
  await fill(wanted);
  return [h("h1.unseen", "Documents"), h("div.filters", { role: "search", oninput }, box), results];
}

async function listed({ text, offset = 0 }) {
  const start = Number(offset);
  const entries = await get("documents", { text, offset });
  if (!entries.length) return store.documents ? empty("No documents match", "Try part of a file’s name.") : noDocuments();
  const shown = entries.slice(0, store.page);
  const at = (first) => route("documents", { text, offset: Math.max(first, 0) });
  const end = start + shown.length;
  return [h("ul.panel", shown.map(documentRow)), pager(start > 0 && at(start - store.page), `${start + 1}–${end}`, entries.length > shown.length && at(end))];
}

function documentRow({ id, name, record, title, asserted, conflicts }) {
  const file = documentName(name, record);
  const names = h("span", h("b", title || file), " ", title && h("span.meta", file));
  const counts = h("span.standing", conflicts > 0 && h("span.badge.conflict", counted(conflicts, "conflict")), h("span.meta", counted(asserted, "claim")));
  return h("li", h("a.line.entry", { href: route("document", { id }) }, names, counts));
}

export async function documentView({ id, part: wanted, claim: chosen }) {
  const { entry, part, parts, blocks, pages, mentions, claims } = await get("document", { id, part: wanted, claim: chosen });
  const sentences = claims.map(() => []);

  // Light up some claims: their rows, and their sentences in the text.
  const choose = (numbers) => {
    for (const element of view.querySelectorAll(".chosen")) element.classList.remove("chosen");
    for (const element of numbers.flatMap((n) => [rows[n], ...sentences[n]])) element.classList.add("chosen");
  };
  const piece = ({ text, labels }) => {
    const numbered = (letter) => labels.filter((label) => label[0] === letter).map((label) => Number(label.slice(1)));
    const [stating, [mention]] = [numbered("c"), numbered("m")];
    const onclick = () => {
      choose(stating);
      rows[stating[0]]?.scrollIntoView({ block: "nearest" });
    };
    const asserted = stating.some((n) => !["weak", "rejected"].includes(claims[n].status));
    const element = h("span", { class: asserted && "stating", onclick }, mention === undefined ? text : marked(text, mentions[mention]));
    for (const n of stating) sentences[n].push(element);
    return element;
  };
  const rows = claims.map((claim, n) => {
    const onclick = () => sentences[n][0]?.scrollIntoView({ block: "center", behavior: "smooth" });
    const attributes = { class: claim.status, onmouseenter: () => choose([n]), onfocusin: () => choose([n]), onclick };
    return h("li.claim", attributes, triple(claim), h("div.line.meta", standing(claim), evidenceLink(claim.id)));
  });
  const paragraphs = blocks.map((pieces, n) => [pages[n] > (pages[n - 1] ?? 0) && h("div.page", `Page ${pages[n]}`), h("p", pieces.map(piece))]);

  const name = documentName(entry.name, entry.record);
  const types = [...new Set(mentions.map(({ node }) => node.type))];
  const legend = h("div.chips", types.map((type) => h("span.pill", { class: typeClass(type) }, typeName(type))));
  const at = (number) => route("document", { id, part: number });
  const doubtful = (row) => row.matches(".weak, .rejected");
  const hidden = rows.filter(doubtful);
  const open = claims.some((claim, n) => claim.id === chosen && doubtful(rows[n]));
  const view = h(
    "div",
    h("div.line.heading", h("div", h("h1", entry.title || name), entry.title && h("p.muted", name)), legend),
    h(
      "div.columns",
      h("div", h("article.card.text", paragraphs), pager(part > 0 && at(part - 1), `Part ${part + 1} of ${parts}`, part + 1 < parts && at(part + 1))),
      h(
        "aside.following",
        h("div.line", h("h2", "Facts"), rows.length > 0 && h("a.more", { href: route("review", { document: id }) }, "Review these")),
        rows.length > hidden.length ? h("ul.panel", rows.filter((row) => !doubtful(row))) : h("p.muted", "None was found here."),
        hidden.length > 0 && h("details", { open }, h("summary", `${hidden.length} weak or rejected`), h("ul.panel", hidden)),
      ),
    ),
  );
  choose(claims.flatMap((claim, n) => (claim.id === chosen ? [n] : [])));
  return view;
}

function marked(text, { kind, node }) {
  const attributes = { class: `${typeClass(node.type)} ${kind}`, title: `${node.label}\n${shorten(node.iri ?? node.datatype)}` };
  return node.iri ? h("a.mention", { ...attributes, href: route("entity", { iri: node.iri }) }, text) : h("span.mention", attributes, text);
}
