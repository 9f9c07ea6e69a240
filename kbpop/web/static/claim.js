// One claim, with its evidence and the buttons that judge it.

import { get, shorten, store } from "./api.js";
import { counted, h } from "./dom.js";
import { claimRow, edgeRow, keyed, passage, section, sourceLink, standing, triple, typeName } from "./parts.js";
import { give, pickEntity, pickTwin } from "./verdicts.js";

export async function claimView({ id }) {
  const detail = await get("claim", { id });
  const { verdict } = detail.claim;
  const undo = verdict && !store.read_only && keyed("button", "u", "Undo", () => give("undo", { verdict }));
  return h("div.narrow", h("h1.unseen", "Evidence"), claimCard(detail, give, undo));
}

/** `judge(action, values)` gives a verdict. `buttons` stand beside Accept and Reject. */
export function claimCard({ claim, passage: pieces, nodes, others, total, against }, judge, buttons) {
  const decision = claim.verdict && (claim.status === "rejected" ? "reject" : "accept");
  const decide = (action, label) =>
    !store.read_only &&
    keyed(`button.${action}`, action[0], label, () => judge(action, { claim: claim.id }), { disabled: decision === action });
  const more = total - others.length - 1;
  return [
    h(
      "article.card",
      { class: claim.status },
      h("div.line.meta", h("span", sourceLink(claim), h("span", { title: `Model ${claim.model}` }, ` · ${claim.extractor}`)), standing(claim)),
      h("h2.headline", triple(claim)),
      h("blockquote", passage(pieces)),
      against.length > 0 && h("div.against", h("h3", "It conflicts with"), h("ul", against.map(edgeRow))),
      h("div.actions", decide("accept", "Accept"), decide("reject", "Reject"), h("span.gap"), buttons),
      h("ul.links", nodes.map((node, n) => linkRow(claim, node, n, judge))),
    ),
    section(`${counted(total - 1, "more passage")} · together ${claim.combined_confidence.toFixed(2)}`, others.map(claimRow)),
    more > 0 && h("p.muted", `The ${more.toLocaleString("en")} least confident are not shown.`),
  ];
}

function linkRow(claim, node, n, judge) {
  const end = ["subject", "object"][n];
  const relink = async () => {
    const target = await pickEntity(`Who or what is “${claim[end].text}”?`, "This holds throughout the document.", node, true);
    if (target) judge("relink", { claim: claim.id, end, iri: target.iri });
  };
  const merge = async () => {
    const target = await pickTwin(node);
    if (target) judge("merge", { iri: node.iri, into: target.iri });
  };
  const origin = `${typeName(node.type)}, ${node.minted ? "new" : "in the KB"}`;
  return h(
    "li.line",
    h("span.who", h("mark", { class: end }, claim[end].text), " ", h("span.muted", origin), h("code", shorten(node.iri))),
    !store.read_only &&
      h("span.fixes", keyed("button.quiet", `${2 * n + 1}`, "Relink", relink), keyed("button.quiet", `${2 * n + 2}`, "Merge", merge)),
  );
}
