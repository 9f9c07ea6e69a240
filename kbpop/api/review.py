"""Giving verdicts on claims and entities, and taking them back.

A verdict is durable when its function returns. It is in force by then too, unless another command is
writing to the store; that one applies it with its next commit.
"""

from collections.abc import Sequence
from typing import Literal

from kbpop.inference.derivation import symmetric_relations
from kbpop.inference.verdicts import Reviewed, Verdicts, quote, reference_to
from kbpop.ingestion.opening import catch_up, reading
from kbpop.plugin import KbpopError
from kbpop.store import Snapshot, Store, claims, documents, facts, files, identities, journal
from kbpop.store.claims import StoredClaim
from kbpop.store.journal import Choice, QuotedClaim, QuotedEnd, Reference, Verdict
from kbpop.store.records import mint
from kbpop.store.vocabulary import digest, is_literal
from kbpop.views.browse import get_entity

MOST_QUOTED = 100
"""A choice about a whole fact quotes no more of its claims."""


class Implausible(KbpopError):
    """The ontology speaks against a verdict. Nothing is recorded, unless it is given again by force."""


def judge(
    store: Store,
    claim_ids: Sequence[str],
    decision: Literal["accept", "reject"],
    reviewer: str = "",
    note: str = "",
    sampled: bool = False,
) -> list[Verdict]:
    """Accept or reject claims: all of them or, if an id is unknown, none."""
    with reading(store) as snapshot:
        verdicts = [Verdict(decision, claim, sampled=sampled) for claim in quoted(snapshot, claim_ids)]
    return record(store, verdicts, reviewer, note)


def reject_fact(store: Store, claim_id: str, reviewer: str = "", note: str = "") -> Verdict:
    """Reject every claim of a claim's fact, in the documents that come later too."""
    with reading(store) as snapshot:
        claim = claims.get(snapshot.db, claim_id)
        others = [other.id for other in claims_of_fact(snapshot, claim) if other.id != claim.id]
        first, *rest = (Verdict("reject", found) for found in quoted(snapshot, [claim.id, *others]))
    return record(store, [first._replace(fact=claim.fact), *rest], reviewer, note, "reject fact")[0]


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
        [claim] = quoted(snapshot, [claim_id])
        entity, name, _ = claim.subject if end == "subject" else claim.object
        if is_literal(entity.term):
            raise KbpopError(f"'{name}' is a value, not an entity. Correct the claim if it is wrong.")
        own = mint(name, entity.type, claim.document)
        right = _reference(snapshot, target) if target else reference_to(own)
    return record(store, [Verdict("link", claim, entity, right)], reviewer, note)[0]


def merge(
    store: Store, entity: str, into: str, reviewer: str = "", note: str = "", force: bool = False
) -> Verdict:
    """Say that two entities are one. It goes by the second IRI, unless only the first is the KB's."""
    given_up, kept = _pair(store, entity, into, "merged with")
    with reading(store) as snapshot:
        if not (force or snapshot.knowledge.ontology.compatible(given_up.type, kept.type)):
            raise Implausible(
                f"{given_up.label} is {type_name(given_up.type)}, but {kept.label} is {type_name(kept.type)}."
            )
    if kept.minted and not given_up.minted:
        given_up, kept = kept, given_up
    return record(store, [Verdict("merge", None, given_up, kept)], reviewer, note)[0]


def split(store: Store, entity: str, other: str, reviewer: str = "", note: str = "") -> Verdict:
    """Say that two entities are not one, whatever a resolver finds later."""
    return record(store, [Verdict("split", None, *_pair(store, entity, other, "told from"))], reviewer, note)[
        0
    ]


def separate(store: Store, iri: str, names: Sequence[str], reviewer: str = "", note: str = "") -> Verdict:
    """Say that some documents, given by id or by file, speak of a namesake of an entity."""
    with reading(store) as snapshot:
        having = {number for number, _ in identities.local_entities(snapshot.db, iri)}
        chosen: set[int] = set()
        for name in names:
            if not (found := having.intersection(documents.named(snapshot.db, name))):
                raise KbpopError(f"no document named '{name}' mentions {iri}.")
            chosen |= found
        if not chosen or (chosen == having and not snapshot.knowledge.entity(iri)):
            raise KbpopError("choose some of the entity's documents, and leave it the others.")
        verdicts = links_to_namesake(snapshot, iri, chosen)
    return record(store, verdicts, reviewer, note, "separate")[0]


def undo(store: Store, number: int | None = None, reviewer: str = "") -> Verdict:
    """Take back a verdict, with all that were given in one choice with it. Returns the first of them.

    By default it is the latest in force, and the reviewer's own if they have a name.
    """
    with reading(store) as snapshot:
        latest_first = standing(snapshot)
    for verdict in latest_first:
        if number == verdict.id or (number is None and reviewer in ("", verdict.reviewer)):
            choice = [other for other in reversed(latest_first) if other.first == verdict.first]
            record(store, [Verdict("undo", undoes=other.id) for other in choice], reviewer, "")
            return choice[0]
    by = f" by {reviewer}" * bool(reviewer)
    raise KbpopError(
        f"there is no verdict{by} to undo." if number is None else f"verdict {number} is not in force."
    )


def standing(snapshot: Snapshot) -> list[Verdict]:
    """Those that can be undone, the latest first."""
    return journal.in_force(snapshot.verdicts + snapshot.pending)[::-1]


def record(
    store: Store, verdicts: Sequence[Verdict], reviewer: str, note: str, choice: Choice = ""
) -> list[Verdict]:
    """Sign the verdicts and put them in force. With a `choice`, they belong together."""
    reviewer, note = (text.encode(errors="replace").decode() for text in (reviewer, note))
    signed = [
        verdict._replace(reviewer=reviewer, note=note, choice=choice, position=n if choice else 0)
        for n, verdict in enumerate(verdicts)
    ]
    with store.explaining_failures():
        recorded = journal.append(store.folder.journal, signed)
    catch_up(store)
    return recorded


def reviewed_document(snapshot: Snapshot, number: int) -> Reviewed:
    verdicts = Verdicts(snapshot.db, snapshot.verdicts, symmetric_relations(snapshot.knowledge))
    return verdicts.apply(documents.load(snapshot.db, number, added=False))


def quoted(snapshot: Snapshot, claim_ids: Sequence[str]) -> list[QuotedClaim]:
    db, found = snapshot.db, []
    verdicts = Verdicts(db, snapshot.verdicts, symmetric_relations(snapshot.knowledge))
    for claim_id in claim_ids:
        document, key = claims.get(db, claim_id).id.split("-")
        number = documents.find(db, document).number
        reviewed = verdicts.apply(documents.load(db, number, added=False))
        found.append(quote(reviewed, key, digest(files.key_of(db, number))))
    return found


def claims_of_fact(snapshot: Snapshot, claim: StoredClaim) -> list[StoredClaim]:
    """Those that have not been rejected, the best first."""
    fact = facts.of_claim(snapshot.db, *claim.id.split("-"))
    return [c for c in claims.of_fact(snapshot.db, fact.id, MOST_QUOTED) if c.status != "rejected"]


def links_to_namesake(snapshot: Snapshot, iri: str, numbers: set[int]) -> list[Verdict]:
    """The links that make an entity another, new one in some documents."""
    db, links = snapshot.db, []
    for number, position in identities.local_entities(db, iri):
        if number in numbers:
            document = documents.load(db, number)
            entity = reference_to(document.entities[position])
            end, file = QuotedEnd(entity, entity.label, ""), digest(files.key_of(db, number))
            name = QuotedClaim(document.key, file, document.digest, entity.label, 0, end, "", end, 0, "")
            links.append((name, entity))
    name, entity = links[0]
    new = mint(entity.label, entity.type, digest(iri, sorted(name.document for name, _ in links)))
    namesake = reference_to(new)._replace(anchors=((name.document, entity.label),))
    return [Verdict("link", name, entity, namesake) for name, entity in links]


def type_name(type: str) -> str:
    """With its article."""
    names = {
        "PER": "a person",
        "ORG": "an organisation",
        "LOC": "a place",
        "TIME": "a date",
        "NUM": "a number",
    }
    return names.get(type) or f"of the type {type.replace('#', '/').rpartition('/')[2]}"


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
