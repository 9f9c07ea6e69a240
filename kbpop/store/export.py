"""Writing claims with their provenance, or the new facts alone. Nothing is held in memory."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO, Literal

import pyoxigraph as ox

from kbpop.kb.yago import tsv_line
from kbpop.plugin import KbpopError

from . import graphs
from .catalogue import ASSERTED, STATUSES, Status
from .claims import StoredClaim, select
from .projection import CLAIMS, provenance, source_of
from .snapshot import Snapshot
from .spreadsheet import write_csv
from .vocabulary import EXTRACTED, RUNS, SUPPORT, VERDICTS, WRITTEN_PREFIXES, term_of

Format = Literal["jsonl", "csv", "turtle", "trig", "nquads", "jsonld", "ntriples", "tsv"]
_RDF = {
    "turtle": ox.RdfFormat.TURTLE,
    "trig": ox.RdfFormat.TRIG,
    "nquads": ox.RdfFormat.N_QUADS,
    "jsonld": ox.RdfFormat.JSON_LD,
    "ntriples": ox.RdfFormat.N_TRIPLES,
}
_SPAN = ("text", "start", "end")
_COLUMNS = (
    ("document",),
    ("record",),
    *(("subject", field) for field in ("iri", "label", *_SPAN)),
    ("predicate",),
    *(("object", field) for field in ("iri", "label", "value", "datatype", *_SPAN)),
    *(("evidence", field) for field in (*_SPAN, "page")),
    *(
        (name,)
        for name in ("confidence", "combined_confidence", "status", "confirmed", "extractor", "model", "id")
    ),
)


def claims(snapshot: Snapshot, statuses: Sequence[Status] = ASSERTED) -> Iterator[StoredClaim]:
    """In order of document and place, whatever order they were ingested in."""
    clause = (
        f"WHERE claims.document = ? AND {_having(statuses)} "
        "ORDER BY claims.start, subject_start, object_start, claims.predicate"
    )
    return (claim for document in _documents(snapshot) for claim in select(snapshot.db, clause, (document,)))


def facts(snapshot: Snapshot) -> Iterator[ox.Triple]:
    """The new facts, with the labels and types of the new entities in them."""
    return (quad.triple for quad in _graph(snapshot, EXTRACTED))


def claim_quads(snapshot: Snapshot, statuses: Sequence[Status] = ASSERTED) -> Iterator[ox.Quad]:
    """The claims in their documents' graphs, all that they refer to, and with new claims the new facts."""
    for document in _documents(snapshot):
        rows = snapshot.db.execute(
            f"{CLAIMS} WHERE document = ? AND {_having(statuses)} ORDER BY start, key", (document,)
        )
        source = source_of(snapshot.db, document)
        if text := "".join(provenance(source, rows)):
            yield from ox.parse(graphs.document_quads(source) + text, ox.RdfFormat.N_QUADS)
    yield from chain(_graph(snapshot, RUNS), _graph(snapshot, VERDICTS))
    if set(statuses) & set(ASSERTED):
        yield from _graph(snapshot, SUPPORT)
    if "new" in statuses:
        yield from _graph(snapshot, EXTRACTED)


def export_claims(
    snapshot: Snapshot, out: BinaryIO, format: Format, statuses: Sequence[Status] = ASSERTED
) -> None:
    if format == "tsv":
        raise KbpopError("YAGO's TSV has no place for provenance. Add --facts, or choose csv.")
    if format in _RDF:
        quads = claim_quads(snapshot, statuses)
        named = _RDF[format].supports_datasets
        ox.serialize(
            quads if named else (q.triple for q in quads), out, _RDF[format], prefixes=WRITTEN_PREFIXES
        )
    else:
        _write_records((claim.as_json() for claim in claims(snapshot, statuses)), _COLUMNS, out, format)


def export_facts(snapshot: Snapshot, out: BinaryIO, format: Format) -> None:
    if format in _RDF:
        ox.serialize(facts(snapshot), out, _RDF[format], prefixes=WRITTEN_PREFIXES)
    elif format == "tsv":
        out.writelines(tsv_line(*triple).encode() for triple in facts(snapshot))
    else:
        columns = [(name,) for name in ("subject", "predicate", "object", "datatype")]
        _write_records(map(_fact_record, facts(snapshot)), columns, out, format)


def _write_records(
    records: Iterator[dict[str, Any]], columns: Sequence[tuple[str, ...]], out: BinaryIO, format: Format
) -> None:
    if format == "jsonl":
        out.writelines(f"{json.dumps(record)}\n".encode() for record in records)
        return
    rows = ([record[c[0]].get(c[1]) if c[1:] else record.get(c[0]) for c in columns] for record in records)
    write_csv(chain([["_".join(column) for column in columns]], rows), out)


def _fact_record(triple: ox.Triple) -> dict[str, Any]:
    record = {"subject": term_of(triple.subject), "predicate": triple.predicate.value}
    if isinstance(triple.object, ox.Literal):
        return record | {"object": triple.object.value, "datatype": triple.object.datatype.value}
    return record | {"object": term_of(triple.object)}


def _documents(snapshot: Snapshot) -> Iterator[int]:
    query = (
        "SELECT documents.id FROM files JOIN documents ON file = files.id "
        "ORDER BY name, path, length(record), record"
    )
    return (number for (number,) in snapshot.db.execute(query))


def _having(statuses: Sequence[Status]) -> str:
    return f"+claims.status IN ({', '.join(repr(status) for status in STATUSES if status in statuses)})"


def _graph(snapshot: Snapshot, graph: ox.NamedNode) -> Iterator[ox.Quad]:
    return snapshot.rdf.quads_for_pattern(None, None, None, graph)
