// The list of documents.

import { get, store } from "./api.js";
import { counted, debounced, filler, h, route } from "./dom.js";
import { live } from "./live.js";
import { documentName, empty, noDocuments, pager, searchBox } from "./parts.js";
import { remember } from "./place.js";

export async function documentsView(wanted) {
  const results = h("div.results");
  const fill = filler(results, () => listed(wanted));
  const box = searchBox("Search file names and titles", wanted.text);
  const oninput = debounced(() => {
    remember("documents", (wanted = { text: box.value }));
    fill();
  });
  await fill();
  return [h("h1.unseen", "Documents"), h("div.filters", { role: "search", oninput }, box), live(results, fill)];
}

async function listed({ text, offset = 0 }) {
  const start = Number(offset);
  const entries = await get("documents", { text, offset });
  if (!entries.length && start) return listed({ text }); // that page has gone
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
