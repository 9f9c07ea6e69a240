// Running SPARQL through the same endpoint that programs use.

import { request, shorten, store } from "./api.js";
import { counted, filler, h, remember, route } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { toast } from "./verdicts.js";

const MOST_ROWS = 1000;
const MOST_BYTES = 30e6;

export async function sparqlView({ query }) {
  const results = h("div.results");
  const fill = filler(results, answer);
  const run = () => {
    remember("sparql", { query: editor.value });
    fill(editor.value);
  };
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();
  const editor = h("textarea", { "aria-label": "Query", rows: 9, spellcheck: "false", autocapitalize: "off", onkeydown }, query ?? Object.values(EXAMPLES)[0]);
  const example = ([name, text]) => {
    const onclick = () => {
      editor.value = text;
      run();
    };
    return h("button.chip", { onclick }, name);
  };
  if (!query) fill(editor.value); // one that came in a link waits for Run, since any site can make a link
  const prefixes = Object.keys(store.prefixes).map((prefix) => `${prefix}:`);
  return [
    h("div.heading", h("h1", "SPARQL"), h("p.muted", "The KB, the new facts and their provenance. Programs use ", h("code", new URL("sparql", location).href))),
    h("div.chips", { role: "group", "aria-label": "Examples" }, Object.entries(EXAMPLES).map(example)),
    editor,
    h("div.line", h("button.primary", { onclick: run }, "Run", h("kbd", { "aria-hidden": "true" }, "Ctrl ↵")), h("small.muted", "Predeclared: ", h("code", prefixes.join(" ")))),
    results,
  ];
}

function ask(query, accept, path = "sparql") {
  return request(path, { method: "POST", headers: { Accept: accept, "Content-Type": "application/sparql-query" }, body: query });
}

async function answer(query) {
  const started = performance.now();
  const response = await ask(query, "application/sparql-results+json");
  const time = ` in ${((performance.now() - started) / 1000).toFixed(2)} s`;
  const onclick = () => download(query).catch((error) => toast(error.message));
  const tally = (text) => h("div.line.tally", h("span.muted", text), h("button.quiet", { onclick }, "Download CSV"));
  if (response.headers.get("Content-Length") > MOST_BYTES) {
    response.body.cancel();
    return tally("The result is too large to show. Add a LIMIT, or download it.");
  }
  const { head, results, boolean } = await response.json();
  if (!results) return h("p.card.answer", String(boolean));
  const rows = results.bindings;
  const table = h(
    "table",
    h("thead", h("tr", head.vars.map((name) => h("th", name)))),
    h("tbody", rows.slice(0, MOST_ROWS).map((row) => h("tr", head.vars.map((name) => h("td", cell(row[name])))))),
  );
  return [tally([counted(rows.length, "row"), time, rows.length > MOST_ROWS && `; the first ${MOST_ROWS} are shown`]), h("div.panel.scrolling", table)];
}

function cell(term) {
  if (term?.type === "triple") return ["subject", "predicate", "object"].map((part) => [cell(term.value[part]), " "]);
  if (term?.type !== "uri") return term && h("span", { class: term.value.length > 40 && "prose", title: term.datatype && shorten(term.datatype) }, term.value);
  const text = shorten(term.value).split(/(?<=\/)(?!\/)/).map((part) => [part, h("wbr")]);
  if (term.value.startsWith("urn:kbpop:claim:")) return h("a.iri", { href: route("claim", { id: term.value }) }, text);
  const vocabulary = term.value in store.labels || /^(http:\/\/www\.w3\.org\/|urn:kbpop:(?!entity:))/.test(term.value);
  return vocabulary ? h("span.iri", text) : h("a.iri", { href: route("entity", { iri: term.value }) }, text);
}

async function download(query) {
  const href = URL.createObjectURL(await (await ask(query, "text/csv", "api/download")).blob());
  h("a", { href, download: "results.csv" }).click();
  URL.revokeObjectURL(href);
}
