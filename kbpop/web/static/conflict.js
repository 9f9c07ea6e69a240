// A conflict, with every side's sentences in view, and the ways to settle it.

import { relationLabel } from "./api.js";
import { counted, field, h } from "./dom.js";
import { keyed, nodeText, quoted, standing, triple } from "./parts.js";
import { about, ask, give } from "./verdicts.js";

/** The other sides. Each has a button that keeps it, if the conflict can be `settled` here. */
export function rivals(claim, conflict, settled) {
  const rival = (side, n) => {
    const onclick = () => give("settle", { ...about(claim), outcome: "that", rival: side.term });
    const label = `Keep ${valueOf(side, conflict)}`;
    return h(
      "li.claim",
      h("div.line", triple(side.fact), standing(side.fact)),
      side.claims.map(quoted),
      side.total > side.claims.length && h("p.meta", `And ${counted(side.total - side.claims.length, "more passage")}.`),
      settled && h("div", n ? h("button", { onclick }, label) : keyed("button", "o", label, onclick)),
    );
  };
  return h("div.against", h("h3", "It conflicts with"), h("ul", conflict.sides.slice(1).map(rival)));
}

export function keepThis(claim, conflict) {
  const [own, ...others] = conflict.sides;
  const overruling = others.some((side) => side.loaded.length) ? " and overrule the KB" : "";
  return keyed("button.accept", "a", `Keep ${valueOf(own, conflict)}${overruling}`, () => give("settle", { ...about(claim), outcome: "this" }));
}

export function keepBoth(claim, conflict) {
  const namesakes = () => give("settle", { ...about(claim), outcome: "namesakes" });
  return [
    conflict.can_change && keyed("button", "t", "Both, at different times", () => inTurn(claim, conflict)),
    keyed("button", "n", "Two namesakes", namesakes, { title: `These documents speak of another ${conflict.subject.label}` }),
  ];
}

function inTurn(claim, conflict) {
  const [own, ...others] = conflict.sides;
  const orders = others.flatMap((side) => [
    { outcome: "earlier", rival: side.term, sides: [own, side] },
    { outcome: "later", rival: side.term, sides: [side, own] },
  ]);
  const order = ({ sides }, n) => {
    const [first, then] = sides.map((side) => valueOf(side, conflict));
    return h("label.check", h("input", { type: "radio", name: "order", value: n, required: true }), `First ${first}, then ${then}`);
  };
  const content = [
    h("p.muted", `${conflict.subject.label} ${relationLabel(claim.predicate)}…`),
    orders.map(order),
    field("When it changed, if you know", h("input", { name: "date", placeholder: "YYYY-MM-DD", autocomplete: "off" })),
  ];
  ask("Both, at different times", content, "Save", "settle", ({ order, date }) => {
    const { outcome, rival } = orders[order];
    return { ...about(claim), outcome, rival, date };
  });
}

function valueOf({ fact }, { subject }) {
  return nodeText(fact.subject.iri === subject.iri ? fact.object : fact.subject);
}
