"""Settling a conflict as one choice, and overruling the KB."""

from typing import NamedTuple

from kbpop.inference.times import can_change
from kbpop.inference.values import date_parts
from kbpop.ingestion.opening import reading
from kbpop.plugin import KbpopError, name_key
from kbpop.store import Snapshot, Store, claims, facts
from kbpop.store.claims import StoredClaim
from kbpop.store.facts import Fact, Triple
from kbpop.store.journal import Verdict
from kbpop.store.search import names_relation
from kbpop.store.vocabulary import expand
from kbpop.views.browse import Edge, Node, describe, fact_edge, judge_of, kb_triples, loaded_edge

from .corrections import Wording, correction
from .review import claims_of_fact, links_to_namesake, quoted, record

OUTCOMES = ("this", "that", "earlier", "later", "namesakes")
"""The claim is right; its rival is; it held before its rival, or after; or they are of two entities."""


class Side(NamedTuple):
    fact: Edge
    term: str
    """The value that it gives the subject."""
    claims: list[StoredClaim]
    """Those that have not been rejected, the best first."""
    loaded: list[Triple]
    """The KB's triples that state it."""


class Conflict(NamedTuple):
    subject: Node
    sides: list[Side]
    """The claim's own, then its rivals."""
    can_change: bool
    """Whether two values can hold at different times."""


def conflict_of(snapshot: Snapshot, claim: StoredClaim) -> Conflict | None:
    if claim.status != "conflict":
        return None
    fact, judge = _fact(snapshot, claim), judge_of(snapshot)
    if not (clashes := list(judge.clashes(fact))):
        return None
    subject = clashes[0][0]

    def side(found: str | Fact) -> Side:
        term = found if isinstance(found, str) else dict(found.directions)[subject]
        triple = subject, fact.predicate, term
        loaded = [] if judge.is_overruled(triple) else judge.loaded(triple)
        if isinstance(found, str):
            return Side(loaded_edge(snapshot, triple), term, [], loaded)
        [best] = [claim] if found == fact else claims.of_fact(snapshot.db, found.id, 1)
        others = [other for other in claims_of_fact(snapshot, best) if other.id != best.id]
        return Side(fact_edge(snapshot, found), term, [best, *others], loaded)

    rivals = (side(clash) for contested, clash in clashes if contested == subject)
    sides = {found.term: found for found in (side(fact), *rivals)}  # a fact takes the place of its KB triple
    changing = can_change(snapshot.knowledge.ontology.relations[fact.predicate])
    return Conflict(
        describe(snapshot, subject), list(sides.values()), changing and not date_parts(fact.object)
    )


def settle(
    store: Store,
    claim_id: str,
    outcome: str,
    rival: str = "",
    date: str = "",
    reviewer: str = "",
    note: str = "",
) -> Verdict:
    """`rival` is a side's value, which is needed if there are several. `date` is that of the change."""
    if outcome not in OUTCOMES:
        raise KbpopError(f"'{outcome}' is no way to settle a conflict. They are {', '.join(OUTCOMES)}.")
    with reading(store) as snapshot:
        claim = claims.get(snapshot.db, claim_id)
        if not (conflict := conflict_of(snapshot, claim)):
            raise KbpopError(f"the claim {claim.id} has no rival, so there is nothing to settle.")
        own = conflict.sides[0]
        if outcome in ("this", "that"):
            verdicts = _keep(
                snapshot, conflict, own if outcome == "this" else _rival(snapshot, conflict, rival)
            )
        elif outcome == "namesakes":
            verdicts = _as_namesakes(snapshot, conflict)
        elif not conflict.can_change:
            raise KbpopError("this relation has one value for all time, so both cannot have held.")
        else:
            earlier, later = (own, _rival(snapshot, conflict, rival))[:: 1 if outcome == "earlier" else -1]
            verdicts = _dated(snapshot, later, {"start": date})
            verdicts += _dated(snapshot, earlier, {"end": date, "ended": True})
    return record(store, verdicts, reviewer, note, "settle")[0]


def overrule(
    store: Store, subject: str, relation: str, value: str, reviewer: str = "", note: str = ""
) -> Verdict:
    """Say that a triple of the KB is wrong. `value` is its object's IRI, name or value."""
    with reading(store) as snapshot:
        found = [
            triple
            for triple in kb_triples(snapshot, subject)
            if triple[0] == subject
            and names_relation(relation, triple[1])
            and _is_named(snapshot, triple[2], value)
        ]
        if len(found) != 1:
            raise KbpopError(f"the KB has {len(found) or 'no'} triples like '{subject} {relation} {value}'.")
        if given := snapshot.overruled.get(found[0]):
            raise KbpopError(f"verdict {given.id} overrules that triple already.")
    return record(store, [Verdict("overrule", triple=found[0])], reviewer, note)[0]


def _keep(snapshot: Snapshot, conflict: Conflict, winner: Side) -> list[Verdict]:
    """A side that agrees with the winner, as a country does with its town, is left alone."""
    own, judge = conflict.sides[0], judge_of(snapshot)
    fact = _fact(snapshot, own.claims[0])
    losers = [
        side
        for side in conflict.sides
        if side is not winner and (side is own or not judge.agree(winner.term, side.term, fact))
    ]
    rejected = quoted(snapshot, [claim.id for side in losers for claim in side.claims])
    return [
        *_dated(snapshot, winner, {}),
        *(Verdict("reject", claim) for claim in rejected),
        *(Verdict("overrule", triple=triple) for side in losers for triple in side.loaded),
    ]


def _dated(snapshot: Snapshot, side: Side, times: dict[str, object]) -> list[Verdict]:
    """Accept a side's best claim, with any of these times that it lacks. The KB's side has none to give."""
    if not side.claims:
        return []
    best = side.claims[0]
    if lacking := {name: time for name, time in times.items() if time and not getattr(best.qualifiers, name)}:
        return list(correction(snapshot, best.id, Wording(qualifiers=lacking), force=True))
    return [Verdict("accept", claim) for claim in quoted(snapshot, [best.id])]


def _as_namesakes(snapshot: Snapshot, conflict: Conflict) -> list[Verdict]:
    """The documents of the claim's own side get a new entity."""
    own, *rivals = conflict.sides
    leaving = facts.documents_with(snapshot.db, [_fact(snapshot, own.claims[0]).id])
    documents = {claim.document_id for claim in own.claims}
    if not any(side.loaded or documents.isdisjoint(c.document_id for c in side.claims) for side in rivals):
        raise KbpopError("one document states both sides, and a name means one entity throughout a document.")
    return [*links_to_namesake(snapshot, conflict.subject.iri or "", leaving), *_dated(snapshot, own, {})]


def _fact(snapshot: Snapshot, claim: StoredClaim) -> Fact:
    return facts.of_claim(snapshot.db, *claim.id.split("-"))


def _rival(snapshot: Snapshot, conflict: Conflict, name: str) -> Side:
    rivals = conflict.sides[1:]
    found = [side for side in rivals if not name or _is_named(snapshot, side.term, name)]
    if len(found) != 1:
        values = " or ".join(describe(snapshot, side.term).label for side in rivals)
        raise KbpopError(f"say which rival is meant: {values}.")
    return found[0]


def _is_named(snapshot: Snapshot, term: str, name: str) -> bool:
    return term == expand(name) or name_key(describe(snapshot, term).label) == name_key(name)
