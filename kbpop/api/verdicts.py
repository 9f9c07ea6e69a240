"""Verdicts in words, for the page and the terminal."""

from kbpop.plugin import Relation
from kbpop.store import Snapshot
from kbpop.store.journal import Verdict, in_force


def standing(snapshot: Snapshot) -> list[Verdict]:
    """Those that can be undone, the latest first."""
    return in_force(snapshot.verdicts + snapshot.pending)[::-1]


def summary(verdict: Verdict) -> str:
    if verdict.entity and verdict.target:
        old, new = verdict.entity.label, verdict.target.label
        return f"Merged {old} into {new}" if verdict.decision == "merge" else f"Relinked {old} to {new}"
    assert verdict.claim
    claim = verdict.claim
    relation = Relation(claim.predicate, "").name
    return f"{verdict.decision.title()}ed {claim.subject.label} {relation} {claim.object.label}"
