// One entity: its facts by relation, its timeline, and the documents that name it.

import { get, relationLabel, shorten, store } from "./api.js";
import { counted, field, filler, h, route, show } from "./dom.js";
import { neighbourhood } from "./graph.js";
import { documentName, evidenceLink, keyed, nodeLink, nodeText, passage, periods, standing, triple, typePill } from "./parts.js";
import { mergeWithAnother } from "./picker.js";
import { here } from "./place.js";
import { ask } from "./verdicts.js";

const FEW_DOCUMENTS = 10;
const FEW_EVENTS = 12;

export async function entityView({ iri }) {
  const { node, groups: all } = await get("entity", { iri });
  const groups = all.filter(({ edges: [first], loaded }) => !(loaded === 1 && !first.object.iri && first.object.label === node.label));
  const [documents, ...sections] = await Promise.all([documentsOf(node), ...groups.map((group) => relationGroup(node, group))]);
  const drawn = groups.flatMap(({ edges }) => edges).filter((edge) => !edge.predicate.startsWith("http://www.w3.org/"));
  const total = (kind) => groups.reduce((sum, group) => sum + group[kind], 0);
  const tags = h("p.tags", typePill(node.type), node.minted ? h("span.badge.new", "new entity") : h("span.badge.loaded", "in the KB"), h("code", node.iri));
  const tally = `${counted(total("extracted"), "fact")} from the documents, and ${total("loaded").toLocaleString("en")} more in the KB.`;
  const dated = h("section");
  filler(dated, async () => timeline(await get("timeline", { iri: node.iri })))();
  return [
    h("div.line.heading", h("div", h("h1", node.label), tags), !store.read_only && keyed("button", "m", "Merge with…", () => mergeWithAnother(node))),
    drawn.length > 0 && neighbourhood(node, [...drawn.filter((edge) => edge.status), ...drawn.filter((edge) => !edge.status)]),
    h("div.columns", h("div", h("p.muted", tally), h("div.groups", sections)), h("aside", dated, documents)),
  ];
}

/** A section that is turned page by page, and is on the same page after Back. `load(offset)` fills it. */
async function paged(name, load) {
  const offsets = (here().offsets ??= {});
  const element = h("section");
  const turn = (offset) => fill((offsets[name] = offset));
  const button = (label, offset, possible) => h("button.quiet", { onclick: () => turn(offset), disabled: !possible }, label);
  const fill = filler(element, async (offset) => {
    const { title, rows, total, size, footer } = await load(offset);
    if (!rows.length && offset) return turn(0);
    const [first, end] = [offset ?? 0, (offset ?? 0) + rows.length];
    const turning = [button("← Previous", first - size, first), h("span.meta", `${first + 1}–${end}`), button("Next →", end, end < total)];
    const controls = rows.length < total && (rows.length < size && !first ? button("Show more", 0, true) : turning);
    const heading = h("h2", title, " ", h("span.total", total.toLocaleString("en")));
    return total > 0 && [h("div.line", heading, h("span.fixes", controls)), h("ul.panel", rows), footer];
  });
  await fill(offsets[name]);
  return element;
}

function relationGroup(node, group) {
  const { predicate, place } = group;
  const relation = relationLabel(predicate);
  return paged(`${predicate} ${place}`, async (offset) => {
    const { edges, extracted, loaded } = offset === undefined ? group : await get("group", { iri: node.iri, relation: predicate, place, offset });
    const title = h("span", { title: shorten(predicate) }, place === "subject" ? relation : `… ${relation} ${node.label}`);
    return { title, rows: edges.map((edge) => edgeRow(edge, place)), total: extracted + loaded, size: store.page };
  });
}

function edgeRow(edge, place) {
  const { subject, predicate, object, status, claim, overruled } = edge;
  const values = ({ note }) => ({ subject: subject.iri, relation: predicate, object: object.iri ?? object.label, note });
  const advice = h("p.muted", "The triple stays in the KB, marked as overruled, and no longer stands against any claim.");
  const overrule = () => ask("Overrule the KB", [h("p.headline", triple(edge)), advice, field("Note", h("input", { name: "note" }))], "Overrule", "overrule", values);
  const action = claim ? evidenceLink(claim) : !status && !overruled && !store.read_only && h("button.quiet.seldom", { onclick: overrule }, "Overrule");
  const value = h("span", { class: overruled && "struck" }, nodeLink(place === "subject" ? object : subject), periods(edge));
  return h("li.line.edge", value, h("span.standing", action, standing(edge)));
}

function documentsOf(node) {
  const ticked = new Set();
  const separate = () => {
    const advice = h("p.muted", `In the ${counted(ticked.size, "document")} that you ticked, ${node.label} becomes another, new entity.`);
    ask(`Split ${node.label}`, advice, "Split", "separate", () => ({ iri: node.iri, documents: [...ticked].join(" ") }));
  };
  const button = h("button", { onclick: separate, disabled: true }, "Split off those ticked…");
  return paged("documents", async (offset) => {
    const { documents, total } = await get("mentioning", { iri: node.iri, offset });
    const splits = !store.read_only && (total > 1 || !node.minted);
    const row = ({ id, name, record, title, date, passage: pieces }) => {
      const onchange = (event) => {
        ticked[event.target.checked ? "add" : "delete"](id);
        button.disabled = !ticked.size;
      };
      const file = documentName(name, record);
      const tick = splits && h("input", { type: "checkbox", checked: ticked.has(id), "aria-label": `Tick ${file}`, onchange });
      const link = h("a.node", { href: route("document", { id }) }, title || file);
      return h("li.claim.mentioning", h("div.check", tick, link), h("blockquote", passage(pieces, false)), h("div.meta", [title && file, date].filter(Boolean).join(" · ")));
    };
    return { title: "Documents", rows: documents.map(row), total, size: FEW_DOCUMENTS, footer: splits && h("div", button) };
  });
}

function timeline(events) {
  const row = ({ date, fact, period }) => {
    const dated = period ? triple({ ...fact, periods: [period] }) : h("span", nodeLink(fact.subject), " ", h("span.relation", relationLabel(fact.predicate)), " ", nodeText(fact.object));
    return h("li.event", { class: fact.status ?? "loaded" }, h("time", date || "Ended"), h("span", { class: fact.overruled && "struck" }, dated));
  };
  const list = h("ul.timeline");
  const listed = (count) =>
    show(list, events.slice(0, count).map(row), count < events.length && h("li", h("button.quiet", { onclick: () => listed(4 * count) }, "Show more")));
  return events.length > 0 && [h("h2", "Timeline ", h("span.total", events.length.toLocaleString("en"))), listed(FEW_EVENTS)];
}
