// One entity: its neighbourhood, and its facts from the documents and from the KB.

import { get, store } from "./api.js";
import { h, route } from "./dom.js";
import { neighbourhood } from "./graph.js";
import { edgeRow, keyed, section, typeClass, typeName } from "./parts.js";
import { give, pickTwin } from "./verdicts.js";

export async function entityView({ iri }) {
  const { node, extracted, loaded, more } = await get("entity", { iri });
  const merge = async () => {
    const twin = await pickTwin(node);
    if (!twin) return;
    // A KB entity keeps its IRI. Otherwise this one's page is gone after the merge.
    const leave = () => location.replace(route("entity", { iri: twin.iri }));
    give("merge", { iri: node.iri, into: twin.iri }, twin.minted && !node.minted ? undefined : leave);
  };
  const drawn = [...extracted, ...loaded.filter((edge) => !edge.predicate.startsWith("http://www.w3.org/"))];
  const tags = h(
    "p.tags",
    h("span.pill", { class: typeClass(node.type) }, typeName(node.type)),
    node.minted ? h("span.badge.new", "new entity") : h("span.badge.loaded", "in the KB"),
    h("code", node.iri),
  );
  return [
    h("div.line.heading", h("div", h("h1", node.label), tags), !store.read_only && keyed("button", "m", "Merge with…", merge)),
    drawn.length > 0 && neighbourhood(node, drawn),
    h("div.halves", section("From the documents", extracted.map(edgeRow)), section("In the KB", loaded.filter(({ object }) => object.iri || object.label !== node.label).map(edgeRow))),
    more && h("p.muted", "It has more facts than this page lists. ", h("a.more", { href: everything(node.iri) }, "Query them all")),
  ];
}

function everything(iri) {
  const query = `SELECT * {\n  { <${iri}> ?relation ?object }\n  UNION\n  { ?subject ?relation <${iri}> }\n}`;
  return route("sparql", { query });
}
