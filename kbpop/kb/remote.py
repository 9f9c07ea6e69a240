"""A knowledge base behind a SPARQL endpoint: copying it, or supervising straight from it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import NamedNode, Triple

from kbpop.ontology.terms import KBP
from kbpop.plugin import KbpopError, Knowledge
from kbpop.progress import SILENT, Progress

from .accounts import Gatherer
from .batches import Batch, Rejected, Statements
from .building import write_index
from .choice import store_ontology, yago_edition
from .endpoint import Endpoint
from .index import NameIndex
from .paging import Term, count, pages, term, values
from .triples import Triples

DIGEST = f"<{KBP}publishedDigest>"
"""The property by which a server lists the graphs that kbpop has published."""
_VIRTUOSO = "http://www.openlinksw.com/schemas/virtrdf#"
_UNNAMED = "http://www.openrdf.org/schema/sesame#nil"
"""What RDF4J and GraphDB call the unnamed graph. Their default graph takes in all the others too."""
_SERVERS_OWN = re.compile(
    r"http://www\.openlinksw\.com/|http://www\.w3\.org/(ns/ldp|2002/07/owl)#$|urn:(activitystreams-owl|core):"
    r"|https?://[^/]+/(sparql|DAV/?)$"
)


@dataclass(frozen=True)
class RemoteKb:
    knowledge: Knowledge
    endpoint: Endpoint

    def select(self, sparql: str) -> list[tuple[Term | None, ...]]:
        """Every valid row of a SELECT that has no PREFIX, however few the server gives at a time."""
        variables, rows = self.endpoint.query(sparql)
        if rows and len(rows) != count(self.endpoint, sparql):
            rows = [row for page in pages(self.endpoint, sparql, variables) for row in page]
        found = []
        for row in rows:
            with suppress(ValueError):
                found.append(tuple(term(row[name]) if name in row else None for name in variables))
        return found


@contextmanager
def remote_kb(url: str, graphs: Sequence[str] = (), progress: Progress = SILENT) -> Iterator[RemoteKb]:
    """Names must be found in text quickly, so the KB is read once for a temporary index. No store is made."""
    with TemporaryDirectory(prefix="kbpop-") as folder:
        gatherer = Gatherer(Triples(), progress, only_essential=True, sink=None)
        endpoint = read_endpoint(url, graphs, gatherer, progress)
        if not gatherer.accounts[0].loaded:
            raise KbpopError(f"{endpoint.name}: found no triple there.")
        write_index(
            gatherer.triples, store_ontology(gatherer.triples, yago_edition(gatherer.triples)), Path(folder)
        )
        del gatherer
        yield RemoteKb(NameIndex(Path(folder)), endpoint)


def read_endpoint(url: str, graphs: Sequence[str], gatherer: Gatherer, progress: Progress) -> Endpoint:
    whole = Endpoint(url)
    endpoint = whole.within(graphs or _kb_graphs(whole, progress))
    gatherer.take(endpoint.name, _read(endpoint, progress))
    return endpoint


def _kb_graphs(endpoint: Endpoint, progress: Progress) -> list[str]:
    """None, unless the default graph takes in the server's own graphs or facts that kbpop has published."""
    is_virtuoso = _has(endpoint, f"?s a <{_VIRTUOSO}QuadStorage>")
    if not (is_virtuoso or _has(endpoint, f"?s {DIGEST} ?o")):
        return []
    published = values(endpoint, f"SELECT ?list ?g {{ GRAPH ?list {{ ?g {DIGEST} ?digest }} }}", "list", "g")
    ours = {graph for row in published for graph in row}
    every = values(endpoint, "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }", "g")
    graphs = sorted(graph for (graph,) in every if graph not in ours and not _SERVERS_OWN.match(graph))
    if not is_virtuoso:  # which has no unnamed graph
        if _has(endpoint.within([_UNNAMED]), "?s ?p ?o"):
            graphs.insert(0, _UNNAMED)
        elif _has(endpoint, "?s ?p ?o FILTER NOT EXISTS { GRAPH ?g { ?s ?p ?o } }"):
            raise KbpopError(
                f"{endpoint.name}: its unnamed graph cannot be read apart from what kbpop has published. "
                "Name the KB's graphs with --graph, or load a dump."
            )
    if not graphs:
        raise KbpopError(f"{endpoint.name}: its graphs hold no KB, only its own data or extracted facts.")
    shown = ["the unnamed graph" if graph == _UNNAMED else graph for graph in graphs[:5]]
    progress.note(f"{endpoint.name}: reading {', '.join(shown)}{' and more' * (len(graphs) > 5)}.")
    return graphs


def _has(endpoint: Endpoint, pattern: str) -> bool:
    return bool(endpoint.query(f"SELECT ?s {{ {pattern} }} LIMIT 1")[1])


def _read(endpoint: Endpoint, progress: Progress) -> Statements:
    predicates = sorted(values(endpoint, "SELECT DISTINCT ?p { ?s ?p ?o }", "p"))
    progress.stage(f"Reading {endpoint.name} (predicates)", len(predicates))
    number = 0
    for (iri,) in predicates:
        try:
            predicate = NamedNode(iri)
        except ValueError as error:
            yield Rejected(number := number + 1, f"the predicate <{iri}> is not valid: {error}")
            continue
        for page in pages(endpoint, f"SELECT DISTINCT ?s ?o {{ ?s {predicate} ?o }}", "so"):
            triples = []
            for row in page:
                number += 1
                try:
                    subject, object_ = (term(row[name], endpoint.name) for name in "so")
                    triples.append(str(Triple(subject, predicate, object_)).split(" ", 2))  # type: ignore[arg-type]
                except (TypeError, ValueError) as error:
                    yield Rejected(number, f"{row['s']['value']} {predicate} is not valid: {error}")
            yield Batch.of(sorted(triples))
        progress.advance()
