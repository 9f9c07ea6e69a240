// One document, with its entities and facts marked. Selecting words in it adds a fact.

import { get, shorten, store } from "./api.js";
import { h, route, show } from "./dom.js";
import { addClaim } from "./editor.js";
import { documentName, evidenceLink, keyed, pager, standing, triple, typeClass, typePill } from "./parts.js";
import { toast } from "./verdicts.js";

const DOUBTFUL = ["weak", "rejected"];

document.addEventListener("selectionchange", () => document.querySelector(".sheet")?.dispatchEvent(new Event("selection")));

export async function documentView({ id, part: wanted, claim: chosen }) {
  const { entry, part, parts, blocks, mentions, claims } = await get("document", { id, part: wanted, claim: chosen });
  const sentences = claims.map(() => []);

  // Light up some claims: their rows, and their sentences in the text.
  const choose = (numbers) => {
    for (const element of view.querySelectorAll(".chosen")) element.classList.remove("chosen");
    for (const element of numbers.flatMap((n) => [rows[n], ...sentences[n]])) element.classList.add("chosen");
  };
  // A sentence's facts come to the reader, who so keeps their place.
  const present = (numbers) => {
    choose(numbers);
    const close = keyed("button.quiet", "escape", "Close", () => show(sheet));
    show(sheet, h("div.line", h("h2", "Read from this sentence"), close), h("ul", numbers.map((n) => factRow(claims[n]))));
  };
  const onselection = () => {
    const selected = !store.read_only && selection(text);
    const add = () => addClaim({ document: id, ...selected }).catch((error) => toast(h("span.trouble", error.message)));
    const onpointerdown = (event) => event.preventDefault(); // or the selection would go before the click
    if (selected) show(sheet, keyed("button.primary", "n", "Add a fact from these words", add, { onpointerdown }));
    else if (sheet.firstChild?.matches("button")) show(sheet);
  };
  const sheet = h("div.sheet", { onselection });

  const piece = ({ text, labels }) => {
    const numbered = (letter) => labels.filter((label) => label[0] === letter).map((label) => Number(label.slice(1)));
    const [stating, [mention]] = [numbered("c").sort((a, b) => a - b), numbered("m")];
    const onclick = () => stating.length && getSelection().isCollapsed && present(stating);
    const asserted = stating.some((n) => !DOUBTFUL.includes(claims[n].status));
    const element = h("span", { class: asserted && "stating", onclick }, mention === undefined ? text : marked(text, mentions[mention]));
    for (const n of stating) sentences[n].push(element);
    return element;
  };
  const rows = claims.map((claim, n) => {
    const onclick = () => sentences[n][0]?.scrollIntoView({ block: "center", behavior: "smooth" });
    return factRow(claim, { onmouseenter: () => choose([n]), onfocusin: () => choose([n]), onclick });
  });
  const text = h(
    "article.card.text",
    blocks.map(({ start, kind, page, pieces }, n) => [
      page > (blocks[n - 1]?.page ?? 0) && h("div.page", `Page ${page}`),
      h(kind === "heading" ? "h2" : "p", { class: kind && `block-${kind}`, "data-start": start }, pieces.map(piece)),
    ]),
  );

  const name = documentName(entry.name, entry.record);
  const origin = [entry.title && name, entry.author, entry.date].filter(Boolean).join(" · ");
  const legend = h("div.chips", [...new Set(mentions.map(({ node }) => node.type))].map(typePill));
  const at = (number) => route("document", { id, part: number });
  const hidden = rows.filter((_, n) => DOUBTFUL.includes(claims[n].status));
  const open = claims.some((claim) => claim.id === chosen && DOUBTFUL.includes(claim.status));
  const view = h(
    "div",
    h("div.line.heading", h("div", h("h1", entry.title || name), origin && h("p.muted", origin)), legend),
    h(
      "div.columns",
      h("div", text, pager(part > 0 && at(part - 1), `Part ${part + 1} of ${parts}`, part + 1 < parts && at(part + 1))),
      h(
        "aside.following",
        h("div.line", h("h2", "Facts"), rows.length > 0 && h("a.more", { href: route("review", { document: id }) }, "Review these")),
        !store.read_only && h("p.meta", "To add a missed one, select the words that state it."),
        rows.length > hidden.length ? h("ul.panel", rows.filter((row) => !hidden.includes(row))) : h("p.muted", "None was found here."),
        hidden.length > 0 && h("details", { open }, h("summary", `${hidden.length} weak or rejected`), h("ul.panel", hidden)),
      ),
    ),
    sheet,
  );
  choose(claims.flatMap((claim, n) => (claim.id === chosen ? [n] : [])));
  return view;
}

function factRow(claim, attributes = {}) {
  return h("li.claim", { class: claim.status, ...attributes }, triple(claim), h("div.line.meta", standing(claim), evidenceLink(claim.id)));
}

function marked(text, { kind, node }) {
  const attributes = { class: `${typeClass(node.type)} ${kind}`, title: `${node.label}\n${shorten(node.iri ?? node.datatype)}` };
  if (!node.iri) return h("span.mention", attributes, text);
  return h("a.mention", { ...attributes, draggable: "false", href: route("entity", { iri: node.iri }) }, text);
}

/** The selected words of the text, as offsets in code points. Nothing if there are none. */
function selection(text) {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  const stretches = [...text.querySelectorAll("[data-start]")].flatMap((block) => {
    if (!range || !range.intersectsNode(block)) return [];
    const offset = (node, at) => {
      const before = new Range();
      before.selectNodeContents(block);
      if (block.contains(node)) before.setEnd(node, at);
      return Number(block.dataset.start) + [...String(before)].length;
    };
    const from = block.contains(range.startContainer) ? offset(range.startContainer, range.startOffset) : Number(block.dataset.start);
    const to = offset(range.endContainer, range.endOffset);
    return from < to ? [{ from, to }] : [];
  });
  return stretches.length > 0 && { from: stretches[0].from, to: stretches.at(-1).to };
}
