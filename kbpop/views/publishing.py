"""`kbpop publish`: making some graphs of a remote store equal to this store's facts and provenance.

A list on the server has a digest of each graph that was published. Only graphs on that list are changed,
and a graph goes on it, as unfinished, before it is touched, so a run that breaks off is mended by the next.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import pyoxigraph as ox

from kbpop.kb.endpoint import Endpoint
from kbpop.kb.paging import values
from kbpop.kb.remote import DIGEST
from kbpop.ontology.terms import KBP
from kbpop.plugin import KbpopError
from kbpop.progress import SILENT, Progress
from kbpop.store import Store

_UNFINISHED = "unfinished"
_TRIPLES_A_REQUEST = 500
"""Virtuoso refuses much larger ones."""
_GRAPHS_A_REQUEST = 50
_T = TypeVar("_T")


@dataclass(frozen=True)
class PublishReport:
    facts_graph: str
    written: int
    """Graphs, as are the next two."""
    unchanged: int
    retracted: int


def publish(
    store: Path | str,
    url: str,
    *,
    query_url: str | None = None,
    prefix: str | None = None,
    progress: Progress = SILENT,
) -> PublishReport:
    """The graphs' names start with `prefix`. The default one differs from store to store."""
    update_url, usual_query_url = _urls(url)
    updates, queries = Endpoint(update_url), Endpoint(query_url or usual_query_url)
    with Store(store).read() as snapshot:
        prefix = _checked(prefix or f"urn:kbpop:published:{snapshot.state.id}:")
        remote = _Publication(updates, queries, prefix)
        listed, intact = remote.listed(), remote.intact()
        progress.stage("Comparing graphs")
        sources = {prefix + _short_name(graph.value): graph for graph in snapshot.rdf.named_graphs()}
        wanted = {name: digest for name, graph in sources.items() if (digest := _digest(snapshot.rdf, graph))}
        due = [name for name in wanted if intact.get(name) != wanted[name]]
        gone = sorted(listed.keys() - wanted.keys())
        remote.check_free([name for name in (*due, remote.staging) if name not in listed])
        progress.stage("Publishing graphs", len(due) + len(gone))
        # The facts go last, so that they never stand there without their evidence.
        due.sort(key=lambda name: (name == prefix + "extracted", name))
        for some in _batches(due, _GRAPHS_A_REQUEST):
            remote.write({name: (wanted[name], _triples(snapshot.rdf, sources[name])) for name in some})
            progress.advance(len(some))
        for some in _batches(gone, _GRAPHS_A_REQUEST):
            remote.retract(some)
            progress.advance(len(some))
    if (due or gone) and remote.intact() != wanted:
        raise KbpopError(f"{updates.name} took the updates, but {queries.name} does not show them.")
    return PublishReport(
        prefix + "extracted", len(due), len(wanted) - len(due), len({*gone} - {remote.staging})
    )


class _Publication:
    def __init__(self, updates: Endpoint, queries: Endpoint, prefix: str) -> None:
        self._updates, self._queries, self._prefix = updates, queries, prefix
        self._list = prefix + "graphs"
        self.staging = prefix + "staging"

    def listed(self, condition: str = "") -> dict[str, str]:
        query = f"SELECT ?g ?digest {{ GRAPH <{self._list}> {{ ?g {DIGEST} ?digest }} {condition} }}"
        rows = values(self._queries, query, "g", "digest")
        return {name: digest for name, digest in rows if name.startswith(self._prefix) and _is_iri(name)}

    def intact(self) -> dict[str, str]:
        """Those listed that nobody has dropped."""
        return self.listed("FILTER EXISTS { GRAPH ?g { ?s ?p ?o } }")

    def check_free(self, names: list[str]) -> None:
        patterns = [f"{{ GRAPH <{self._list}> {{ ?s ?p ?o FILTER(?p != {DIGEST}) }} }}"]
        patterns += [f"{{ GRAPH <{name}> {{ ?s ?p ?o }} }}" for name in names]
        for some in _batches(patterns, _GRAPHS_A_REQUEST):
            if self._queries.query(f"SELECT ?s {{ {' UNION '.join(some)} }} LIMIT 1")[1]:
                raise KbpopError(
                    f"{self._queries.name} has graphs under {self._prefix} that kbpop did not publish. "
                    "Choose another --prefix."
                )

    def write(self, graphs: dict[str, tuple[str, Iterator[str]]]) -> None:
        self._send(self._mark(dict.fromkeys(graphs, _UNFINISHED)))
        operations, size = list[str](), 0
        for name, (_, triples) in graphs.items():
            first = list(islice(triples, _TRIPLES_A_REQUEST + 1))
            if len(first) > _TRIPLES_A_REQUEST:
                self._write_large(name, chain(first, triples))
                continue
            if size + len(first) > _TRIPLES_A_REQUEST:
                self._send(operations)
                operations, size = [], 0
            operations += [f"DROP SILENT GRAPH <{name}>", _insert(name, first)]
            size += len(first)
        self._send([*operations, *self._mark({name: digest for name, (digest, _) in graphs.items()})])

    def retract(self, names: list[str]) -> None:
        self._send(
            [*(f"DROP SILENT GRAPH <{name}>" for name in names), self._unlist(dict.fromkeys(names, ""))]
        )

    def _write_large(self, name: str, triples: Iterator[str]) -> None:
        """Readers see the old graph until the new one is whole."""
        self._send([*self._mark({self.staging: _UNFINISHED}), f"DROP SILENT GRAPH <{self.staging}>"])
        for some in _batches(triples, _TRIPLES_A_REQUEST):
            self._send([_insert(self.staging, some)])
        self._send([f"COPY <{self.staging}> TO <{name}>"])  # unlike MOVE, it can be sent twice
        self.retract([self.staging])

    def _mark(self, digests: dict[str, str]) -> list[str]:
        """The new digests go in before the old ones go out, so that no graph is ever off the list."""
        entries = [f'<{name}> {DIGEST} "{digest}" .' for name, digest in digests.items()]
        return [_insert(self._list, entries), self._unlist(digests)]

    def _unlist(self, kept: dict[str, str]) -> str:
        """Delete each graph's entries, but for one digest."""
        rows = " ".join(f'(<{name}> "{digest}")' for name, digest in kept.items())
        entry = f"GRAPH <{self._list}> {{ ?g {DIGEST} ?old }}"
        other = f"VALUES (?g ?kept) {{ {rows} }} {entry} FILTER(STR(?old) != STR(?kept))"
        return f"DELETE {{ {entry} }} WHERE {{ {other} }}"

    def _send(self, operations: list[str]) -> None:
        self._updates.update(" ;\n".join(operations))


def _urls(url: str) -> tuple[str, str]:
    """The update URL and the query URL, as Oxigraph, Fuseki and RDF4J pair them."""
    if found := re.fullmatch(r"([^?]*)/(query|update|statements)/?(\?.*)?", url):
        base, rest = found[1], found[3] or ""
        return (
            (url, base + rest)
            if found[2] == "statements"
            else (f"{base}/update{rest}", f"{base}/query{rest}")
        )
    return url, url


def _checked(prefix: str) -> str:
    if not _is_iri(prefix):
        raise KbpopError(f"'{prefix}' cannot start an IRI. Try https://example.org/kbpop/.")
    return prefix + "/" if prefix[-1].isalnum() else prefix


def _is_iri(text: str) -> bool:
    try:
        return bool(ox.NamedNode(text))
    except ValueError:
        return False


def _short_name(graph: str) -> str:
    return graph.removeprefix(KBP).removeprefix("urn:kbpop:")


def _triples(rdf: ox.Store, graph: ox.NamedNode | ox.BlankNode) -> Iterator[str]:
    for quad in rdf.quads_for_pattern(None, None, None, graph):
        yield f"{quad.triple} ."


def _digest(rdf: ox.Store, graph: ox.NamedNode | ox.BlankNode) -> str:
    """The same in any order of triples, and empty if there is none."""
    total = sum(
        int.from_bytes(hashlib.sha256(triple.encode()).digest()[:16]) for triple in _triples(rdf, graph)
    )
    return f"{total:x}" if total else ""


def _insert(graph: str, triples: list[str]) -> str:
    return "\n".join((f"INSERT DATA {{ GRAPH <{graph}> {{", *triples, "} }"))


def _batches(items: Iterable[_T], size: int) -> Iterator[list[_T]]:
    rest = iter(items)
    while some := list(islice(rest, size)):
        yield some
