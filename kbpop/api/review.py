"""People's verdicts: giving them, putting them in words, and the queue of claims that want one.

A verdict is durable when its function returns. It is in force by then too, unless another command is
writing to the store; that one applies it with its next commit.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from kbpop.inference.derivation import symmetric_relations
from kbpop.inference.verdicts import Verdicts, quote
from kbpop.ingestion.opening import catch_up, reading
from kbpop.plugin import KbpopError, Relation
from kbpop.store import Snapshot, Store, claims, documents, files, identities, journal
from kbpop.store.catalogue import STATUSES
from kbpop.store.claims import StoredClaim
from kbpop.store.journal import QuotedClaim, Reference, Verdict
from kbpop.store.records import mint
from kbpop.store.search import Filter, search
from kbpop.store.vocabulary import digest, is_literal
from kbpop.views.browse import get_entity


def judge(
    store: Store,
    claim_ids: Sequence[str],
    decision: Literal["accept", "reject"],
    reviewer: str = "",
    note: str = "",
) -> list[Verdict]:
    """Accept or reject claims: all of them or, if an id is unknown, none."""
    with reading(store) as snapshot:
        quoted = _quoted(snapshot, claim_ids)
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
    with reading(store) as snapshot:
        [claim] = _quoted(snapshot, [claim_id])
        entity, name, _ = claim.subject if end == "subject" else claim.object
        if is_literal(entity.term):
            raise KbpopError(f"'{name}' is a value, not an entity. Reject the claim if it is wrong.")
        own = mint(name, entity.type, claim.document)
        right = _reference(snapshot, target) if target else Reference(own.term, own.label, own.type, True)
    return _record(store, [Verdict("link", claim, entity, right)], reviewer, note)[0]


def merge(store: Store, entity: str, into: str, reviewer: str = "", note: str = "") -> Verdict:
    """Say that two entities are one. It goes by the second IRI, unless only the first is the KB's."""
    given_up, kept = _pair(store, entity, into, "merged with")
    if kept.minted and not given_up.minted:
        given_up, kept = kept, given_up
    return _record(store, [Verdict("merge", None, given_up, kept)], reviewer, note)[0]


def split(store: Store, entity: str, other: str, reviewer: str = "", note: str = "") -> Verdict:
    """Say that two entities are not one, whatever a resolver finds later."""
    return _record(
        store, [Verdict("split", None, *_pair(store, entity, other, "told from"))], reviewer, note
    )[0]


def undo(store: Store, number: int | None = None, reviewer: str = "") -> Verdict:
    """Take back a verdict, by default the latest that is in force. Returns the one taken back."""
    with reading(store) as snapshot:
        latest_first = standing(snapshot)
    for verdict in latest_first:
        if number in (None, verdict.id):
            _record(store, [Verdict("undo", undoes=verdict.id)], reviewer, "")
            return verdict
    raise KbpopError(
        "there is no verdict to undo." if number is None else f"verdict {number} is not in force."
    )


def standing(snapshot: Snapshot) -> list[Verdict]:
    """Those that can be undone, the latest first."""
    return journal.in_force(snapshot.verdicts + snapshot.pending)[::-1]


def summary(verdict: Verdict) -> str:
    done = {"merge": "Merged", "link": "Relinked", "split": "Split"}.get(
        verdict.decision, f"{verdict.decision.title()}ed"
    )
    if verdict.entity and verdict.target:
        joint = {"merge": "into", "link": "to", "split": "from"}[verdict.decision]
        return f"{done} {verdict.entity.label} {joint} {verdict.target.label}"
    if verdict.erased or not (claim := verdict.claim):
        return f"{done} something in a document that has been forgotten"
    return (
        f"{done} {claim.subject.entity.label} {Relation(claim.relation, '').name} {claim.object.entity.label}"
    )


def review_queue(
    snapshot: Snapshot, wanted: Filter | None = None, offset: int = 0, limit: int = 20
) -> list[StoredClaim]:
    """Claims that have changed since they were judged, then conflicts, then those nearest the threshold."""
    wanted = wanted or Filter()
    judged = {
        (v.claim.quote, v.claim.relation, v.claim.subject.name, v.claim.object.name)
        for v in journal.in_force(snapshot.pending)
        if v.claim and v.decision != "link"
    }
    most = offset + limit + len(judged)
    changed = search(snapshot.db, replace(wanted, statuses=STATUSES, changed=True), limit=most).claims
    conflicts, new, weak = (
        search(
            snapshot.db, replace(wanted, statuses=[status], reviewed=False), 0, most, status == "new"
        ).claims
        for status in ("conflict", "new", "weak")
    )
    threshold = snapshot.state.threshold or 0
    doubtful = sorted(new + weak, key=lambda claim: abs(claim.confidence - threshold))
    waiting = [
        c
        for c in dict.fromkeys(changed + conflicts + doubtful)
        if (c.evidence.text, c.predicate, c.subject.text, c.object.text) not in judged
    ]
    return waiting[offset : offset + limit]


def _record(store: Store, verdicts: list[Verdict], reviewer: str, note: str) -> list[Verdict]:
    reviewer, note = (text.encode(errors="replace").decode() for text in (reviewer, note))
    with store.explaining_failures():
        signed = [verdict._replace(reviewer=reviewer, note=note) for verdict in verdicts]
        recorded = journal.append(store.folder.journal, signed)
    catch_up(store)
    return recorded


def _quoted(snapshot: Snapshot, claim_ids: Sequence[str]) -> list[QuotedClaim]:
    db, quoted = snapshot.db, []
    verdicts = Verdicts(db, snapshot.verdicts, symmetric_relations(snapshot.knowledge))
    for claim_id in claim_ids:
        document, key = claims.get(db, claim_id).id.split("-")
        number = documents.find(db, document).number
        reviewed = verdicts.apply(documents.load(db, number, added=False))
        quoted.append(quote(reviewed, key, digest(files.key_of(db, number))))
    return quoted


def _pair(store: Store, one: str, other: str, verb: str) -> tuple[Reference, Reference]:
    with reading(store) as snapshot:
        first, second = _reference(snapshot, one), _reference(snapshot, other)
    if first.term == second.term:
        raise KbpopError(f"{one} cannot be {verb} itself.")
    return first, second


def _reference(snapshot: Snapshot, iri: str) -> Reference:
    node = get_entity(snapshot, iri, limit=0).node
    assert node.iri
    if not node.minted:
        return Reference(node.iri, node.label, node.type, False)
    anchors = tuple(identities.anchors(snapshot.db, node.iri))
    return Reference(node.iri.removeprefix(snapshot.state.base), node.label, node.type, True, anchors)
