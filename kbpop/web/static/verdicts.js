// Giving verdicts, and choosing the entity that one needs.

import { get, post, shorten } from "./api.js";
import { debounced, filler, h, show } from "./dom.js";
import { typeClass, typeName } from "./parts.js";

let busy = false;
let fading;

export function toast(...content) {
  const element = show(document.getElementById("toast"), content);
  clearTimeout(fading);
  fading = setTimeout(() => show(element), 7000);
}

/** Run an action unless another is under way, so that a verdict never lands on a claim not yet shown. */
export async function exclusively(action) {
  if (busy) return;
  busy = true;
  document.body.classList.add("busy");
  try {
    await action();
  } catch (error) {
    toast(h("span.trouble", error.message));
  } finally {
    busy = false;
    document.body.classList.remove("busy");
  }
}

/** Give a verdict outside the queue: offer to undo it, and show the view again. */
export function give(action, values, then = () => dispatchEvent(new Event("storechange"))) {
  return exclusively(async () => {
    const here = location.hash;
    const { id, summary } = await post(action, values);
    const { pending } = await get("verdicts");
    const later = pending > 0 && ". It takes effect when the command that is writing to the store next commits.";
    const undo = h("button", { "data-key": "u", onclick: () => give("undo", { verdict: id }) }, "Undo");
    toast(h("span", action === "undo" && "Undone: ", summary, later), action !== "undo" && undo);
    if (location.hash === here) then();
  });
}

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
  const described = (node) => {
    const kind = h("span.pill", { class: typeClass(node.type) }, typeName(node.type));
    return choice(node, h("span.line", h("b", node.label), kind), h("small", shorten(node.iri)));
  };
  const choices = h("div.choices");
  const fill = filler(choices, async () => {
    const nodes = (await get("entities", { name: input.value })).filter((node) => node.iri !== current.iri);
    return [
      nodes.length ? nodes.map(described) : h("p.muted", "No other entity has this name. Type another, or an IRI."),
      offerNew && choice({}, h("b", "None of these"), h("small", "Make it a new entity, this document’s own")),
    ];
  });
  const input = h("input.search", { value: current.label, "aria-label": "Name or IRI", oninput: debounced(fill) });
  const onkeydown = (event) => {
    const stops = [input, ...choices.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: event.target === input ? 1 : 0 }[event.key];
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  };
  const onclose = () => {
    resolve(null);
    dialog.remove();
  };
  const cancel = h("button", { onclick: () => dialog.close() }, "Cancel");
  const dialog = h("dialog", { "aria-label": title, onkeydown, onclose }, h("h2", title), h("p.muted", advice), input, choices, cancel);
  document.body.append(dialog);
  dialog.showModal();
  input.select();
  fill();
  return promise;
}

export function pickTwin(node) {
  return pickEntity(`Merge ${node.label} with…`, "The two become one entity, in every document.", node, false);
}
