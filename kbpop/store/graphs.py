"""The catalogue's rows as N-Quads, in the vocabulary of ontologies/provenance.ttl.

Users' text only ever enters through `text`, which has Oxigraph escape it.
"""

from typing import NamedTuple

import pyoxigraph as ox

from .catalogue import ASSERTED
from .journal import Verdict
from .vocabulary import EXTRACTED, KBP, OA, PROV, RDF, RDFS, RUNS, SUPPORT, VERDICTS, XSD, digest, written

_A = f"<{RDF}type>"


class Row(NamedTuple):
    """The columns of a claim that follow from its document and the verdicts alone."""

    key: str
    predicate: str
    confidence: float
    decision: str
    verdict: int | None
    passage: int
    subject: str
    subject_label: str
    subject_text: str
    subject_start: int
    subject_end: int
    object: str
    object_label: str
    object_text: str
    object_start: int
    object_end: int
    extractors: str
    page: int | None
    start: int
    end: int
    quote: str


ROW = ", ".join(f"claims.{column}" for column in Row._fields)


class Source(NamedTuple):
    """A document, as `SOURCE` selects it."""

    key: str
    name: str
    record: str
    title: str
    digest: str
    run: str


SOURCE = "documents.key, files.name, documents.record, documents.title, documents.digest, runs.key"
SOURCES = "documents JOIN files ON files.id = documents.file JOIN runs ON runs.id = documents.run"


def text(string: str) -> str:
    return str(ox.Literal(string))


def document_iri(key: str) -> str:
    return f"urn:kbpop:document:{key}"


def claim_iri(document: str, key: str) -> str:
    return f"urn:kbpop:claim:{document}-{key}"


def fact_iri(subject: str, predicate: str, object_: str) -> str:
    return f"urn:kbpop:fact:{digest(subject, predicate, object_)}"


def _about(subject: str, graph: object, *properties: str) -> str:
    return "".join([f"<{subject}> {pair} {graph} .\n" for pair in properties if pair])


def _optional(predicate: str, string: str) -> str:
    return string and f"<{predicate}> {text(string)}"


def _decimal(number: float) -> str:
    return f'"{f"{number:.4f}".rstrip("0").rstrip(".")}"^^<{XSD}decimal>'


def _integer(number: int) -> str:
    return f'"{number}"^^<{XSD}integer>'


def document_quads(source: Source) -> str:
    iri = document_iri(source.key)
    return _about(
        iri,
        f"<{iri}>",
        f"{_A} <{KBP}Document>",
        f"<{KBP}path> {text(source.name)}",
        f"<{KBP}digest> {text(source.digest)}",
        _optional(f"{KBP}record", source.record),
        _optional(f"{KBP}title", source.title),
    )


def _passage_iri(source: Source, row: Row) -> str:
    return f"urn:kbpop:passage:{source.key}-{row.start}-{row.end}"


def passage_quads(source: Source, row: Row) -> str:
    iri, graph = _passage_iri(source, row), f"<{document_iri(source.key)}>"
    position = (f"<{OA}start> {_integer(row.start)}", f"<{OA}end> {_integer(row.end)}")
    return (
        _about(
            iri,
            graph,
            f"{_A} <{OA}SpecificResource>",
            f"<{OA}hasSource> {graph}",
            f"<{OA}hasSelector> <{iri}:position>",
            f"<{OA}hasSelector> <{iri}:quote>",
            f"<{KBP}page> {_integer(row.page)}" if row.page else "",
        )
        + _about(f"{iri}:position", graph, f"{_A} <{OA}TextPositionSelector>", *position)
        + _about(f"{iri}:quote", graph, f"{_A} <{OA}TextQuoteSelector>", f"<{OA}exact> {text(row.quote)}")
    )


def claim_quads(source: Source, row: Row, status: str, fact: tuple[str, str, str]) -> str:
    return _about(
        claim_iri(source.key, row.key),
        f"<{document_iri(source.key)}>",
        f"{_A} <{RDF}Statement>",
        f"<{RDF}subject> <{row.subject}>",
        f"<{RDF}predicate> <{row.predicate}>",
        f"<{RDF}object> {written(row.object)}",
        f"<{KBP}confidence> {_decimal(row.confidence)}",
        f'<{KBP}status> "{status}"',
        f"<{PROV}wasDerivedFrom> <{_passage_iri(source, row)}>",
        f"<{PROV}wasGeneratedBy> <urn:kbpop:run:{source.run}>",
        *(_optional(f"{KBP}extractor", name) for name in row.extractors.split("+")),
        f"<{KBP}supports> <{fact_iri(*fact)}>" if status in ASSERTED else "",
        f"<{KBP}verdict> <urn:kbpop:verdict:{row.verdict}>" if row.verdict else "",
    )


def fact_quads(subject: str, predicate: str, object_: str, symmetric: bool) -> str:
    ends = [(subject, object_), (object_, subject)][: 1 + symmetric]
    return "".join(_about(one, EXTRACTED, f"<{predicate}> {written(other)}") for one, other in ends)


def support_quads(fact: tuple[str, str, str], confidence: float) -> str:
    return _about(fact_iri(*fact), SUPPORT, f"<{KBP}combinedConfidence> {_decimal(confidence)}")


def entity_quads(iri: str, label: str, class_iri: str | None) -> str:
    kind = class_iri or "http://www.w3.org/2002/07/owl#Thing"
    return _about(iri, EXTRACTED, f"<{RDFS}label> {text(label)}@en", f"{_A} <{kind}>")


RUN = "key, started, software, model, setup"


def run_quads(key: str, started: str, software: str, model: str, setup: str) -> str:
    return _about(
        f"urn:kbpop:run:{key}",
        RUNS,
        f"{_A} <{PROV}Activity>",
        f'<{PROV}startedAtTime> "{started}"^^<{XSD}dateTime>',
        f"<{KBP}software> {text(software)}",
        f"<{KBP}model> {text(model)}",
        f"<{KBP}setup> {text(setup)}",
    )


def verdict_quads(verdict: Verdict, base: str) -> str:
    entities = (("entity", verdict.entity), ("replacement", verdict.target))
    return _about(
        f"urn:kbpop:verdict:{verdict.id}",
        VERDICTS,
        f"{_A} <{KBP}Verdict>",
        f'<{KBP}decision> "{verdict.decision}"',
        f'<{PROV}generatedAtTime> "{verdict.time}"^^<{XSD}dateTime>',
        _optional(f"{KBP}reviewer", verdict.reviewer),
        _optional(f"{KBP}note", verdict.note),
        f"<{KBP}undoes> <urn:kbpop:verdict:{verdict.undoes}>" if verdict.undoes else "",
        *(f"<{KBP}{name}> <{base if t.minted else ''}{t.term}>" for name, t in entities if t),
    )
