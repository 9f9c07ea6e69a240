"""Writing claims with their provenance, or the new facts alone. Nothing is held in memory."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO, Literal

import pyoxigraph as ox

from kbpop.kb.yago import tsv_line
from kbpop.plugin import KbpopError, Qualifiers
from kbpop.store import Snapshot, documents
from kbpop.store.catalogue import ASSERTED, Status
from kbpop.store.claims import StoredClaim, in_document
from kbpop.store.vocabulary import ALIASES, EXTRACTED, WRITTEN_PREFIXES, term_of

from . import graphs
from .spreadsheet import write_csv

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
    *(("qualifiers", field) for field in Qualifiers.__match_args__),
)


def claims(snapshot: Snapshot, statuses: Sequence[Status] = ASSERTED) -> Iterator[StoredClaim]:
    """In order of document and place, whatever order they were ingested in."""
    db = snapshot.db
    return (claim for entry in documents.entries(db) for claim in in_document(db, entry.number, statuses))


def facts(snapshot: Snapshot) -> Iterator[ox.Triple]:
    """The new facts, the labels and types of the new entities in them, and where former IRIs lead."""
    return (quad.triple for quad in _fact_quads(snapshot))


def claim_quads(
    snapshot: Snapshot, statuses: Sequence[Status] = ASSERTED, notes: bool = False
) -> Iterator[ox.Quad]:
    """The claims in their documents' graphs, all that they refer to, and with new claims the new facts.

    A graph's quads come together. `notes` adds every verdict, with its reviewer and note.
    """
    for quads in graphs.outgoing(snapshot.db, snapshot.state.base, snapshot.verdicts, statuses, notes):
        yield from ox.parse(quads, ox.RdfFormat.N_QUADS)
    if "new" in statuses:
        yield from _fact_quads(snapshot)


def export_claims(
    snapshot: Snapshot,
    out: BinaryIO,
    format: Format,
    statuses: Sequence[Status] = ASSERTED,
    notes: bool = False,
) -> None:
    if format == "tsv":
        raise KbpopError("YAGO's TSV has no place for provenance. Add --facts, or choose csv.")
    if format in _RDF:
        quads = claim_quads(snapshot, statuses, notes)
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
    rows = (
        [record.get(c[0], {}).get(c[1]) if c[1:] else record.get(c[0]) for c in columns] for record in records
    )
    write_csv(chain([["_".join(column) for column in columns]], rows), out)


def _fact_record(triple: ox.Triple) -> dict[str, Any]:
    record = {"subject": term_of(triple.subject), "predicate": triple.predicate.value}
    if isinstance(triple.object, ox.Literal):
        return record | {"object": triple.object.value, "datatype": triple.object.datatype.value}
    return record | {"object": term_of(triple.object)}


def _fact_quads(snapshot: Snapshot) -> Iterator[ox.Quad]:
    for graph in (ALIASES, EXTRACTED):
        yield from snapshot.rdf.quads_for_pattern(None, None, None, graph)
