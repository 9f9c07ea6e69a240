// Shows the view that the address names, and turns keys into clicks.

import { refreshStore } from "./api.js";
import { claimView } from "./claim.js";
import { documentView, documentsView } from "./documents.js";
import { filler, h } from "./dom.js";
import { entityView } from "./entity.js";
import { factsView } from "./facts.js";
import { reviewView } from "./review.js";
import { sparqlView } from "./sparql.js";

// Each view, with the tab that it belongs under.
const VIEWS = new Map([
  ["facts", [factsView, "facts"]],
  ["claim", [claimView, "facts"]],
  ["entity", [entityView, "facts"]],
  ["review", [reviewView, "review"]],
  ["documents", [documentsView, "documents"]],
  ["document", [documentView, "documents"]],
  ["sparql", [sparqlView, "sparql"]],
]);

const main = document.querySelector("main");
const fill = filler(main, async () => {
  const [name, query] = location.hash.slice(2).split(/\?(.*)/s);
  const [view, tab] = VIEWS.get(name) ?? VIEWS.get("facts");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${tab}` ? "page" : null;
  }
  await refreshStore();
  return h("div.view", await view(Object.fromEntries(new URLSearchParams(query))));
});

async function open() {
  await fill();
  document.title = `${main.querySelector("h1")?.textContent ?? "Error"} · kbpop`;
  scrollTo(0, 0);
  main.querySelector(".text .chosen")?.scrollIntoView({ block: "center" });
}

addEventListener("hashchange", open);
addEventListener("storechange", () => fill());
addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, textarea, select, dialog");
  // A held key must not judge claims that nobody has read.
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});
open();
