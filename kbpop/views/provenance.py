"""The store's records as N-Quads, in the vocabulary of ontologies/provenance.ttl.

Users' text only ever enters through `text`, which has Oxigraph escape it.
"""

from collections.abc import Iterable, Iterator
from itertools import product

import pyoxigraph as ox

from kbpop.plugin import Qualifiers
from kbpop.store.catalogue import ASSERTED
from kbpop.store.claims import Evidence, StoredClaim
from kbpop.store.documents import DocumentEntry, Run
from kbpop.store.facts import Fact
from kbpop.store.journal import Verdict
from kbpop.store.records import given
from kbpop.store.vocabulary import (
    ALIASES,
    EXTRACTED,
    KBP,
    LABELS,
    OA,
    PREFIXES,
    PROV,
    RDF,
    RDFS,
    RUNS,
    SUPPORT,
    VERDICTS,
    XSD,
    digest,
    written,
)

SAME_AS = f"{PREFIXES['owl']}sameAs"
LABEL = f"{RDFS}label"
ALT_LABEL = f"{PREFIXES['skos']}altLabel"

_A = f"<{RDF}type>"
_DATE_TYPES = ("gYear", "gYearMonth", "date")


def text(string: str) -> str:
    return str(ox.Literal(string))


def document_iri(key: str) -> str:
    return f"urn:kbpop:document:{key}"


def claim_iri(claim: StoredClaim) -> str:
    return f"urn:kbpop:claim:{claim.id}"


def document_quads(document: DocumentEntry) -> str:
    iri = document_iri(document.id)
    return _about(
        iri,
        f"<{iri}>",
        f"{_A} <{KBP}Document>",
        f"<{KBP}path> {text(document.name)}",
        f"<{KBP}digest> {text(document.digest)}",
        _optional(f"{KBP}record", document.record),
        _optional(f"{KBP}title", document.title),
        _optional(f"{KBP}author", document.author),
        document.date and f"<{KBP}date> {date_literal(document.date)}",
    )


def evidence_quads(document: DocumentEntry, claims: Iterable[StoredClaim]) -> Iterator[str]:
    """Some of a document's claims, and their passages."""
    passages = set()
    for claim in claims:
        passage = f"urn:kbpop:passage:{document.id}-{claim.evidence.start}-{claim.evidence.end}"
        yield _claim_quads(document, claim, passage)
        if passage not in passages:
            passages.add(passage)
            yield _passage_quads(document, claim.evidence, passage)


def fact_quads(fact: Fact) -> str:
    """Nothing unless it is new."""
    directions = fact.directions if fact.status == "new" else ()
    return "".join(
        _about(one, EXTRACTED, f"<{fact.predicate}> {written(other)}") for one, other in directions
    )


def support_quads(fact: Fact) -> str:
    """Its confidence and its periods. Nothing unless it is asserted."""
    if fact.status not in ASSERTED:
        return ""
    iri = f"urn:kbpop:fact:{digest(*fact.triple)}"
    quads = _about(iri, SUPPORT, f"<{KBP}combinedConfidence> {_decimal(fact.confidence)}")
    for n, (period, (subject, object_)) in enumerate(product(fact.periods, fact.directions), 1):
        quads += _about(iri, SUPPORT, f"<{KBP}period> <{iri}:{n}>") + _about(
            f"{iri}:{n}",
            SUPPORT,
            f"{_A} <{KBP}Period>",
            f"<{KBP}subject> <{subject}>",
            f"<{KBP}predicate> <{fact.predicate}>",
            f"<{KBP}object> {written(object_)}",
            *_qualifiers(period),
        )
    return quads


def label_quads(iri: str, label: str, others: Iterable[str]) -> str:
    alternatives = (f"<{ALT_LABEL}> {text(other)}@en" for other in others)
    return _about(iri, LABELS, label and f"<{LABEL}> {text(label)}@en", *alternatives)


def entity_quads(iri: str, label: str, class_iri: str | None) -> str:
    kind = class_iri or f"{PREFIXES['owl']}Thing"
    return _about(iri, EXTRACTED, f"<{RDFS}label> {text(label)}@en", f"{_A} <{kind}>")


def alias_quads(iri: str, target: str) -> str:
    return _about(iri, ALIASES, f"<{SAME_AS}> <{target}>")


def run_quads(run: Run) -> str:
    return _about(
        f"urn:kbpop:run:{run.key}",
        RUNS,
        f"{_A} <{PROV}Activity>",
        f'<{PROV}startedAtTime> "{run.started}"^^<{XSD}dateTime>',
        f"<{KBP}software> {text(run.software)}",
        f"<{KBP}model> {text(run.model)}",
        f"<{KBP}setup> {text(run.setup)}",
    )


def verdict_quads(verdict: Verdict, base: str) -> str:
    target = "distinctFrom" if verdict.decision == "split" else "replacement"
    entities = (("entity", verdict.entity), (target, verdict.target))
    return _about(
        f"urn:kbpop:verdict:{verdict.id}",
        VERDICTS,
        f"{_A} <{KBP}Verdict>",
        f'<{KBP}decision> "{verdict.decision}"',
        f'<{PROV}generatedAtTime> "{verdict.time}"^^<{XSD}dateTime>',
        _optional(f"{KBP}reviewer", verdict.reviewer),
        _optional(f"{KBP}note", verdict.note),
        f"<{KBP}undoes> <urn:kbpop:verdict:{verdict.undoes}>" if verdict.undoes else "",
        *(f"<{KBP}{name}> <{base if e.minted else ''}{e.term}>" for name, e in entities if e),
        verdict.corrects and f"<{KBP}corrects> <urn:kbpop:claim:{verdict.corrects}>",
        f"<{KBP}givenWith> <urn:kbpop:verdict:{verdict.first}>" if verdict.position else "",
    )


def overruled_iri(verdict: int) -> str:
    return f"urn:kbpop:verdict:{verdict}:triple"


def overruled_quads(verdict: Verdict) -> str:
    """The KB's triple that a verdict in force overrules. Nothing for other verdicts."""
    if not verdict.triple:
        return ""
    subject, predicate, object_ = verdict.triple
    return _about(
        overruled_iri(verdict.id),
        VERDICTS,
        f"{_A} <{KBP}OverruledTriple>",
        f"<{RDF}subject> <{subject}>",
        f"<{RDF}predicate> <{predicate}>",
        f"<{RDF}object> {written(object_)}",
        f'<{KBP}status> "overruled"',
        f"<{KBP}verdict> <urn:kbpop:verdict:{verdict.id}>",
    )


def _claim_quads(document: DocumentEntry, claim: StoredClaim, passage: str) -> str:
    end = claim.object
    object_ = f"<{end.iri}>" if end.iri else f"{text(end.value or '')}^^<{end.datatype}>"
    return _about(
        claim_iri(claim),
        f"<{document_iri(document.id)}>",
        f"{_A} <{RDF}Statement>",
        f"<{RDF}subject> <{claim.subject.iri}>",
        f"<{RDF}predicate> <{claim.predicate}>",
        f"<{RDF}object> {object_}",
        f"<{KBP}confidence> {_decimal(claim.confidence)}",
        f'<{KBP}status> "{claim.status}"',
        f"<{PROV}wasDerivedFrom> <{passage}>",
        f"<{PROV}wasGeneratedBy> <urn:kbpop:run:{document.run}>",
        *(_optional(f"{KBP}extractor", name) for name in claim.extractor.split("+")),
        *_qualifiers(claim.qualifiers),
        f"<{KBP}supports> <urn:kbpop:fact:{claim.fact}>" if claim.status in ASSERTED else "",
        f"<{KBP}verdict> <urn:kbpop:verdict:{claim.verdict}>" if claim.verdict else "",
    )


def _passage_quads(document: DocumentEntry, evidence: Evidence, iri: str) -> str:
    graph = f"<{document_iri(document.id)}>"
    position = (f"<{OA}start> {_integer(evidence.start)}", f"<{OA}end> {_integer(evidence.end)}")
    return (
        _about(
            iri,
            graph,
            f"{_A} <{OA}SpecificResource>",
            f"<{OA}hasSource> {graph}",
            f"<{OA}hasSelector> <{iri}:position>",
            f"<{OA}hasSelector> <{iri}:quote>",
            f"<{KBP}page> {_integer(evidence.page)}" if evidence.page else "",
        )
        + _about(f"{iri}:position", graph, f"{_A} <{OA}TextPositionSelector>", *position)
        + _about(f"{iri}:quote", graph, f"{_A} <{OA}TextQuoteSelector>", f"<{OA}exact> {text(evidence.text)}")
    )


def _about(subject: str, graph: object, *properties: str) -> str:
    start, end = f"<{subject}> ", f" {graph} .\n"
    return start + (end + start).join(filter(None, properties)) + end


def _optional(predicate: str, string: str) -> str:
    return string and f"<{predicate}> {text(string)}"


def _qualifiers(qualifiers: Qualifiers) -> Iterator[str]:
    return (f"<{KBP}{name}> {_qualifier(name, value)}" for name, value in given(qualifiers).items())


def _qualifier(name: str, value: str | bool) -> str:
    if isinstance(value, bool):
        return f'"true"^^<{XSD}boolean>'
    return text(value) if name == "role" else date_literal(value)


def date_literal(lexical: str) -> str:
    return f"{text(lexical)}^^<{XSD}{_DATE_TYPES[min(lexical.count('-', 1), 2)]}>"


def _decimal(number: float) -> str:
    return f'"{f"{number:.4f}".rstrip("0").rstrip(".")}"^^<{XSD}decimal>'


def _integer(number: int) -> str:
    return f'"{number}"^^<{XSD}integer>'
