"""Which claims want a verdict, and what the verdicts on a random sample say about the others."""

from dataclasses import replace
from math import sqrt
from typing import NamedTuple

from kbpop.plugin import KbpopError
from kbpop.store import Snapshot, claims, facts, journal
from kbpop.store.catalogue import STATUSES
from kbpop.store.claims import StoredClaim
from kbpop.store.search import Filter, sample, search

_THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_Z = 1.96


class Precision(NamedTuple):
    """Of the claims with at least some confidence."""

    threshold: float
    claims: int
    """How many have no verdict."""
    sampled: int
    right: int
    low: float
    high: float
    """The ends of Wilson's 95% interval for the share that is right."""


def review_queue(
    snapshot: Snapshot, wanted: Filter | None = None, offset: int = 0, limit: int = 20, sampled: bool = False
) -> list[StoredClaim]:
    """Claims that have changed since they were judged, then conflicts, then those nearest the threshold.

    Or else a random sample of all that have no verdict.
    """
    wanted = wanted or Filter()
    judged = {
        (v.claim.quote, v.claim.relation, v.claim.subject.name, v.claim.object.name)
        for v in journal.in_force(snapshot.pending)
        if v.claim and v.decision != "link"
    }
    most = offset + limit + len(judged)
    if sampled and (wanted.relation or wanted.document):
        raise KbpopError("a sample is drawn from the whole store, so it takes no relation or document.")
    found = (
        sample(snapshot.db, int(snapshot.state.id, 16), most) if sampled else _urgent(snapshot, wanted, most)
    )
    waiting = [
        c for c in found if (c.evidence.text, c.predicate, c.subject.text, c.object.text) not in judged
    ]
    return waiting[offset : offset + limit]


def is_awaiting(snapshot: Snapshot, claim: StoredClaim) -> bool:
    """Whether a verdict that the writer has yet to apply may change a claim."""
    given, base = snapshot.verdicts + snapshot.pending if snapshot.pending else [], snapshot.state.base
    for verdict in (given[v.undoes - 1] if v.undoes else v for v in snapshot.pending):
        if verdict.claim and not verdict.target:
            if verdict.claim.id == claim.id or verdict.fact == claim.fact:
                return True
        elif verdict.claim:
            if verdict.claim.document == claim.document_id:
                return True
        elif {base * end.minted + end.term for end in (verdict.entity, verdict.target) if end} & {
            claim.subject.iri,
            claim.object.iri,
        }:
            return True
    return False


def seen(claim: StoredClaim) -> str:
    """What a person must have seen of a claim, for a verdict on it to be the one that they meant."""
    return f"{claim.fact}-{claim.verdict or 0}"


def check_unchanged(snapshot: Snapshot, claim_id: str, as_seen: str) -> None:
    claim = claims.get(snapshot.db, claim_id)
    if is_awaiting(snapshot, claim):
        raise KbpopError("an earlier verdict on this claim has yet to take effect. Nothing was recorded.")
    if claim.verdict and as_seen.partition("-")[2] != str(claim.verdict):
        reviewer = snapshot.verdicts[claim.verdict - 1].reviewer or "someone"
        done = "rejected" if claim.status == "rejected" else "accepted"
        raise KbpopError(f"{reviewer} has {done} this claim in the meantime. Nothing was recorded.")
    if as_seen != seen(claim):
        raise KbpopError("this claim has changed since it was shown. Nothing was recorded.")


def precision(snapshot: Snapshot) -> list[Precision]:
    """At several thresholds, once any of the sample is judged. A corrected claim counts as wrong."""
    confidences = facts.judged_confidences(snapshot.db)
    drawn = [
        (confidences[verdict.id], verdict.decision == "accept")
        for verdict in snapshot.verdicts
        if verdict.sampled and verdict.id in confidences
    ]
    rows = []
    for threshold in sorted({*_THRESHOLDS, snapshot.state.threshold or 0}) if drawn else ():
        unjudged = search(snapshot.db, Filter(STATUSES, min_confidence=threshold, reviewed=False), limit=0)
        outcomes = [right for confidence, right in drawn if confidence >= threshold]
        size, right = len(outcomes), sum(outcomes)
        rows.append(Precision(threshold, unjudged.total, size, right, *_interval(right, size)))
    return rows


def _interval(right: int, size: int) -> tuple[float, float]:
    if not size:
        return 0.0, 1.0
    centre, spread = right + _Z**2 / 2, _Z * sqrt(right * (size - right) / size + _Z**2 / 4)
    return round((centre - spread) / (size + _Z**2), 4), round((centre + spread) / (size + _Z**2), 4)


def _urgent(snapshot: Snapshot, wanted: Filter, most: int) -> list[StoredClaim]:
    db, threshold = snapshot.db, snapshot.state.threshold or 0
    changed = search(db, replace(wanted, statuses=STATUSES, changed=True), limit=most).claims
    conflicts, new, weak = (
        search(db, replace(wanted, statuses=[status], reviewed=False), 0, most, status == "new").claims
        for status in ("conflict", "new", "weak")
    )
    doubtful = sorted(new + weak, key=lambda claim: abs(claim.confidence - threshold))
    return list(dict.fromkeys(changed + conflicts + doubtful))
