// A picture of an entity and its neighbours. They stand in columns, so that no two labels collide.

import { relationLabel } from "./api.js";
import { h, route, show, svg } from "./dom.js";
import { nodeText, typeClass } from "./parts.js";

const MOST = 16;
const ROW = 48;
const LETTER = 7.6; // about the width of one, in pixels
const KINDS = { loaded: "in the KB", known: "in the KB and the documents", new: "new", conflict: "in conflict" };

export function neighbourhood(centre, edges) {
  const all = branches(centre, edges);
  const shown = varied(all).slice(0, MOST).sort((a, b) => b.inward - a.inward || a.relation.localeCompare(b.relation));
  const frame = h("div");
  let drawnAt;
  new ResizeObserver(([{ contentRect: { width } }]) => {
    if (width && width !== drawnAt) requestAnimationFrame(() => show(frame, picture(centre, shown, (drawnAt = width))));
  }).observe(frame);
  const legend = Object.entries(KINDS).map(([kind, text]) => h("span.key", { class: kind }, text));
  const partial = all.length > MOST && h("span", `${MOST} of its facts`);
  return h("figure.card.graph", frame, h("figcaption", legend, partial));
}

function branches(centre, edges) {
  return edges.map(({ subject, predicate, object, status }) => {
    const inward = subject.iri !== centre.iri;
    return { node: inward ? subject : object, inward, relation: relationLabel(predicate), kind: status ?? "loaded" };
  });
}

/** The first of each relation and kind, then the second of each, and so on. */
function varied(all) {
  const seen = new Map();
  const ranked = all.map((branch) => {
    const key = `${branch.relation} ${branch.inward} ${branch.kind}`;
    return [seen.set(key, (seen.get(key) ?? 0) + 1).get(key), branch];
  });
  return ranked.sort(([a], [b]) => a - b).map(([, branch]) => branch);
}

function picture(centre, shown, width) {
  const wide = width >= 760 && shown.length > 1;
  const half = wide ? Math.floor(shown.length / 2) : 0;
  const sides = [[-1, shown.slice(0, half)], [1, shown.slice(half)]];
  const top = wide ? 0 : ROW;
  const height = top + (shown.length - half) * ROW + 8;
  const hub = pill(centre, wide ? 190 : width - 8, "centre");
  const [x, y] = wide ? [width / 2, height / 2] : [20, ROW / 2];
  // How far from the hub a line has bent into its row, and how far it runs.
  const bend = wide ? hub.width / 2 + 50 : 16;
  const reach = bend + Math.min(160, wide ? (x - bend) * 0.5 : width * 0.4);
  const room = (wide ? x : width - x) - reach - 2;

  const drawn = sides.flatMap(([side, own]) =>
    own.map(({ node, inward, relation, kind }, n) => {
      const row = wide ? y + (n - (own.length - 1) / 2) * ROW : top + (n + 0.5) * ROW;
      const at = (distance) => x + side * distance;
      const curve = wide ? `M${x},${y} C${at(bend * 0.7)},${y} ${at(bend * 0.5)},${row} ${at(bend)},${row}` : `M${x},${y} V${row - bend} Q${x},${row} ${at(bend)},${row}`;
      const [tip, tail] = inward ? [at(bend - 2), at(bend + 7)] : [at(reach), at(reach - 9)];
      const leaf = pill(node, room, "");
      return svg(
        "g.branch",
        { class: kind },
        svg("path.wire", { d: `${curve} H${at(reach)}` }),
        svg("path.arrow", { d: `M${tip},${row} L${tail},${row - 4.5} V${row + 4.5} Z` }),
        svg("text.label", { x: at((bend + reach) / 2), y: row - 8 }, svg("title", relation), clipped(relation, (reach - bend) * 1.15)),
        leaf.at(at(reach + leaf.width / 2), row),
      );
    }),
  );
  const attributes = { width, height, role: "group", "aria-label": `The neighbourhood of ${centre.label}` };
  return svg("svg", attributes, drawn, hub.at(wide ? x : hub.width / 2 + 1, y));
}

function pill(node, room, role) {
  const text = clipped(nodeText(node), room - 22);
  const width = [...text].length * LETTER + 22;
  const attributes = { class: `${role} ${typeClass(node.iri ? node.type : "NUM")}`, href: node.iri && route("entity", { iri: node.iri }) };
  const at = (x, y) =>
    svg(
      node.iri ? "a.leaf" : "g.leaf",
      attributes,
      svg("title", nodeText(node)),
      svg("rect", { x: x - width / 2, y: y - 15, width, height: 30, rx: node.iri ? 15 : 5 }),
      svg("text", { x, y: y + 4.5 }, text),
    );
  return { width, at };
}

function clipped(text, width) {
  const letters = [...text];
  const most = Math.floor(width / LETTER);
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}
