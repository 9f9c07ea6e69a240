"""What the store keeps of an analysis. Workers prepare it, so that the writer has little left to do."""

import json
import re
from functools import lru_cache
from typing import NamedTuple, Self

import pyoxigraph as ox

from kbpop.plugin import Analysis, Document, Entity, PluginError, Value, name_key, tidy

from .vocabulary import EXTRACTED, XSD, digest

_SIGNS = str.maketrans({"+": " plus ", "#": " sharp "})
_CANONICAL = re.compile(
    rf'"[1-9][0-9]*"\^\^<{XSD}integer>|"[1-9][0-9]{{3}}(-[0-9]{{2}})*"\^\^<{XSD}(gYear|gYearMonth|date)>'
)
"""The commonest literals, which Oxigraph leaves as they are."""


class Thing(NamedTuple):
    """An entity or a value, as one document has it."""

    term: str
    """For a minted entity, the part of its IRI that follows the store's base."""
    label: str
    type: str
    minted: bool


class Argument(NamedTuple):
    thing: int
    start: int
    end: int
    """The span of its name."""
    mention_start: int
    mention_end: int
    """The span of what stands for it in the passage: that name, a pronoun or a description."""


class Reading(NamedTuple):
    """A claim as it was extracted."""

    subject: Argument
    predicate: str
    object: Argument
    start: int
    end: int
    passage: int
    confidence: float
    extractors: str


class Findings(NamedTuple):
    things: list[Thing]
    mentions: list[tuple[int, int, int, str]]
    """Start, end, thing and kind, in order."""
    readings: list[Reading]
    blocks: list[tuple[int, int]]
    pages: list[int]

    def dumps(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> Self:
        things, mentions, readings, blocks, pages = json.loads(text)
        readings = [Reading(Argument(*s), p, Argument(*o), *rest) for s, p, o, *rest in readings]
        return cls([Thing(*thing) for thing in things], mentions, readings, blocks, pages)


def document_key(path: bytes, record: str) -> str:
    return digest(path.hex(), record)


def document_digest(document: Document) -> str:
    blocks = [(block.start, block.end) for block in document.blocks]
    links = [(link.start, link.end, link.target) for link in document.links]
    return digest(document.text, document.title, blocks, links, document.pages, size=16)


@lru_cache(64)
def passage_number(quote: str) -> int:
    """The same for copies of a passage, whatever their case, punctuation and line breaks."""
    return int(digest(name_key(quote), size=7), 16)


def findings_of(analysis: Analysis, key: str) -> Findings:
    document = analysis.document
    things = [_thing(entity, key) for entity in analysis.entities]
    readings = []
    for claim in analysis.claims:
        subject, object_ = (
            Argument(analysis.entity_number[m], name.start, name.end, m.start, m.end)
            for m in (claim.subject, claim.object)
            for name in [analysis.name_for(m)]
        )
        if things[subject.thing].term != things[object_.thing].term:
            span = analysis.evidence(claim)
            passage = (span.start, span.end, passage_number(document[span]))
            confidence, extractors = round(float(claim.confidence), 4), "+".join(claim.extractors)
            readings.append(Reading(subject, claim.relation, object_, *passage, confidence, extractors))
    mentions = sorted((int(m.start), int(m.end), n, m.kind) for m, n in analysis.entity_number.items())
    blocks = [(block.start, block.end) for block in document.blocks]
    return Findings(things, list(mentions), readings, blocks, list(document.pages))


@lru_cache(10_000)
def mint(label: str, type: str, document: str = "") -> Thing:
    """A new entity. With a document's key, it is that document's alone."""
    name = name_key(label.translate(_SIGNS)).replace(" ", "_") or digest(label)
    kind = name_key(type.replace("#", "/").rpartition("/")[2]).replace(" ", "_") or "thing"
    return Thing(f"{kind}/{name}-{document}" if document else f"{kind}/{name}", tidy(label), type, True)


def _thing(entity: Entity, key: str) -> Thing:
    try:
        if entity.value:
            return Thing(_canonical(entity.value), tidy(entity.label), entity.type, False)
        if entity.iri:
            return Thing(ox.NamedNode(entity.iri).value, tidy(entity.label), entity.type, False)
    except ValueError as error:
        raise PluginError(f"'{entity.label}' was given an invalid IRI: {error}") from error
    return mint(entity.label, entity.type, key if entity.local else "")


@lru_cache(10_000)
def _canonical(value: Value) -> str:
    """The literal as Oxigraph gives it back, so that two spellings of a number are one fact."""
    literal = ox.Literal(value.lexical, datatype=ox.NamedNode(value.datatype))
    if _CANONICAL.fullmatch(written := str(literal)):
        return written
    scratch = ox.Store()
    scratch.add(ox.Quad(EXTRACTED, EXTRACTED, literal))
    return str(next(iter(scratch)).object)
