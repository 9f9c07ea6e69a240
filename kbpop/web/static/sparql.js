// Running SPARQL through the same endpoint that programs use.

import { asSparql, get, request, shorten, store } from "./api.js";
import { counted, filler, h, route } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { live } from "./live.js";
import { here, remember } from "./place.js";
import { toast } from "./verdicts.js";

const MOST_ROWS = 1000;
const MOST_BYTES = 9e6; // a result that is shown must fit in a request, to be downloaded as it is
const answers = new WeakMap(); // by place, so that Back runs no query again

export async function sparqlView({ query }) {
  const place = here();
  const results = h("div.results");
  const stale = h("p.notice", { hidden: true }, "The store has changed since this query ran. Run it again for the present rows.");
  const showStale = () => (stale.hidden = !answers.has(place) || answers.get(place).version === store.version);
  const fill = filler(results, (answered) => answered);
  const answerFor = (text) => {
    answers.set(place, { version: store.version, content: answer(text) });
    showStale();
    return fill(answers.get(place).content);
  };
  const run = () => {
    remember("sparql", { query: editor.value });
    answerFor((place.query = editor.value));
  };
  const load = (text) => {
    editor.value = text;
    run();
  };
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();
  const oninput = () => {
    sessionStorage.setItem("query", (place.query = editor.value));
    own.hidden = false;
  };
  const draft = sessionStorage.getItem("query");
  const text = place.query ?? query ?? draft ?? Object.values(EXAMPLES)[0];
  const editor = h("textarea", { "aria-label": "Query", rows: 9, spellcheck: "false", autocapitalize: "off", onkeydown, oninput }, text);
  const own = h("button.chip.own", { hidden: !draft, onclick: () => (editor.value = place.query = sessionStorage.getItem("query")) }, "Your query");
  const examples = Object.entries(EXAMPLES).map(([name, example]) => h("button.chip", { onclick: () => load(example) }, name));

  if (answers.has(place)) await Promise.race([fill(answers.get(place).content), new Promise((resolve) => setTimeout(resolve))]);
  else if (text === Object.values(EXAMPLES)[0]) answerFor(text); // any other waits for Run, since any site can make a link
  showStale();
  const prefixes = Object.keys(store.prefixes).map((prefix) => `${prefix}:`);
  return [
    h("div.heading", h("h1", "SPARQL"), h("p.muted", "The KB, the new facts and their provenance. Programs use ", h("code", new URL("sparql", location).href))),
    h("div.chips", own, h("div.chips", { role: "group", "aria-label": "Examples" }, examples)),
    editor,
    h("div.line", h("button.primary", { onclick: run }, "Run", h("kbd", { "aria-hidden": "true" }, "Ctrl ↵")), h("small.muted", "Predeclared: ", h("code", prefixes.join(" ")))),
    live(stale, showStale),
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
  const tally = (text, csv) => {
    const onclick = () => csv().then(save).catch((error) => toast(h("span.trouble", error.message)));
    return h("div.line.tally", h("span.muted", text), h("button.quiet", { onclick }, "Download CSV"));
  };
  if (response.headers.get("Content-Length") > MOST_BYTES) {
    response.body.cancel();
    return tally("The result is too large to show. Add a LIMIT, or download it.", () => ask(query, "text/csv", "api/download"));
  }
  const body = await response.text();
  const { head, results, boolean } = JSON.parse(body);
  if (!results) return h("p.card.answer", String(boolean));
  const rows = results.bindings;
  const table = h(
    "table",
    h("thead", h("tr", head.vars.map((name) => h("th", name)))),
    h("tbody", rows.slice(0, MOST_ROWS).map((row) => h("tr", head.vars.map((name) => h("td", cell(row[name])))))),
  );
  const size = [counted(rows.length, "row"), time, rows.length > MOST_ROWS && `; the first ${MOST_ROWS} are shown`];
  const hints = rows.length ? [] : await get("hints", { query }).catch(() => []);
  return [tally(size, () => request("api/spreadsheet", { method: "POST", body })), hints.map((hint) => h("p.notice", hint)), h("div.panel.scrolling", table)];
}

/** An IRI is written so that it can be pasted into a query. */
function cell(term) {
  if (term?.type === "triple") return ["subject", "predicate", "object"].map((part) => [cell(term.value[part]), " "]);
  if (term?.type !== "uri") return term && h("span", { class: term.value.split(" ").length > 4 && "prose", title: term.datatype && shorten(term.datatype) }, term.value);
  const text = asSparql(term.value).split(/(?<=[/_]|entity:)(?!\/)/).map((part) => [part, h("wbr")]);
  if (term.value.startsWith("urn:kbpop:claim:")) return h("a.iri", { href: route("claim", { id: term.value }) }, text);
  const vocabulary = term.value in store.vocabulary || /^(http:\/\/www\.w3\.org\/|urn:kbpop:(?!entity:))/.test(term.value);
  return vocabulary ? h("span.iri", text) : h("a.iri", { href: route("entity", { iri: term.value }) }, text);
}

async function save(response) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: "results.csv" }).click();
  URL.revokeObjectURL(href);
}
