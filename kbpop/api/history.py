"""The verdicts in words: one line for each thing that a person chose."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kbpop.inference.times import period_of
from kbpop.plugin import Relation, name_key
from kbpop.store import Snapshot, claims
from kbpop.store.journal import Verdict
from kbpop.store.search import plain
from kbpop.store.vocabulary import is_literal, value_of
from kbpop.views.browse import describe

_DONE = {"accept": "Accepted", "reject": "Rejected", "add": "Added"}
_JOINED = {"merge": "Merged {} into {}", "link": "Relinked {} to {}", "split": "Split {} from {}"}


class HistoryEntry(NamedTuple):
    number: int
    """What `undo` takes."""
    time: str
    decision: str
    summary: str
    reviewer: str
    note: str
    claim: str
    """The id of the claim that it is about, if the store still has that."""
    undone_by: str | None
    """The reviewer who took it back. None while it is in force."""
    replaces: str
    """The earlier verdict on its claim, in words, if that was to the contrary."""


def history(
    snapshot: Snapshot, text: str = "", number: int = 0, in_words: bool = False
) -> Iterator[HistoryEntry]:
    """The latest first: those that have all the words of `text`, or the one with a verdict's `number`.

    With `in_words`, relations go by their labels.
    """
    given = snapshot.verdicts + snapshot.pending
    undone = {verdict.undoes: verdict.reviewer for verdict in given if verdict.undoes}
    teller, words = _Teller(snapshot, in_words), plain(name_key(text)).split()
    replaced = _replaced([verdict for verdict in given if verdict.id not in undone])
    for first, verdicts in groupby(reversed(given), lambda verdict: verdict.first):
        choice = list(verdicts)[::-1]
        verdict = choice[0]
        if verdict.decision == "undo" or (number and given[number - 1].first != first):
            continue
        earlier = next((replaced[v.id] for v in choice if v.id in replaced), None)
        about = choice[-1] if verdict.choice == "correct" else verdict
        entry = HistoryEntry(
            number=first,
            time=verdict.time,
            decision=verdict.choice.partition(" ")[0] or verdict.decision,
            summary=teller.summary(choice),
            reviewer=verdict.reviewer,
            note=verdict.note,
            claim=about.claim.id if about.claim and claims.find(snapshot.db, about.claim.id) else "",
            undone_by=undone.get(first),
            replaces=f"verdict {earlier.first}{f' by {earlier.reviewer}' * bool(earlier.reviewer)}"
            if earlier
            else "",
        )
        searched = plain(name_key(f"{entry.summary} {entry.reviewer} {entry.note}"))
        if all(word in searched for word in words):
            yield entry


def _replaced(verdicts: Sequence[Verdict]) -> dict[int, Verdict]:
    """By a verdict's number, the contrary one that stood on its claim."""
    latest: dict[str, Verdict] = {}
    found = {}
    for verdict in verdicts:
        if verdict.claim and verdict.claim.key and verdict.decision in _DONE:
            earlier = latest.get(verdict.claim.id)
            if earlier and (earlier.decision == "reject") != (verdict.decision == "reject"):
                found[verdict.id] = earlier
            latest[verdict.claim.id] = verdict
    return found


class _Teller:
    def __init__(self, snapshot: Snapshot, in_words: bool) -> None:
        self._snapshot = snapshot
        self._relations = snapshot.knowledge.ontology.relations if in_words else {}

    def summary(self, choice: Sequence[Verdict]) -> str:
        first = choice[0]
        if first.choice == "correct":
            return f"Corrected {self._claim(first)} to {self._claim(choice[-1])}"
        if first.choice == "reject fact":
            return f"Rejected {self._claim(first)}, with all its claims"
        parts = dict.fromkeys(self._part(verdict, choice) for verdict in choice)
        said = "; ".join(
            part[0].lower() + part[1:] if n else part for n, part in enumerate(filter(None, parts))
        )
        return f"Settled a conflict. {said}" if first.choice == "settle" else said

    def _part(self, verdict: Verdict, choice: Sequence[Verdict]) -> str:
        if verdict.triple:
            subject, object_ = (describe(self._snapshot, term).label for term in verdict.triple[::2])
            return f"Overruled the KB's {subject} {self._relation(verdict.triple[1])} {object_}"
        if verdict.decision in _DONE:
            if verdict.claim and any(other.corrects == verdict.claim.id for other in choice):
                return ""
            return f"{_DONE['accept' if verdict.corrects else verdict.decision]} {self._claim(verdict)}"
        if not (verdict.entity and verdict.target):
            return _JOINED[verdict.decision].format("an entity of a forgotten document", "another")
        if verdict.choice:
            count = sum(other.decision == "link" for other in choice)
            return f"Made {verdict.target.label} a namesake in {count} document{'s' * (count != 1)}"
        return _JOINED[verdict.decision].format(verdict.entity.label, verdict.target.label)

    def _claim(self, verdict: Verdict) -> str:
        """Its entities go by the names that they have now."""
        if verdict.erased or not (quoted := verdict.claim):
            return "something in a document that has been forgotten"
        if claim := claims.find(self._snapshot.db, quoted.id):
            subject, object_ = claim.subject.label, claim.object.label
        else:
            subject, object_ = (
                value_of(end.term).lexical if is_literal(end.term) else end.label
                for end in (quoted.subject.entity, quoted.object.entity)
            )
        period = str(period_of(quoted.qualifiers))
        return f"{subject} {self._relation(quoted.relation)} {object_}{f' ({period})' * bool(period)}"

    def _relation(self, iri: str) -> str:
        return self._relations[iri].label if iri in self._relations else Relation(iri, "").name
