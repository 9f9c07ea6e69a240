// One claim, with its evidence and the buttons that judge it.

import { get, shorten, store } from "./api.js";
import { keepBoth, keepThis, rivals } from "./conflict.js";
import { counted, h } from "./dom.js";
import { correctClaim } from "./editor.js";
import { signature } from "./history.js";
import { claimRow, confidenceText, keyed, passage, section, sourceLink, standing, triple, typeName } from "./parts.js";
import { mergeWithAnother, pickEntity } from "./picker.js";
import { about, give, undo } from "./verdicts.js";

export async function claimView({ id }) {
  return h("div.narrow", h("h1.unseen", "Evidence"), claimCard(await get("claim", { id })));
}

/** `buttons` stand beside those that judge. In a `sample`, the only question is whether the passage says so. */
export function claimCard({ claim, passage: pieces, nodes, others, total, overruled, conflict, verdict, awaiting }, buttons, sample) {
  const open = !store.read_only && !awaiting;
  const settling = open && conflict && !sample;
  const rejected = claim.status === "rejected";
  const judge = (action) => () => give(action, { ...about(claim), sample });
  const settled = (done) => ({ disabled: Boolean(verdict) && done && !claim.changed });
  const more = total - others.length - 1;
  const actions = [
    settling ? [keepThis(claim, conflict), keepBoth(claim, conflict)] : keyed("button.accept", "a", "Accept", judge("accept"), settled(!rejected)),
    keyed("button.reject", "r", settling ? "Reject as misread" : "Reject", judge("reject"), settled(rejected)),
    keyed("button", "c", "Correct", () => correctClaim(claim, pieces, { sample })),
  ];
  return [
    h(
      "article.card",
      { class: claim.status },
      h("div.line.meta", h("span", sourceLink(claim), h("span", { title: `Model ${claim.model}` }, ` · ${claim.extractor}`)), standing({ ...claim, overruled })),
      h("h2.headline", triple(claim)),
      h("blockquote", passage(pieces)),
      conflict && rivals(claim, conflict, settling),
      awaiting && h("p.notice", "A verdict that may change this claim is waiting for the command that is writing to the store."),
      verdict && verdictNotice(verdict, open),
      h("div.actions", open && actions, h("span.actions", buttons)),
      h("ul.links", nodes.map((node, n) => linkRow(claim, node, n, open))),
    ),
    section(`${counted(total - 1, "more passage")} · together ${confidenceText(claim.combined_confidence)}`, others.map(claimRow)),
    more > 0 && h("p.muted", `The ${more.toLocaleString("en")} least confident are not shown.`),
    open && h("div", keyed("button.quiet", "f", "Reject this fact, in every document", judge("reject_fact"))),
  ];
}

function verdictNotice(verdict, open) {
  const button = open && h("button.quiet", { onclick: () => undo(verdict) }, "Undo");
  return h("p.notice.line", h("span", `${verdict.summary}. `, signature(verdict)), button);
}

function linkRow(claim, node, n, open) {
  const end = ["subject", "object"][n];
  const relink = async () => {
    const target = await pickEntity(`Who or what is “${claim[end].text}”?`, "This holds throughout the document.", node, true);
    if (target) give("relink", { ...about(claim), end, iri: target.iri });
  };
  const origin = `${typeName(node.type)}, ${node.minted ? "new" : "in the KB"}`;
  const fixes = [keyed("button.quiet", `${2 * n + 1}`, "Relink", relink), keyed("button.quiet", `${2 * n + 2}`, "Merge", () => mergeWithAnother(node))];
  return h(
    "li.line",
    h("span.who", h("mark", { class: end }, claim[end].text), " ", h("span.muted", origin), h("code", shorten(node.iri))),
    open && h("span.fixes", fixes),
  );
}
