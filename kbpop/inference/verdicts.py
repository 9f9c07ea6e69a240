"""What the verdicts in force say about one document.

A verdict on a claim holds wherever that claim is read from the same passage. In its own document it also
follows the claim through edits. After one that may have changed the meaning, an acceptance lapses and a
rejection stays, and either way the claim is marked as changed. A claim that a person has added is
put into its own document, for as long as that has its passage.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kbpop.plugin import Span, name_key
from kbpop.store import documents, facts
from kbpop.store.catalogue import Catalogue
from kbpop.store.facts import Triple
from kbpop.store.journal import QuotedClaim, QuotedEnd, Reference, Verdict, in_force, overruled
from kbpop.store.records import ClaimRecord, DocumentRecord, End, EntityRecord, keyed
from kbpop.store.vocabulary import digest

from .wording import is_whole, means_the_same, occurrences, says, wording

Anchor = tuple[int, int]
"""A verdict's number, then 0 for its entity or 1 for its target."""


class Judgment(NamedTuple):
    decision: str = ""
    verdict: int | None = None
    changed: bool = False


UNJUDGED = Judgment()


@dataclass
class Reviewed:
    """A document's records, with what the verdicts make of them."""

    record: DocumentRecord
    """As it was extracted."""
    entities: list[EntityRecord]
    claims: list[ClaimRecord]
    """Both are the record's, then any that verdicts add."""
    judgments: dict[str, Judgment] = field(default_factory=dict)
    """By the claim's key."""
    links: dict[int, int] = field(default_factory=dict)
    """The number of the verdict that says which entity this is, by the entity's position."""
    anchors: dict[int, list[Anchor]] = field(default_factory=dict)
    """The verdicts that name this entity, by its position."""


class Verdicts:
    def __init__(self, db: Catalogue, verdicts: Sequence[Verdict], symmetric: Collection[str]) -> None:
        self._db = db
        self._symmetric = symmetric
        self.standing = in_force(verdicts)
        self.overruled = overruled(verdicts)
        self._rejected_facts = {verdict.fact: verdict.id for verdict in self.standing if verdict.fact}
        self._about: dict[str | int, list[Verdict]] = defaultdict(list)
        self._anchors: dict[str, list[tuple[str, Anchor]]] = defaultdict(list)
        for verdict in self.standing:
            if claim := verdict.claim:
                for mark in (claim.document, claim.digest, claim.passage):
                    self._about[mark].append(verdict)
            for side, reference in enumerate((verdict.entity, verdict.target)):
                for document, label in reference.anchors if reference else ():
                    self._anchors[document].append((name_key(label), (verdict.id, side)))

    def reach(self, verdict: Verdict) -> set[int]:
        """The documents that a verdict may say something about."""
        keys = [key for end in (verdict.entity, verdict.target) if end for key, _ in end.anchors]
        found: list[int | None] = []
        if claim := verdict.claim:
            keys.append(claim.document)
            found += documents.with_digest(self._db, claim.digest) + documents.with_passage(
                self._db, claim.passage
            )
        found += [documents.number_of(self._db, key) for key in keys]
        reached = {number for number in found if number}
        if verdict.fact:
            stated = {fact for number in reached for fact in facts.in_document(self._db, number)}
            numbers = [fact.id for fact in stated if digest(*fact.triple) == verdict.fact]
            reached |= facts.documents_with(self._db, numbers, verdict.id)
        return reached

    def on_fact(self, triple: Triple) -> Judgment | None:
        """What holds of a fact's claims that nobody has judged by themselves."""
        verdict = self._rejected_facts and self._rejected_facts.get(digest(*triple))
        return Judgment("reject", verdict) if verdict else None

    def heirs(self, key: str) -> set[int]:
        """The copies of a document, which take over its verdicts for as long as it is gone."""
        digests = {verdict.claim.digest for verdict in self._about.get(key, ()) if verdict.claim}
        return {number for digest in digests for number in documents.with_digest(self._db, digest)}

    def apply(self, record: DocumentRecord) -> Reviewed:
        reviewed = Reviewed(record, list(record.entities), list(record.claims))
        marks: set[str | int] = {record.key, record.digest, *(claim.passage for claim in record.claims)}
        about = {verdict.id: verdict for mark in marks for verdict in self._about.get(mark, ())}
        verdicts = [(verdict, verdict.claim) for _, verdict in sorted(about.items()) if verdict.claim]
        changed: dict[str, Judgment] = {}
        for verdict, quoted in verdicts:
            if verdict.decision in ("accept", "reject"):
                changed |= self._judge(verdict, quoted, reviewed)
            elif verdict.decision == "add":
                added = self._is_own(quoted, record) and place(quoted, reviewed)
                reviewed.judgments |= {added.key: Judgment("accept", verdict.id)} if added else {}
        reviewed.judgments = changed | reviewed.judgments
        for verdict, quoted in verdicts:
            if verdict.decision == "link" and verdict.entity and self._is_own(quoted, record):
                for n, entity in enumerate(reviewed.entities):
                    if entity.term == verdict.entity.term or says(verdict.entity.label, entity.label):
                        reviewed.links[n] = verdict.id
        for name, anchor in self._anchors.get(record.key, ()):
            for n, entity in enumerate(reviewed.entities):
                if name_key(entity.label) == name and n not in reviewed.links:
                    reviewed.anchors.setdefault(n, []).append(anchor)
        return reviewed

    def _is_own(self, quoted: QuotedClaim, record: DocumentRecord) -> bool:
        """Whether this is the document that was judged, perhaps at another place."""
        return quoted.document == record.key or (
            quoted.digest == record.digest and not documents.number_of(self._db, quoted.document)
        )

    def _judge(self, verdict: Verdict, quoted: QuotedClaim, reviewed: Reviewed) -> dict[str, Judgment]:
        """Judge the claims that the person saw. If there is none, return what holds of its successors."""
        record, accepted = reviewed.record, verdict.decision == "accept"
        own = self._is_own(quoted, record)
        alike = [c for c in reviewed.claims if self._has_triple(quoted, c, reviewed, accepted, own)]
        seen = [
            claim
            for claim in alike
            if claim.qualifiers == quoted.qualifiers
            and (
                claim.passage == quoted.passage or (own and accepted and wording(claim) not in quoted.others)
            )
            and (not accepted or means_the_same(quoted.quote, record.document.text[claim.start : claim.end]))
        ]
        if not seen and own and accepted and (revived := place(quoted, reviewed)):
            seen = [revived]
        reviewed.judgments |= {claim.key: Judgment(verdict.decision, verdict.id) for claim in seen}
        if seen or not own:
            return {}
        kept = list(_passages(quoted, record))
        successors = [
            claim
            for claim in alike
            if wording(claim) not in quoted.others
            and (not kept or any(span.overlaps(Span(claim.start, claim.end)) for span in kept))
        ]
        if not accepted:
            return {claim.key: Judgment("reject", verdict.id, True) for claim in successors}
        if not alike:  # the passage may now speak of someone else
            successors = [
                c for c in record.claims if (c.relation, c.passage) == (quoted.relation, quoted.passage)
            ]
        return {claim.key: Judgment(changed=True) for claim in successors}

    def _has_triple(
        self, quoted: QuotedClaim, claim: ClaimRecord, reviewed: Reviewed, accepted: bool, own: bool
    ) -> bool:
        def is_meant(judged: QuotedEnd, end: End) -> bool:
            entity = reviewed.entities[end.entity]
            if _is_entity(judged.entity, entity):
                return True
            same_name = says(judged.name, reviewed.record.document.text[end.start : end.end])
            if accepted:  # it does not pass to another KB entity, or namesake, that the person never saw
                return same_name and judged.entity.minted and quoted.digest == reviewed.record.digest
            return (same_name and own) or says(judged.entity.label, entity.label)

        orders = [(claim.subject, claim.object), (claim.object, claim.subject)]
        return claim.relation == quoted.relation and any(
            is_meant(quoted.subject, one) and is_meant(quoted.object, other)
            for one, other in orders[: 1 + (claim.relation in self._symmetric)]
        )


def quote(reviewed: Reviewed, key: str, file: str) -> QuotedClaim:
    """The claim with a key, as a verdict keeps it."""
    record, text = reviewed.record, reviewed.record.document.text
    claim = next(claim for claim in reviewed.claims if claim.key == key)

    def quoted(end: End) -> QuotedEnd:
        reference = reference_to(reviewed.entities[end.entity])
        return QuotedEnd(reference, text[end.start : end.end], text[end.mention_start : end.mention_end])

    def triple(claim: ClaimRecord) -> tuple[str, set[str]]:
        return claim.relation, {reviewed.entities[end.entity].term for end in (claim.subject, claim.object)}

    return QuotedClaim(
        document=record.key,
        file=file,
        digest=record.digest,
        quote=text[claim.start : claim.end],
        passage=claim.passage,
        subject=quoted(claim.subject),
        relation=claim.relation,
        object=quoted(claim.object),
        confidence=claim.confidence,
        extractors=claim.extractors,
        qualifiers=claim.qualifiers,
        others=tuple(wording(c) for c in reviewed.claims if c is not claim and triple(c) == triple(claim)),
        key=key,
    )


def reference_to(entity: EntityRecord) -> Reference:
    return Reference(entity.term, entity.label, entity.type, entity.minted)


def _is_entity(judged: Reference, found: EntityRecord) -> bool:
    if judged.minted:
        return judged.term == found.term or says(judged.label, found.label)
    return judged.term == found.term or (
        found.is_value and judged.term[0] != '"' and says(judged.term, found.term)
    )


def _passages(quoted: QuotedClaim, record: DocumentRecord) -> Iterator[Span]:
    """Where the quote still stands by itself."""
    unchanged = quoted.digest == record.digest
    found = list(occurrences(quoted.quote, record.document.text))
    whole = [span for span in found if is_whole(span, record.document)]
    return iter(whole or (found if unchanged else []))


def place(quoted: QuotedClaim, reviewed: Reviewed) -> ClaimRecord | None:
    """Add a person's claim, or a confirmed one that the model no longer finds, if the text still has it."""
    text = reviewed.record.document.text

    def names(claim: ClaimRecord) -> list[str]:
        return [name_key(text[end.start : end.end]) for end in (claim.subject, claim.object)]

    for passage in _passages(quoted, reviewed.record):
        entities = list(reviewed.entities)
        subject, object_ = (
            _locate(end, passage, quoted, reviewed.record, entities)
            for end in (quoted.subject, quoted.object)
        )
        if subject and object_:
            claim = ClaimRecord(
                key="",
                subject=subject,
                relation=quoted.relation,
                object=object_,
                qualifiers=quoted.qualifiers,
                start=passage.start,
                end=passage.end,
                passage=quoted.passage,
                confidence=quoted.confidence,
                extractors=quoted.extractors,
            )
            claim = keyed(claim, entities)
            if any(other.key == claim.key and names(other) != names(claim) for other in reviewed.claims):
                claim = claim._replace(key=digest(claim.key, names(claim), size=7))
            if all(other.key != claim.key for other in reviewed.claims):
                reviewed.entities = entities
                reviewed.claims.append(claim)
            return claim
    return None


def _locate(
    judged: QuotedEnd,
    passage: Span,
    quoted: QuotedClaim,
    record: DocumentRecord,
    entities: list[EntityRecord],
) -> End | None:
    """Find a judged subject or object in a passage. One that the document lacks joins `entities`."""
    text = record.document.text
    names = sorted(
        occurrences(judged.name, text),
        key=lambda name: (
            not name.overlaps(passage),
            name.start > passage.start,
            abs(name.start - passage.start),
        ),
    )
    if not names:
        return None
    name = names[0]
    for mention in record.mentions:
        if (
            passage.start <= mention.start < passage.end
            and _is_entity(judged.entity, entities[mention.entity])
            and (not judged.mention or says(judged.mention, text[mention.start : mention.end]))
        ):
            return End(mention.entity, name.start, name.end, mention.start, mention.end)
    # After an edit, a pronoun or a short name may stand for someone else.
    in_full = name.overlaps(passage) and says(judged.entity.label, judged.name)
    if not (in_full or quoted.digest == record.digest):
        return None
    number = next((n for n, found in enumerate(entities) if _is_entity(judged.entity, found)), len(entities))
    if number == len(entities):
        entity = judged.entity
        entities.append(EntityRecord(entity.term, entity.label, entity.type, entity.minted))
    return End(number, name.start, name.end, name.start, name.end)
