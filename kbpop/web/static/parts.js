// Small pieces that several views share.

import { relationLabel, shorten, store } from "./api.js";
import { h, route } from "./dom.js";

export const STATUSES = {
  new: "Asserted, and not yet in the KB",
  known: "The KB has it already",
  conflict: "It contradicts the KB or another claim",
  weak: "Its confidence is below the threshold",
  rejected: "A person rejected it",
};
const TYPES = { PER: "Person", ORG: "Organisation", LOC: "Place", MISC: "Other", TIME: "Date", NUM: "Number" };

export function typeName(type) {
  return Object.hasOwn(TYPES, type) ? TYPES[type] : type.split(/[/#]/).pop() || "Untyped";
}

/** The class that gives a type its colour. */
export function typeClass(type) {
  const position = Object.keys(TYPES).indexOf(type || "NUM");
  return `type-${position < 0 ? [...type].reduce((sum, c) => sum + c.codePointAt(0), 0) % 4 : position}`;
}

export function typePill(type) {
  return h("span.pill", { class: typeClass(type) }, typeName(type));
}

/** An entity's label, or a value with its unit. YAGO's classes have no labels but their names. */
export function nodeText({ label, datatype }) {
  const [, words] = /^(?:yago:)?(?:wordnet|wikicat)_(.+?)(?:_\d{9})?$/.exec(label) ?? [];
  if (words && !datatype) return words.replaceAll("_", " ");
  const unit = datatype && !datatype.startsWith("http://www.w3.org/") && datatype.split(/[/#]/).pop();
  return unit && !/^(yago|vague)/.test(unit) ? `${label} ${unit}` : label;
}

export function nodeLink(node, role = "") {
  if (!node.iri) return h("span.node", { class: role, title: shorten(node.datatype) }, nodeText(node));
  const attributes = { class: role, href: route("entity", { iri: node.iri }), title: shorten(node.iri) };
  return h("a.node", attributes, nodeText(node));
}

export function triple(fact) {
  const { subject, predicate, object } = fact;
  const relation = h("span.relation", { title: shorten(predicate) }, relationLabel(predicate));
  return h("span.triple", nodeLink(subject, "subject"), " ", relation, " ", nodeLink(object, "object"), periods(fact));
}

/** When a claim or a fact holds, and in what role. */
export function periods({ periods: all = [] }) {
  return all.map((period) => [" ", h("span.period", period)]);
}

/** Cut, not rounded, so that it never seems to reach a threshold that it misses. */
export function confidenceText(confidence) {
  return (Math.floor(confidence * 100 + 1e-6) / 100).toFixed(2);
}

/** The status and confidence of a claim or a fact. A triple with neither is the KB's. */
export function standing({ status, confidence, verdict, changed, overruled }) {
  const overruling = overruled && h("span.badge.conflict", { title: "The KB has it, and a person holds it to be wrong" }, "overruled");
  if (!status) return h("span.standing", overruling, h("span.badge.loaded", "KB"));
  return h(
    "span.standing",
    overruling,
    changed && h("span.badge.object", { title: "Its wording has changed since it was judged" }, "changed"),
    verdict && status !== "rejected" && h("span.badge.confirmed", { title: "A person accepted it" }, "✓ confirmed"),
    h("span.badge", { class: status, title: STATUSES[status] }, status),
    h("span.confidence", { title: "Confidence" }, confidenceText(confidence)),
  );
}

/** With `context`, what lies outside the evidence is set back. */
export function passage(pieces, context = true) {
  return pieces.map(({ text, labels }) => {
    const role = labels.find((label) => label !== "evidence");
    return h(role ? "mark" : "span", { class: role ?? (context && !labels.length && "context") }, text);
  });
}

export function documentName(name, record) {
  return record ? `${name} › ${record}` : name;
}

export function sourceLink(claim) {
  const href = route("document", { id: claim.document_id, claim: claim.id });
  const page = claim.evidence.page && `, page ${claim.evidence.page}`;
  return h("a.source", { href }, documentName(claim.document, claim.record), page);
}

export function evidenceLink(id) {
  return h("a.more", { href: route("claim", { id }) }, "Evidence");
}

/** A claim's sentence, and where that stands. */
export function quoted({ claim, quotation }) {
  return [h("blockquote", passage(quotation)), h("div.line.meta", sourceLink(claim), evidenceLink(claim.id))];
}

export function claimRow(listed) {
  const { claim } = listed;
  return h("li.claim", { class: claim.status }, h("div.line", triple(claim), standing(claim)), quoted(listed));
}

export function relationSelect(chosen) {
  const iris = [...new Set([...Object.keys(store.relations), chosen].filter(Boolean))].sort((a, b) => relationLabel(a).localeCompare(relationLabel(b)));
  return h(
    "select",
    { name: "relation", "aria-label": "Relation" },
    h("option", { value: "" }, "Any relation"),
    iris.map((iri) => h("option", { value: iri, selected: iri === chosen }, relationLabel(iri))),
  );
}

export function searchBox(label, value) {
  const attributes = { type: "search", name: "text", value, placeholder: label, "aria-label": label };
  return h("input.search", { ...attributes, autocomplete: "off", "data-key": "/" });
}

/** Each of `previous` and `next` is an address, or false at an end. */
export function pager(previous, label, next) {
  const link = (href, text) => h("a.button", { href, "aria-disabled": !href && "true" }, text);
  return (previous || next) && h("div.pager", link(previous, "← Previous"), h("span", label), link(next, "Next →"));
}

/** A button that `key` presses too. */
export function keyed(selector, key, label, onclick, attributes = {}) {
  const shown = { arrowleft: "←", arrowright: "→", escape: "Esc" }[key] ?? key.toUpperCase();
  const hint = h("kbd", { "aria-hidden": "true" }, shown);
  return h(selector, { type: "button", "data-key": key, onclick, ...attributes }, label, hint);
}

export function empty(title, ...advice) {
  return h("div.empty", h("h2", title), h("p", advice));
}

export function section(title, rows) {
  return rows.length > 0 && h("section", h("h2", title), h("ul.panel", rows));
}

export function noDocuments() {
  return empty("No documents yet", "Run ", h("code", "kbpop ingest FOLDER"), ". This page follows by itself.");
}
