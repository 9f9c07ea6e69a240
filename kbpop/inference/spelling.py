"""The host's own resolver: an entity is its spelling, unless birth dates tell namesakes apart."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from kbpop.plugin import (
    Cluster,
    Constraints,
    Document,
    Knowledge,
    LocalEntity,
    Profile,
    Resolution,
    Resolver,
    Value,
)
from kbpop.store.records import canonical, mint
from kbpop.store.vocabulary import PREFIXES, YAGO, value_of

from .values import date_parts

_BIRTH_DATE = {f"{YAGO}wasBornOnDate", f"{PREFIXES['schema']}birthDate"}
_BELIEVED = 0.5
"""The confidence at which a birth date counts. Not the store's threshold, or IRIs would change with it."""
_UNCLAIMED = ("claims", "none")
"""Such a spelling names its entity only if there is no other."""


@dataclass
class Spelling(Resolver):
    name = "spelling"
    priority = 0

    def profiles(
        self, document: Document, document_id: str, entities: Sequence[LocalEntity], kb: Knowledge
    ) -> list[Profile]:
        dates: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for entity in entities:
            if entity.statements and (found := _birth_dates(entity, kb)):
                dates[mint(entity.label, entity.type).term, entity.local] |= found
        profiles = []
        for entity in entities:
            born = (
                _most_precise(dates.get((mint(entity.label, entity.type).term, entity.local), ()))
                if dates
                else []
            )
            evidence: tuple[tuple[str, str], ...] = (
                (("born", born[0]),) if len(born) == 1 and not entity.iri else ()
            )
            if not (entity.statements or entity.iri):
                evidence += (_UNCLAIMED,)
            own = document_id if entity.local else ""
            profiles.append(Profile(entity.label, entity.type, entity.iri, own, evidence=evidence))
        return profiles

    def resolve(self, block: Sequence[Profile], constraints: Constraints, kb: Knowledge) -> Resolution:
        if len(block) == 1:
            return Resolution([Cluster([0], block[0].iri)])
        names = [profile.iri or mint(profile.label, profile.type, profile.document).term for profile in block]
        births = [dict(profile.evidence).get("born", "") for profile in block]
        dates: dict[str, set[str]] = defaultdict(set)
        for name, born in zip(names, births, strict=True):
            dates[name].add(born)
        suffixes = {name: _suffixes(found - {""}) for name, found in dates.items()}
        members: dict[tuple[str, str], list[int]] = defaultdict(list)
        for n in sorted(
            range(len(block)), key=lambda n: (_UNCLAIMED in block[n].evidence, _rank(block[n].label))
        ):
            members[names[n], suffixes[names[n]].get(births[n], "")].append(n)
        return Resolution(
            [Cluster(some, block[some[0]].iri, suffix) for (_, suffix), some in members.items()]
        )


def _birth_dates(entity: LocalEntity, kb: Knowledge) -> set[str]:
    dates = set()
    for statement in entity.statements:
        if isinstance(statement.other, Value) and statement.confidence >= _BELIEVED and not entity.iri:
            known = kb.ontology.relations.get(statement.relation)
            if known and _BIRTH_DATE & {known.iri, *known.equivalents}:
                dates.add(canonical(statement.other))
    return set(filter(date_parts, dates))


def _suffixes(dates: Collection[str]) -> dict[str, str]:
    """What each birth date given for a name adds to its IRI: nothing, unless it tells people apart."""
    people = _most_precise(dates)
    suffixes: dict[tuple[int, ...], str] = {}
    for person in people if len(people) > 1 else ():
        parts = date_parts(person)
        for fitting in (parts[:1], parts[:2], parts)[: len(parts)]:
            suffixes[fitting] = "" if fitting in suffixes else f"born-{value_of(person).lexical}"
    return {date: suffixes.get(date_parts(date), "") for date in dates}


def _most_precise(dates: Collection[str]) -> list[str]:
    by_parts = {date_parts(date): date for date in sorted(dates)}
    rough = {parts[:n] for parts in by_parts for n in range(1, len(parts))}
    return [date for parts, date in by_parts.items() if parts not in rough]


def _rank(label: str) -> int:
    """Of the spellings of one name, those in mixed case and with their accents come first."""
    return 2 * (label.isupper() or label.islower()) + label.isascii()
