// Shows the view that the address names, and turns keys into clicks.

import { refreshStore } from "./api.js";
import { claimView } from "./claim.js";
import { documentView } from "./document.js";
import { documentsView } from "./documents.js";
import { filler, h } from "./dom.js";
import { entityView } from "./entity.js";
import { factsView } from "./facts.js";
import { historyView } from "./history.js";
import { live, watch } from "./live.js";
import { here } from "./place.js";
import { reviewView } from "./review.js";
import { sparqlView } from "./sparql.js";
import { suggestionsView } from "./suggestions.js";
import { undoLatest } from "./verdicts.js";

// Each view, with the tab that it belongs under.
const VIEWS = new Map([
  ["facts", [factsView, "facts"]],
  ["claim", [claimView, "facts"]],
  ["entity", [entityView, "facts"]],
  ["review", [reviewView, "review"]],
  ["suggestions", [suggestionsView, "review"]],
  ["history", [historyView, "review"]],
  ["documents", [documentsView, "documents"]],
  ["document", [documentView, "documents"]],
  ["sparql", [sparqlView, "sparql"]],
]);

const main = document.querySelector("main");
const fill = filler(main, async () => {
  const [name, query] = location.hash.slice(2).split(/\?(.*)/s);
  const [view, tab] = VIEWS.get(name) ?? VIEWS.get("facts");
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.hash === `#/${tab}` ? "page" : null;
  }
  await refreshStore();
  return h("div.view", await view(Object.fromEntries(new URLSearchParams(query))));
});
let shown; // the place whose view is on the screen

async function open() {
  const place = here();
  shown = null;
  document.querySelector("dialog")?.close();
  await fill();
  if (place !== here()) return;
  document.title = `${main.querySelector("h1")?.textContent ?? "Error"} · kbpop`;
  scrollTo(0, place.scroll ?? 0);
  if (place.scroll === undefined) main.querySelector(".text .chosen")?.scrollIntoView({ block: "center" });
  shown = place;
}

live(main, () => fill());
addEventListener("hashchange", open);
for (const type of ["scroll", "click"]) addEventListener(type, () => shown && (shown.scroll = scrollY), true);
addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, textarea, select") || document.querySelector("dialog[open]");
  // A held key must not judge claims that nobody has read.
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || main.ariaBusy === "true") return;
  if (event.key.toLowerCase() === "u") return undoLatest();
  const target = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});
open().then(watch);
