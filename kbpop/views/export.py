"""Writing claims with their provenance, the new facts alone, or their entities."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any, BinaryIO, Literal

import pyoxigraph as ox

from kbpop.plugin import KbpopError, Qualifiers
from kbpop.store import Snapshot, documents, journal
from kbpop.store.catalogue import ASSERTED, Status
from kbpop.store.claims import StoredClaim, in_document
from kbpop.store.facts import Fact, stating
from kbpop.store.periods import Period
from kbpop.store.vocabulary import ALIASES, EXTRACTED, LABELS, WRITTEN_PREFIXES, node, term_of, written

from . import graphs, yago
from .entities import EntityTable, cell
from .selection import EVERYTHING, Selection
from .spreadsheet import write_csv

Format = Literal["jsonl", "csv", "turtle", "trig", "nquads", "jsonld", "ntriples", "tsv", "ntx", "graphml"]
OF_FACTS = ("ntx", "graphml")
"""The formats that hold facts and never claims."""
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
    ("corrects",),
    ("overrules",),
)


def claims(
    snapshot: Snapshot, statuses: Sequence[Status] = ASSERTED, selection: Selection = EVERYTHING
) -> Iterator[StoredClaim]:
    """In order of document and place, whatever order they were ingested in."""
    db = snapshot.db
    found = (claim for entry in documents.entries(db) for claim in in_document(db, entry.number, statuses))
    return (claim for claim in found if selection.has(db, claim))


def facts(snapshot: Snapshot, selection: Selection = EVERYTHING) -> Iterator[ox.Triple]:
    """The new facts, the labels and types of the new entities in them, and where former IRIs lead."""
    return (quad.triple for quad in _quads(snapshot, (ALIASES, EXTRACTED), selection))


def claim_quads(
    snapshot: Snapshot,
    statuses: Sequence[Status] = ASSERTED,
    notes: bool = False,
    selection: Selection = EVERYTHING,
) -> Iterator[ox.Quad]:
    """The claims in their documents' graphs, all that they refer to, and with new claims the new facts.

    A graph's quads come together. `notes` adds every verdict, with its reviewer and note.
    """
    db, base = snapshot.db, snapshot.state.base
    for quads in graphs.outgoing(db, base, snapshot.verdicts, statuses, notes, selection):
        yield from ox.parse(quads, ox.RdfFormat.N_QUADS)
    if "new" in statuses:
        yield from _quads(snapshot, (LABELS, ALIASES, EXTRACTED), selection)


def export_claims(
    snapshot: Snapshot,
    out: BinaryIO,
    format: Format,
    statuses: Sequence[Status] = ASSERTED,
    notes: bool = False,
    selection: Selection = EVERYTHING,
) -> None:
    if format == "tsv":
        raise KbpopError("YAGO's TSV has no place for provenance. Add --facts, or choose csv.")
    if format in _RDF:
        quads = claim_quads(snapshot, statuses, notes, selection)
        named = _RDF[format].supports_datasets
        ox.serialize(
            quads if named else (q.triple for q in quads), out, _RDF[format], prefixes=WRITTEN_PREFIXES
        )
    else:
        curated = _curated(snapshot)
        records = (c.as_json() | curated.get(c.verdict, {}) for c in claims(snapshot, statuses, selection))
        _write_records(records, _COLUMNS, out, format)


def export_facts(
    snapshot: Snapshot, out: BinaryIO, format: Format, selection: Selection = EVERYTHING
) -> None:
    """GraphML and YAGO 4's annotations cover the facts that the KB has too. The others, only new ones."""
    triples = facts(snapshot, selection)
    if format == "graphml":
        EntityTable(snapshot, selection).write_graphml(out)
    elif format == "ntx":
        for fact in selection.facts(snapshot.db):
            for triple in _triples(fact) if fact.periods else ():
                out.writelines(line.encode() for line in yago.ntx_lines(triple, selection.periods(fact)))
    elif format in _RDF:
        ox.serialize(triples, out, _RDF[format], prefixes=WRITTEN_PREFIXES)
    elif format == "tsv":
        for triple in triples:
            out.writelines(
                line.encode() for line in yago.tsv_lines(triple, _periods(snapshot, triple, selection))
            )
    else:
        columns = [(name,) for name in ("subject", "predicate", "object", "datatype")]
        _write_records(map(_fact_record, triples), columns, out, format)


def export_entities(
    snapshot: Snapshot, out: BinaryIO, format: Format, selection: Selection = EVERYTHING
) -> None:
    """A row for each entity of an asserted fact, with a column for each relation."""
    if format not in ("csv", "jsonl"):
        raise KbpopError(f"the table of entities comes as csv or jsonl, not as {format}.")
    table = EntityTable(snapshot, selection)
    rows = (
        table.rows() if format == "jsonl" else ({k: cell(v) for k, v in row.items()} for row in table.rows())
    )
    _write_records(rows, [(name,) for name in table.columns], out, format)


def _curated(snapshot: Snapshot) -> dict[int | None, dict[str, str]]:
    """By the verdict on a claim: the claim that it corrects, and the KB's triples that gave way to it."""
    standing = journal.in_force(snapshot.verdicts)
    found: dict[int | None, dict[str, str]] = {v.id: {"corrects": v.corrects} for v in standing if v.corrects}
    for first, choice in groupby((v for v in standing if v.triple), lambda verdict: verdict.first):
        triples = (f"{' '.join(map(written, verdict.triple or ()))} ." for verdict in choice)
        if snapshot.verdicts[first - 1].decision == "accept":
            found[first] = {"overrules": " ".join(triples)}
    return found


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


def _triples(fact: Fact) -> list[ox.Triple]:
    return [ox.Triple(ox.NamedNode(s), ox.NamedNode(fact.predicate), node(o)) for s, o in fact.directions]


def _periods(snapshot: Snapshot, triple: ox.Triple, selection: Selection) -> list[Period]:
    fact = stating(snapshot.db, (term_of(triple.subject), triple.predicate.value, term_of(triple.object)))
    return selection.periods(fact) if fact else []


def _quads(snapshot: Snapshot, names: Sequence[ox.NamedNode], selection: Selection) -> Iterator[ox.Quad]:
    """Those of some graphs that state a selected fact, or describe an entity in one."""
    quads = (quad for name in names for quad in snapshot.rdf.quads_for_pattern(None, None, None, name))
    if selection == EVERYTHING:
        yield from quads
        return
    entities = {end for fact in selection.facts(snapshot.db) for end in (fact.subject, fact.object)}
    for quad in quads:
        subject, object_ = term_of(quad.subject), term_of(quad.object)
        fact = stating(snapshot.db, (subject, quad.predicate.value, object_))
        if (
            selection.takes(fact)
            if fact
            else (object_ if quad.graph_name == ALIASES else subject) in entities
        ):
            yield quad
