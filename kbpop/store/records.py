"""What the store keeps of a document. Workers make these records, so the writer only appends them."""

import re
from functools import lru_cache
from typing import NamedTuple

import pyoxigraph as ox

from kbpop.plugin import (
    Analysis,
    Block,
    Document,
    Entity,
    PluginError,
    Qualifiers,
    Span,
    Value,
    name_key,
    tidy,
)

from .vocabulary import EXTRACTED, XSD, digest, is_literal

UNQUALIFIED = Qualifiers()

_SIGNS = str.maketrans({"+": " plus ", "#": " sharp "})
_CANONICAL = re.compile(
    rf'"[1-9][0-9]*"\^\^<{XSD}integer>|"[1-9][0-9]{{3}}(-[0-9]{{2}})*"\^\^<{XSD}(gYear|gYearMonth|date)>'
)
"""The commonest literals, which Oxigraph leaves as they are."""


class EntityRecord(NamedTuple):
    """An entity or a value, as one document has it. Which thing it is, the resolver's map says."""

    term: str
    """A KB entity's IRI, a literal, or if `minted`, a name such as per/mara_voss."""
    label: str
    type: str
    minted: bool
    page: str = ""
    """The title of the wiki page that its names link to, if they agree."""

    @property
    def is_value(self) -> bool:
        return is_literal(self.term)

    @property
    def is_local(self) -> bool:
        """Whether its name identifies it in its own document only."""
        return self.minted and "-" in self.term


class MentionRecord(NamedTuple):
    start: int
    end: int
    entity: int
    kind: str


class End(NamedTuple):
    """A claim's subject or object."""

    entity: int
    """A position among the document's entities."""
    start: int
    end: int
    """The span of its name."""
    mention_start: int
    mention_end: int
    """The span of what stands for it in the passage: that name, a pronoun or a description."""


class ClaimRecord(NamedTuple):
    key: str
    """Tells it from the document's other claims, and outlasts edits elsewhere in the document."""
    subject: End
    relation: str
    object: End
    qualifiers: Qualifiers
    start: int
    end: int
    """The span of its evidence."""
    passage: int
    """The evidence's `passage_number`."""
    confidence: float
    extractors: str


class DocumentRecord(NamedTuple):
    key: str
    digest: str
    document: Document
    """Without its links, which the entities have taken over."""
    entities: list[EntityRecord]
    mentions: list[MentionRecord]
    """In order."""
    claims: list[ClaimRecord]


def document_key(file_key: str, record: str) -> str:
    return digest(file_key, record)


def packed(block: Span) -> tuple[int | str, ...]:
    return (block.start, block.end, block.kind) if isinstance(block, Block) else (block.start, block.end)


def document_digest(document: Document) -> str:
    blocks = list(map(packed, document.blocks))
    links = [(link.start, link.end, link.target) for link in document.links]
    origin = (document.date, document.author) if document.date or document.author else ()
    return digest(document.text, document.title, blocks, links, document.pages, *origin, size=16)


@lru_cache(64)
def passage_number(quote: str) -> int:
    """The same for copies of a passage, whatever their case, punctuation and line breaks."""
    return int(digest(name_key(quote), size=7), 16)


def given(qualifiers: Qualifiers) -> dict[str, str | bool]:
    """The qualifiers that have a value, by name."""
    if qualifiers == UNQUALIFIED:
        return {}
    return {name: value for name in Qualifiers.__match_args__ if (value := getattr(qualifiers, name))}


def keyed(claim: ClaimRecord, entities: list[EntityRecord]) -> ClaimRecord:
    """The claim with the key that its ends, relation, passage and qualifiers give it."""
    subject, object_ = (entities[end.entity].term for end in (claim.subject, claim.object))
    qualifiers = given(claim.qualifiers).items()
    return claim._replace(key=digest(subject, claim.relation, object_, claim.passage, *qualifiers, size=7))


def distinct(claims: list[ClaimRecord]) -> list[ClaimRecord]:
    """Of the claims with one key, the most confident."""
    best = {claim.key: claim for claim in sorted(claims, key=lambda claim: claim.confidence)}
    return [claim for claim in claims if best[claim.key] is claim]


def record_of(analysis: Analysis, key: str) -> DocumentRecord:
    document = analysis.document
    pages = {link.start: link for link in document.links}
    entities = []
    for entity in analysis.entities:
        links = (pages.get(m.start) for m in entity.mentions if m.kind == "name") if pages else ()
        ends = {mention.end for mention in entity.mentions} if pages else ()
        targets = {link.target for link in links if link and link.end in ends}
        entities.append(_entity(entity, key)._replace(page=targets.pop() if len(targets) == 1 else ""))
    claims = []
    for claim in analysis.claims:
        subject, object_ = (
            End(analysis.entity_number[m], int(name.start), int(name.end), int(m.start), int(m.end))
            for m in (claim.subject, claim.object)
            for name in [analysis.name_for(m)]
        )
        if entities[subject.entity].term != entities[object_.entity].term:
            span = analysis.evidence(claim)
            record = ClaimRecord(
                key="",
                subject=subject,
                relation=claim.relation,
                object=object_,
                qualifiers=claim.qualifiers,
                start=span.start,
                end=span.end,
                passage=passage_number(document[span]),
                confidence=round(float(claim.confidence), 4),
                extractors="+".join(claim.extractors),
            )
            claims.append(keyed(record, entities))
    mentions = [MentionRecord(int(m.start), int(m.end), n, m.kind) for m, n in analysis.entity_number.items()]
    return DocumentRecord(key, "", document, entities, sorted(mentions), distinct(claims))


@lru_cache(10_000)
def mint(label: str, type: str, document: str = "") -> EntityRecord:
    """A new entity. With a document's key, it is that document's alone."""
    name = name_key(label.translate(_SIGNS)).replace(" ", "_") or digest(label)
    kind = name_key(type.replace("#", "/").rpartition("/")[2]).replace(" ", "_") or "thing"
    return EntityRecord(
        f"{kind}/{name}-{document}" if document else f"{kind}/{name}", tidy(label), type, True
    )


def _entity(entity: Entity, key: str) -> EntityRecord:
    try:
        if entity.value:
            return EntityRecord(canonical(entity.value), tidy(entity.label), entity.type, False)
        if entity.iri:
            return EntityRecord(ox.NamedNode(entity.iri).value, tidy(entity.label), entity.type, False)
    except ValueError as error:
        raise PluginError(f"'{entity.label}' was given an invalid IRI: {error}") from error
    return mint(entity.label, entity.type, key if entity.local else "")


@lru_cache(10_000)
def canonical(value: Value) -> str:
    """The literal as Oxigraph gives it back, so that two spellings of a number are one fact."""
    literal = ox.Literal(value.lexical, datatype=ox.NamedNode(value.datatype))
    if _CANONICAL.fullmatch(written := str(literal)):
        return written
    scratch = ox.Store()
    scratch.add(ox.Quad(EXTRACTED, EXTRACTED, literal))
    return str(next(iter(scratch)).object)
