// Pairs of entities that the resolver thinks may be one.

import { get, shorten, store } from "./api.js";
import { h } from "./dom.js";
import { reviewHeading } from "./history.js";
import { confidenceText, empty, nodeLink, quoted, typePill } from "./parts.js";
import { give } from "./verdicts.js";

export async function suggestionsView() {
  const pairs = await get("suggestions");
  const none = empty("No entities are in doubt", "To merge or split another, open its page.");
  return [reviewHeading("Entities"), pairs.length ? [h("p.muted", "Are these one? The likeliest pairs come first."), pairs.map(pair)] : none];
}

function pair({ one, other, confidence, reason, one_evidence, other_evidence, one_claims, other_claims }) {
  const buttons = [
    h("button.accept", { onclick: () => give("merge", { iri: one.iri, into: other.iri }) }, "Merge them"),
    h("button", { onclick: () => give("split", { iri: one.iri, other: other.iri }) }, "Keep them apart"),
  ];
  return h(
    "article.card",
    h("div.line.meta", h("span", reason), h("span.confidence", { title: "Confidence" }, confidenceText(confidence))),
    h("div.halves", side(one, one_evidence, one_claims), side(other, other_evidence, other_claims)),
    !store.read_only && h("div.actions", buttons),
  );
}

function side(node, evidence, claims) {
  return h(
    "section",
    h("p.tags", h("span.headline", nodeLink(node, "subject")), typePill(node.type), h("code", shorten(node.iri))),
    evidence.length > 0 && h("p.meta", evidence.map(([kind, value]) => `${kind}: ${value}`).join(" · ")),
    claims.map(quoted),
  );
}
