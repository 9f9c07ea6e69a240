// Talking to the server.

import { counted, queryString } from "./dom.js";

/** The store's counts and vocabulary, as last fetched. */
export const store = {};

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is `kbpop serve` still running?");
  });
  if (response.ok) return response;
  const message = (await response.text()).trim();
  throw Object.assign(new Error(message.charAt(0).toUpperCase() + message.slice(1)), { implausible: response.status === 409 });
}

export async function get(name, parameters = {}) {
  return (await request(`api/${name}?${queryString(parameters)}`)).json();
}

export async function post(name, values) {
  const headers = { "Content-Type": "application/json" };
  return (await request(`api/${name}`, { method: "POST", headers, body: JSON.stringify(values) })).json();
}

export async function refreshStore() {
  Object.assign(store, await get("overview"));
  const { claims, documents, facts } = store;
  const totals = [store.store, counted(documents, "document"), counted(facts.new, "new fact")];
  document.getElementById("totals").textContent = totals.join(" · ");
  const badge = document.getElementById("conflicts");
  badge.textContent = claims.conflict.toLocaleString("en", { notation: "compact" });
  badge.hidden = !claims.conflict;
}

/** An IRI with its predeclared prefix, if one fits. */
export function shorten(iri) {
  const found = Object.entries(store.prefixes).find(([, namespace]) => iri.startsWith(namespace));
  return found ? `${found[0]}:${iri.slice(found[1].length)}` : iri;
}

/** The same as a query must have it: with escapes, or else whole. */
export function asSparql(iri) {
  const [prefix, name] = shorten(iri).split(/:(.*)/s);
  if (shorten(iri) === iri || !/^[A-Za-z0-9À-ÖØ-öø-˿_~.!$&'()*+,;=/?#@%:-]*$/.test(name)) return `<${iri}>`;
  return `${prefix}:${name.replace(/[~!$&'()*+,;=/?#@%]|^[.-]|\.$/g, "\\$&")}`;
}

/** The ontology's label, or else the IRI's last part. Either is spelt as words: "hasGender" is "has gender". */
export function relationLabel(iri) {
  const name = store.vocabulary[iri]?.label || iri.split(/[/#]/).pop();
  return name.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`).replaceAll("_", " ");
}
