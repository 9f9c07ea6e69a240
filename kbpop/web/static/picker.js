// Choosing the entity that a verdict needs.

import { get, shorten } from "./api.js";
import { debounced, filler, h, modal } from "./dom.js";
import { typePill } from "./parts.js";
import { give } from "./verdicts.js";

/** Ask for an entity other than `current`. Gives its node, `{}` for a new one if that is offered, or null. */
export function pickEntity(title, advice, current, offerNew) {
  const { promise, resolve } = Promise.withResolvers();
  const choice = (node, ...content) => {
    const onclick = () => {
      resolve(node);
      dialog.close();
    };
    return h("button.choice", { type: "button", onclick }, content);
  };
  const described = (node) => choice(node, h("span.line", h("b", node.label), typePill(node.type)), h("small", shorten(node.iri)));
  const choices = h("div.choices");
  let listedFor;
  const fill = filler(choices, async () => {
    const nodes = (await get("entities", { name: (listedFor = input.value) })).filter((node) => node.iri !== current.iri);
    return [
      nodes.length ? nodes.map(described) : h("p.muted", "No other entity has this name. Type another, or an IRI."),
      offerNew && choice({}, h("b", "None of these"), h("small", "Make it a new entity, this document’s own")),
    ];
  });
  const oninput = debounced(() => input.value !== listedFor && fill());
  const input = h("input.search", { value: current.label, "aria-label": "Name or IRI", oninput });
  const onkeydown = async (event) => {
    const typing = event.target === input;
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: typing ? 1 : 0 }[event.key];
    if (!step) return !typing && event.key.length === 1 && event.key !== " " && input.focus();
    event.preventDefault();
    const typed = input.value;
    if (typing && (typed !== listedFor || choices.ariaBusy === "true")) await fill();
    const stops = [input, ...choices.querySelectorAll("button")];
    if (typed === input.value) stops[stops.indexOf(event.target) + step]?.focus();
  };
  const dialog = modal(title, h("p.muted", advice), input, choices, h("button", { onclick: () => dialog.close() }, "Cancel"));
  dialog.addEventListener("keydown", onkeydown);
  dialog.addEventListener("close", () => resolve(null));
  input.select();
  fill();
  return promise;
}

export async function mergeWithAnother(node) {
  const twin = await pickEntity(`Merge ${node.label} with…`, "The two become one entity, in every document.", node, false);
  if (twin) give("merge", { iri: node.iri, into: twin.iri });
}
