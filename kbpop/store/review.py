"""People's verdicts: giving them, the queue of claims that want one, and what `train` learns from them.

A verdict is durable when its function returns. It is in force by then too, unless another command is
writing to the store; that one applies it with its next commit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from kbpop.plugin import Document, KbpopError, Span

from . import journal
from .browse import Opened, get_entity, identity_of, open_document
from .claims import Filter, StoredClaim, get_claim, search
from .derivation import claim_key
from .findings import Argument, Reading, Thing, mint
from .journal import Quoted, Verdict
from .snapshot import Snapshot
from .store import Store
from .vocabulary import is_literal


class Judged(NamedTuple):
    """A claim with a verdict. The spans are those of the mentions that state it, pronouns included."""

    subject: Span
    relation: str
    object: Span
    confirmed: bool
    subject_name: Span
    object_name: Span
    subject_type: str
    object_type: str


@dataclass(frozen=True)
class Reviewed:
    document: Document
    claims: list[Judged]


def judge(
    store: Store,
    claim_ids: Sequence[str],
    decision: Literal["accept", "reject"],
    reviewer: str = "",
    note: str = "",
) -> list[Verdict]:
    """Accept or reject claims: all of them or, if an id is unknown, none."""
    if decision not in ("accept", "reject"):
        raise KbpopError(f"a claim can be accepted or rejected, not '{decision}'.")
    with store.read() as snapshot:
        quoted = [_quoted(snapshot, claim_id) for claim_id in claim_ids]
    return _record(store, [Verdict(decision, claim) for claim in quoted], reviewer, note)


def relink(
    store: Store,
    claim_id: str,
    end: Literal["subject", "object"],
    target: str | None,
    reviewer: str = "",
    note: str = "",
) -> Verdict:
    """Say who a claim's subject or object is, throughout its document.

    `target` is an entity's IRI, or None for a new entity that is this document's own.
    """
    with store.read() as snapshot:
        claim = _quoted(snapshot, claim_id)
        entity, name = (
            (claim.subject, claim.subject_text) if end == "subject" else (claim.object, claim.object_text)
        )
        if is_literal(entity.term):
            raise KbpopError(f"'{name}' is a value, not an entity. Reject the claim if it is wrong.")
        right = _thing(snapshot, target) if target else mint(name, entity.type, claim.document)
    return _record(store, [Verdict("link", claim, entity, right)], reviewer, note)[0]


def merge(store: Store, entity: str, into: str, reviewer: str = "", note: str = "") -> Verdict:
    """Say that two entities are one. It goes by the second IRI, unless only the first is the KB's."""
    with store.read() as snapshot:
        given_up, kept = _thing(snapshot, entity), _thing(snapshot, into)
    if given_up.term == kept.term:
        raise KbpopError(f"{entity} cannot be merged with itself.")
    if kept.minted and not given_up.minted:
        given_up, kept = kept, given_up
    return _record(store, [Verdict("merge", None, given_up, kept)], reviewer, note)[0]


def undo(store: Store, number: int | None = None, reviewer: str = "") -> Verdict:
    """Take back a verdict, by default the latest that is in force. Returns the one taken back."""
    with store.read() as snapshot:
        standing = journal.in_force(snapshot.verdicts + snapshot.pending)
    for verdict in reversed(standing):
        if number in (None, verdict.id):
            _record(store, [Verdict("undo", undoes=verdict.id)], reviewer, "")
            return verdict
    raise KbpopError(
        "there is no verdict to undo." if number is None else f"verdict {number} is not in force."
    )


def review_queue(
    snapshot: Snapshot, wanted: Filter | None = None, offset: int = 0, limit: int = 20
) -> list[StoredClaim]:
    """Claims with no verdict: conflicts, then new and weak claims, those nearest the threshold first."""
    wanted = replace(wanted or Filter(), reviewed=False)
    judged = {
        (v.claim.quote, v.claim.predicate, v.claim.subject_text, v.claim.object_text)
        for v in journal.in_force(snapshot.pending)
        if v.claim and v.decision != "link"
    }
    most = offset + limit + len(judged)
    conflicts, new, weak = (
        search(snapshot, replace(wanted, statuses=[status]), limit=most, ascending=status == "new").claims
        for status in ("conflict", "new", "weak")
    )
    threshold = snapshot.state.threshold or 0
    queue = conflicts + sorted(new + weak, key=lambda claim: abs(claim.confidence - threshold))
    waiting = [
        c for c in queue if (c.evidence.text, c.predicate, c.subject.text, c.object.text) not in judged
    ]
    return waiting[offset : offset + limit]


def reviewed_documents(snapshot: Snapshot) -> Iterator[Reviewed]:
    """Each document with confirmed or rejected claims. Relations are in the store's vocabulary."""
    found = snapshot.db.execute(
        "SELECT key, record, title FROM documents "
        "WHERE id IN (SELECT document FROM claims WHERE verdict IS NOT NULL) ORDER BY key"
    ).fetchall()
    identity = identity_of(snapshot)
    for key, record, title in found:
        opened = open_document(snapshot, key, identity)
        blocks = tuple(Span(*block) for block in opened.findings.blocks)
        claims = [
            _judged(opened, r, verdict.decision == "accept")
            for r, verdict in opened.ruled.readings
            if verdict
        ]
        yield Reviewed(Document(opened.text, blocks, title, record), claims)


def _judged(opened: Opened, reading: Reading, confirmed: bool) -> Judged:
    ends = (reading.subject, reading.object)
    subject, object_ = (Span(end.mention_start, end.mention_end) for end in ends)
    subject_name, object_name = (Span(end.start, end.end) for end in ends)
    subject_type, object_type = (opened.things[end.thing].type for end in ends)
    return Judged(
        subject, reading.predicate, object_, confirmed, subject_name, object_name, subject_type, object_type
    )


def _record(store: Store, verdicts: list[Verdict], reviewer: str, note: str) -> list[Verdict]:
    reviewer, note = (text.encode(errors="replace").decode() for text in (reviewer, note))
    with store.explaining_failures():
        recorded = journal.append(
            store.folder.journal, [v._replace(reviewer=reviewer, note=note) for v in verdicts]
        )
    store.apply_verdicts()
    return recorded


def _quoted(snapshot: Snapshot, claim_id: str) -> Quoted:
    claim = get_claim(snapshot, claim_id)
    text, _, ruled, _ = open_document(snapshot, claim.document_id, identity_of(snapshot))
    readings = [reading for reading, _ in ruled.readings if claim.id.endswith(claim_key(reading, ruled))]

    def described(end: Argument) -> tuple[Thing, str]:
        return ruled.extracted[end.thing], text[end.start : end.end]

    subject, object_ = described(readings[0].subject), described(readings[0].object)
    return Quoted(
        claim.document_id,
        claim.evidence.text,
        *subject,
        claim.predicate,
        *object_,
        claim.confidence,
        claim.extractor,
    )


def _thing(snapshot: Snapshot, iri: str) -> Thing:
    node = get_entity(snapshot, iri, limit=0).node
    term = (node.iri or "").removeprefix(snapshot.state.base if node.minted else "")
    return Thing(term, node.label, node.type, node.minted)
