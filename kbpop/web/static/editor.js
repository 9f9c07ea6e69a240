// The form in which a claim is corrected, or a missed one is added.

import { get, relationLabel, store } from "./api.js";
import { field, h, show } from "./dom.js";
import { about, ask } from "./verdicts.js";

export function correctClaim(claim, pieces, extra) {
  const text = pieces.filter(({ labels }) => labels.includes("evidence")).map((piece) => piece.text).join("");
  const { subject, predicate, object, qualifiers } = claim;
  const old = { ...qualifiers, subject: subject.text, relation: predicate, object: object.text, value: object.value };
  // A value that was left alone must not be typed in again, or it would lose its precision or unit.
  edit("Correct the claim", "correct", text, old, [], (typed) => ({ ...typed, value: typed.value !== object.value && typed.value, ...about(claim), ...extra }));
}

export async function addClaim(selection) {
  const { text, names } = await get("passage", selection);
  const selected = names.filter((name) => name.selected);
  const subject = selected.find(({ node }) => node.iri);
  const object = selected.findLast(({ node }) => node.iri !== subject?.node.iri);
  const suggested = new Set(names.map((name) => name.text));
  edit("Add a fact", "add", text, { subject: subject?.text, object: object?.text }, [...suggested], (typed) => ({ ...typed, ...selection }));
}

function edit(title, action, text, old, names, values) {
  const input = (name, attributes) => h("input", { name, value: old[name]?.replace(/\s+/g, " "), autocomplete: "off", ...attributes });
  const date = (name) => input(name, { placeholder: "YYYY-MM-DD" });
  let filling; // the name that a selection in the passage fills in
  const fillNext = (end) => {
    filling = end;
    for (const other of ends) other.classList.toggle("filling", other === end);
  };
  const ends = ["subject", "object"].map((name) => input(name, { class: name, required: true, list: "names", onfocus: (event) => fillNext(event.target) }));
  const [subject, object] = ends;
  const value = input("value", { placeholder: "As the words say" });
  const relation = relationChoice(old.relation);
  const swapped = h("input", { type: "hidden", name: "swap" });
  const sentence = h("p.headline");

  const update = () => {
    const { sentence: template = "{subject} … {object}", literal } = store.vocabulary[relation.value] ?? {};
    value.disabled = value.parentElement.hidden = !literal;
    const parts = { "{subject}": h("b.node.subject", subject.value || "…"), "{object}": h("b.node.object", (literal && value.value) || object.value || "…") };
    show(sentence, template.split(/(\{subject\}|\{object\})/).map((part) => parts[part] ?? part));
  };
  const swap = () => {
    [subject.value, object.value] = [object.value, subject.value];
    swapped.value = swapped.value ? "" : "yes";
    update();
  };
  const onpointerup = () => {
    const words = String(getSelection()).replace(/\s+/g, " ").trim();
    if (!words || !passage.contains(getSelection().anchorNode)) return;
    filling.value = words;
    filling.dispatchEvent(new Event("input", { bubbles: true }));
    if (!object.value) fillNext(object);
  };
  object.addEventListener("input", () => (value.value = ""));

  const passage = h("blockquote", { onpointerup }, text);
  const ended = h("label.check", h("input", { type: "checkbox", name: "ended", checked: old.ended }), "It no longer holds");
  const content = [
    passage,
    h("p.meta", "A name is words of the document. Type them, or click its field and select them above."),
    h("div.fields.ends", field("Subject", subject), h("button", { type: "button", onclick: swap }, "⇄ Swap"), field("Object", object)),
    h("div.fields", field("Relation", relation), field("Value", value), field("Role", input("role"))),
    h("div.fields", field("From", date("start")), field("Until", date("end")), field("Once, on", date("at"))),
    h("div.fields", ended, field("Note", input("note"))),
    h("datalist", { id: "names" }, names.map((name) => h("option", { value: name }))),
    swapped,
    sentence,
  ];
  ask(title, content, "Save", action, values).addEventListener("input", update);
  fillNext(subject.value && !object.value ? object : subject);
  relation.focus();
  update();
}

function relationChoice(chosen) {
  const iris = Object.keys(store.vocabulary).sort((a, b) => relationLabel(a).localeCompare(relationLabel(b)));
  const option = (iri) => h("option", { value: iri, selected: iri === chosen }, relationLabel(iri));
  return h("select", { name: "relation", required: true }, h("option", { value: "" }, "Choose…"), iris.map(option));
}
