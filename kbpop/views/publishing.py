"""`kbpop publish`: making some graphs of a remote store equal to this store's facts and provenance.

A list on the server has a digest of each graph that was published. Only graphs on that list are changed,
and a graph goes on it, as unfinished, before it is touched, so a run that breaks off is mended by the next.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import TypeVar

import pyoxigraph as ox

from kbpop.kb.endpoint import Endpoint
from kbpop.kb.paging import values
from kbpop.kb.remote import DIGEST
from kbpop.ontology.terms import KBP
from kbpop.plugin import KbpopError
from kbpop.progress import SILENT, Progress
from kbpop.store import Snapshot
from kbpop.store.catalogue import ASSERTED, Status
from kbpop.store.vocabulary import term_of

from .export import claim_quads

_PREFIX = "urn:kbpop:published:{}:"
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
    snapshot: Snapshot,
    url: str,
    *,
    query_url: str | None = None,
    prefix: str | None = None,
    statuses: Sequence[Status] = ASSERTED,
    notes: bool = False,
    take_over: bool = False,
    progress: Progress = SILENT,
) -> PublishReport:
    """The graphs' names start with `prefix`. The default one differs from store to store, and in a copy."""
    update_url, usual_query_url = _urls(url)
    updates, queries = Endpoint(update_url), Endpoint(query_url or usual_query_url)
    state, inode = snapshot.state, snapshot.folder.path.stat().st_ino
    publisher = hashlib.sha256(f"{state.id} {inode}".encode()).hexdigest()[:16]
    if not prefix and inode != state.inode:
        progress.note(
            "This store is a copy, or has moved to another disk, so it publishes graphs of its own. "
            f"To carry on where the original left off, add --prefix {_PREFIX.format(state.id)} --take-over."
        )
    prefix = _checked(prefix or _PREFIX.format(state.id if inode == state.inode else publisher))
    remote = _Publication(updates, queries, prefix)
    if not take_over:
        remote.check_publisher(publisher)
    listed, intact = remote.listed(), remote.intact()

    def graphs() -> Iterator[tuple[str, Iterator[str]]]:
        """The facts come last, so that they never stand there without their evidence."""
        for graph, quads in groupby(claim_quads(snapshot, statuses, notes), lambda quad: quad.graph_name):
            yield prefix + _short_name(term_of(graph)), (f"{quad.triple} ." for quad in quads)

    progress.stage("Comparing graphs")
    wanted = {name: _digest(triples) for name, triples in graphs()}
    due = {name: digest for name, digest in wanted.items() if intact.get(name) != digest}
    gone = sorted(listed.keys() - wanted.keys())
    remote.check_free([name for name in (*due, remote.staging) if name not in listed])
    progress.stage("Publishing graphs", len(due) + len(gone))
    if due or gone or take_over:
        remote.sign(publisher)
    waiting = (graph for graph in graphs() if graph[0] in due)
    for some in _batches(due, _GRAPHS_A_REQUEST):
        remote.write({name: due[name] for name in some}, islice(waiting, len(some)))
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
        ours = ((name, digest) for name, digest in rows if name.startswith(self._prefix) and _is_iri(name))
        return {name: digest for name, digest in ours if name != self._list}

    def check_publisher(self, publisher: str) -> None:
        """The list's entry for itself says which store wrote it."""
        query = f"SELECT ?digest {{ GRAPH <{self._list}> {{ <{self._list}> {DIGEST} ?digest }} }}"
        found = {digest for (digest,) in values(self._queries, query, "digest")}
        if found and publisher not in found:
            raise KbpopError(
                f"the graphs under {self._prefix} were published by another store, or a copy of this one. "
                "Choose another --prefix, or add --take-over to replace them."
            )

    def sign(self, publisher: str) -> None:
        self._send(self._mark({self._list: publisher}))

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

    def write(self, digests: dict[str, str], graphs: Iterable[tuple[str, Iterator[str]]]) -> None:
        self._send(self._mark(dict.fromkeys(digests, _UNFINISHED)))
        operations, size = list[str](), 0
        for name, triples in graphs:
            first = list(islice(triples, _TRIPLES_A_REQUEST + 1))
            if len(first) > _TRIPLES_A_REQUEST:
                self._write_large(name, chain(first, triples))
                continue
            if size + len(first) > _TRIPLES_A_REQUEST:
                self._send(operations)
                operations, size = [], 0
            operations += [f"DROP SILENT GRAPH <{name}>", _insert(name, first)]
            size += len(first)
        self._send([*operations, *self._mark(digests)])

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


def _digest(triples: Iterable[str]) -> str:
    """The same in any order of triples."""
    return f"{sum(int.from_bytes(hashlib.sha256(triple.encode()).digest()[:16]) for triple in triples):x}"


def _insert(graph: str, triples: list[str]) -> str:
    return "\n".join((f"INSERT DATA {{ GRAPH <{graph}> {{", *triples, "} }"))


def _batches(items: Iterable[_T], size: int) -> Iterator[list[_T]]:
    rest = iter(items)
    while some := list(islice(rest, size)):
        yield some
