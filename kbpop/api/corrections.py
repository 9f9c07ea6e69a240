"""Claims that a person writes: a missed one, or the right one in place of a wrong one.

Names are given as words of the document, so such a claim has evidence like any other.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from kbpop.inference.times import before
from kbpop.inference.verdicts import Reviewed, place, reference_to
from kbpop.inference.wording import occurrences, says, sentences_around
from kbpop.ingestion.opening import reading
from kbpop.ontology.literals import is_date
from kbpop.plugin import (
    LITERAL_TYPES,
    NUM,
    TIME,
    UNTYPED,
    KbpopError,
    Qualifiers,
    Relation,
    Span,
    Value,
    tidy,
)
from kbpop.store import Snapshot, Store, claims, documents, files, identities
from kbpop.store.journal import QuotedClaim, QuotedEnd, Reference, Verdict
from kbpop.store.records import UNQUALIFIED, canonical, mint, passage_number
from kbpop.store.search import names_relation
from kbpop.store.vocabulary import XSD, digest, is_literal, shorten, value_of

from .arguments import as_date
from .review import Implausible, quoted, record, reviewed_document, type_name

CURATOR = "curator"
"""What stands for the extractor of a person's claim."""
LONGEST_PASSAGE = 5000
_NUMBER = re.compile(r"-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?")
_DATE_TYPES = ("gYear", "gYearMonth", "date")


class Wording(NamedTuple):
    """What a claim is to say. What is left out stays as it is."""

    subject: str = ""
    relation: str = ""
    object: str = ""
    value: str = ""
    """The date or number that the object's words mean."""
    qualifiers: Mapping[str, Any] = {}
    """By name. An empty one is taken away."""
    swap: bool = False
    """Whether the ends change places, before anything else changes."""


def correct(
    store: Store,
    claim_id: str,
    wording: Wording,
    reviewer: str = "",
    note: str = "",
    force: bool = False,
    sampled: bool = False,
) -> Verdict:
    with reading(store) as snapshot:
        rejected, added = correction(snapshot, claim_id, wording, force)
    return record(store, [rejected._replace(sampled=sampled), added], reviewer, note, "correct")[1]


def correction(snapshot: Snapshot, claim_id: str, wording: Wording, force: bool) -> tuple[Verdict, Verdict]:
    """The verdict that rejects the wrong claim, and the one that adds the right one."""
    [old] = quoted(snapshot, [claim_id])
    evidence = claims.get(snapshot.db, claim_id).evidence
    number = documents.find(snapshot.db, old.document).number
    new = _Author(snapshot, number, Span(evidence.start, evidence.end)).write(wording, old, force)
    if new.key == old.key:
        raise KbpopError("the correction changes nothing. Accept the claim if it is right.")
    return Verdict("reject", old), Verdict("add", new, corrects=old.id)


def add(
    store: Store,
    document: str,
    passage: str | Span,
    wording: Wording,
    reviewer: str = "",
    note: str = "",
    force: bool = False,
) -> Verdict:
    """Its evidence is the sentences that hold `passage` or, without one, the first that has both names."""
    if not (wording.subject.strip() and wording.relation and wording.object.strip()):
        raise KbpopError("a claim needs a subject, a relation and an object.")
    with reading(store) as snapshot:
        new = _Author(snapshot, *_find_passage(snapshot, document, passage, wording)).write(
            wording, None, force
        )
    return record(store, [Verdict("add", new)], reviewer, note)[0]


def _find_passage(snapshot: Snapshot, name: str, words: str | Span, wording: Wording) -> tuple[int, Span]:
    if not (numbers := documents.named(snapshot.db, name)):
        raise KbpopError(f"the store has no document named '{name}'.")
    for number in numbers:
        document = documents.load(snapshot.db, number).document
        if isinstance(words, Span):
            if 0 <= words.start < words.end <= len(document.text):
                return number, sentences_around(words, document)
            continue
        for span in occurrences(words.strip() or wording.subject, document.text):
            passage = sentences_around(span, document)
            if words.strip() or any(occurrences(wording.object, document[passage])):
                return number, passage
    if words:
        raise KbpopError(f"{name} does not have that passage.")
    raise KbpopError(
        f"no sentence of {name} has both '{wording.subject}' and '{wording.object}'. Give the passage."
    )


class _Author:
    """Writes a claim about one passage."""

    def __init__(self, snapshot: Snapshot, number: int, passage: Span) -> None:
        self._snapshot = snapshot
        self._ontology = snapshot.knowledge.ontology
        self._number = number
        self._reviewed: Reviewed = reviewed_document(snapshot, number)
        self._record = self._reviewed.record
        self._passage = passage

    def write(self, wording: Wording, old: QuotedClaim | None, force: bool) -> QuotedClaim:
        if not old and self._passage.end - self._passage.start > LONGEST_PASSAGE:
            raise KbpopError(f"the passage has over {LONGEST_PASSAGE:,} characters. Choose fewer sentences.")
        relation = self._relation(wording.relation or (old.relation if old else ""))
        one, other = (old.subject, old.object)[:: -1 if wording.swap else 1] if old else (None, None)
        subject = self._end(wording.subject, one, relation.domain - LITERAL_TYPES)
        object_ = self._end(wording.object, other, relation.range, wording.value.strip())
        self._check(subject, relation, object_, force)
        quote = self._record.document[self._passage]
        claim = QuotedClaim(
            document=self._record.key,
            file=digest(files.key_of(self._snapshot.db, self._number)),
            digest=self._record.digest,
            quote=quote,
            passage=passage_number(quote),
            subject=subject,
            relation=relation.iri,
            object=object_,
            confidence=1.0,
            extractors=CURATOR,
            qualifiers=_qualifiers(old.qualifiers if old else UNQUALIFIED, wording.qualifiers),
        )
        if not (placed := place(claim, self._reviewed)):
            raise KbpopError("a name or the passage starts or ends in the middle of a word.")
        return claim._replace(key=placed.key)

    def _relation(self, name: str) -> Relation:
        relations = self._ontology.relations.values()
        found = [r for r in relations if names_relation(name, r.iri)]
        found = found or [r for r in relations if r.label.casefold() == name.casefold()]
        if len(found) > 1:
            raise KbpopError(f"'{name}' could be {' or '.join(shorten(r.iri) for r in found)}.")
        if not found:
            raise KbpopError(f"the store has no relation named '{name}'. `kbpop status` lists them.")
        return found[0]

    def _end(self, words: str, old: QuotedEnd | None, types: frozenset[str], value: str = "") -> QuotedEnd:
        """The end that these words name. `types` are those that the relation allows there."""
        words = words.strip()
        end = old if old and tidy(words) in ("", tidy(old.name)) else self._named(words, old, types)
        wants_value = bool(types) and types <= LITERAL_TYPES
        if value or (wants_value and end.entity.type not in types):
            like = end.entity if is_literal(end.entity.term) or not old else old.entity
            return QuotedEnd(_value(value or end.name, end.name, types, like), end.name, "")
        return end

    def _named(self, words: str, old: QuotedEnd | None, types: frozenset[str]) -> QuotedEnd:
        text, entities, passage = self._record.document.text, self._reviewed.entities, self._passage

        def distance(span: Span) -> tuple[bool, bool, int]:
            return not span.overlaps(passage), span.start > passage.start, abs(span.start - passage.start)

        if not (span := min(occurrences(words, text), key=distance, default=None)):
            raise KbpopError(f"the document does not have the words '{words}'. Copy them as they stand.")
        name, mentions = text[span.start : span.end], self._record.mentions
        for mention in mentions:
            if Span(mention.start, mention.end) == span:
                names = [
                    Span(m.start, m.end) for m in mentions if (m.entity, m.kind) == (mention.entity, "name")
                ]
                full = span if mention.kind == "name" else min(names, key=distance, default=span)
                inside = name if span.overlaps(passage) else ""
                return QuotedEnd(reference_to(entities[mention.entity]), text[full.start : full.end], inside)
        for entity in entities:
            if says(entity.label, name):
                return QuotedEnd(reference_to(entity), name, "")
        kind = (
            old.entity.type
            if old and old.entity.type in types
            else min(types)
            if len(types) == 1
            else UNTYPED
        )
        known = [e for e in self._snapshot.knowledge.named(name) if self._ontology.compatible(e.type, kind)]
        if len(known) == 1:
            return QuotedEnd(Reference(known[0].iri, tidy(name), known[0].type, False), name, "")
        return QuotedEnd(reference_to(mint(name, UNTYPED if kind in LITERAL_TYPES else kind)), name, "")

    def _check(self, subject: QuotedEnd, relation: Relation, object_: QuotedEnd, force: bool) -> None:
        if is_literal(subject.entity.term):
            raise KbpopError(f"'{subject.name}' is a value, so it cannot be a subject.")
        if is_literal(object_.entity.term) and not relation.range & LITERAL_TYPES:
            raise KbpopError(f"'{object_.name}' is a value, but '{relation.label}' wants an entity.")
        if subject.entity.term == object_.entity.term:
            raise KbpopError(f"'{subject.name}' and '{object_.name}' are one entity.")
        one, other = self._type(subject.entity), self._type(object_.entity)
        if not (force or self._ontology.allows(one, relation.iri, other)):
            ends = [
                f"{e.name} is {type_name(kind)}" for e, kind in ((subject, one), (object_, other)) if kind
            ]
            raise Implausible(f"{' and '.join(ends)}, which does not suit '{relation.label}'.")

    def _type(self, entity: Reference) -> str:
        """A corrected link may have changed it."""
        known = identities.in_document(self._snapshot.db, self._number)
        found = (
            known[n] for n, e in enumerate(self._reviewed.entities) if e.term == entity.term and n in known
        )
        return next((identity.type for identity in found if identity.renamed), entity.type)


def _value(typed: str, name: str, types: frozenset[str], like: Reference) -> Reference:
    """A date or a number. A number keeps the unit of the one that it is `like`."""
    kinds = types & LITERAL_TYPES
    if not kinds:
        raise KbpopError(f"the relation wants an entity, and not a value such as '{typed}'.")
    if kinds == {TIME} or (TIME in kinds and like.type == TIME):
        date = as_date(typed)
        value, kind = Value(date, XSD + _DATE_TYPES[date.count("-", 1)]), TIME
    elif _NUMBER.fullmatch(typed):
        old = value_of(like.term) if is_literal(like.term) else None
        unit = old.datatype if old and not is_date(old) and not old.datatype.startswith(XSD) else ""
        value = Value(typed.replace(",", ""), unit or XSD + ("decimal" if "." in typed else "integer"))
        kind = NUM
    else:
        raise KbpopError(f"'{typed}' is no number. Give its value in digits, as in 1250 or 12.5.")
    return Reference(canonical(value), tidy(name), kind, False)


def _qualifiers(old: Qualifiers, changes: Mapping[str, object]) -> Qualifiers:
    read: dict[str, Any] = {"start": as_date, "end": as_date, "at": as_date, "ended": bool}
    read["role"] = lambda role: tidy(str(role or "")).strip()
    if unknown := changes.keys() - read.keys():
        raise KbpopError(f"'{min(unknown)}' is no qualifier. They are {', '.join(read)}.")
    new = replace(old, **{name: read[name](value) for name, value in changes.items()})
    if before(new.end, new.start):
        raise KbpopError(f"it cannot end in {new.end}, before it starts in {new.start}.")
    return replace(new, ended=True) if new.end and new.end != old.end else new
