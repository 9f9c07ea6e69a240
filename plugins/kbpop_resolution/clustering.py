"""Clustering one block: each profile, the most telling first, joins the one entity that it clearly fits."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from kbpop.plugin import Constraints, Profile, Suggestion
from kbpop_linking.lexicon import LOC

from .lexicon import REGIONS, country_of
from .likeness import SAME, SHORTENED, Likeness, as_stated, likeness
from .names import Name, read_name
from .weighing import DECISIVE, weigh

JOIN = 1.0
"""The log odds from which two are taken for one."""
SUGGEST = -0.75
"""Those from which a person is asked."""
_LEAD = 1.0
"""How far the best entity must be ahead of the next."""
_UNLINKED = -1.0
"""The most that a name can say for a KB entity which the linker saw, and did not choose."""
_CROWD = 25
"""Of more entities under one key, only those that share some evidence with a profile are weighed."""
_TELLING = ("page", "born", "died", "region", "country", "district", "created", "maker", "calling", "place")


@dataclass(eq=False, slots=True)
class Group:
    """Profiles that are one entity. The first has the fullest name."""

    members: list[int]
    name: Name
    evidence: dict[str, set[str]]
    iri: str
    labels: dict[Name, None]
    aliases: set[tuple[Name, Name]]
    """Each other name that a document gives it, with the label that it has there."""
    local: bool
    parted: set[tuple[int, int]] = field(default_factory=set)
    """The splits that people have made, each with the side that it is on."""
    undecided: bool = False
    """Whether it is the profiles of one name that fit several entities equally, and so join none."""

    @property
    def names(self) -> list[Name]:
        return [self.name, *(alias for alias, _ in self.aliases)]

    @property
    def is_identified(self) -> bool:
        """Whether a link to the KB or to a wiki page says what it is."""
        return bool(self.iri) or "page" in self.evidence

    def absorb(self, other: "Group") -> None:
        self.members += other.members
        self.iri = self.iri or other.iri
        self.labels |= other.labels
        self.aliases |= other.aliases
        self.parted |= other.parted
        self.local &= other.local
        for kind, values in other.evidence.items():
            self.evidence.setdefault(kind, set()).update(values)


class Match(NamedTuple):
    score: float
    group: Group
    name: Likeness
    evidence: list[tuple[float, str]]

    @property
    def standing(self) -> float:
        """Among namesakes, the one of which much is said is the likelier."""
        return self.score + math.log(len(self.group.members)) * 0.75

    @property
    def reason(self) -> str:
        sides = (("for", 1), ("against", -1))
        lists = ((side, sorted({kind for w, kind in self.evidence if w * sign > 0})) for side, sign in sides)
        return "; ".join(
            (self.name.reason, *(f"{side}: {', '.join(kinds)}" for side, kinds in lists if kinds))
        )


class Clustering:
    """Once it is made, `groups` holds every profile of the block."""

    def __init__(self, block: Sequence[Profile], constraints: Constraints) -> None:
        self.groups: list[Group] = []
        self.suggestions: list[Suggestion] = []
        self._undecided: dict[tuple[str, str, str], Group] = {}
        self._block = block
        self._large = len(block) > _CROWD
        self._index: dict[object, dict[Group, None]] = defaultdict(dict)
        singles = [_single(n, profile) for n, profile in enumerate(block)]
        for split, sides in enumerate(constraints.apart):
            for side, members in enumerate(sides):
                for n in members:
                    singles[n].parted.add((split, side))
        identified: dict[object, Group] = {}
        for single in sorted(singles, key=_order):
            profile = block[single.members[0]]
            identity = single.iri or frozenset(single.evidence.get("page", ()))
            if identity in identified:
                self._add(single, identified[identity], profile)
            elif identity:
                self._add(single, identified.setdefault(identity, single), profile)
            else:
                self._place(single, profile)
        self._reunite()

    def _place(self, single: Group, profile: Profile) -> None:
        matches = [match for group in self._candidates(single, profile) if (match := _match(single, group))]
        fitting = [match for match in matches if match.score >= JOIN]
        if len(fitting) == 1:
            self._add(single, fitting[0].group, profile)
            return
        fitting.sort(key=lambda match: -match.standing)
        tied = [match for match in fitting if match.standing > fitting[0].standing - _LEAD]
        if len(named := _named_as_one(single, fitting)) > 1:
            for group in named[1:]:
                self._dissolve(group, named[0])
            self._add(single, named[0], profile)
        elif len(tied) == 1:
            self._add(single, tied[0].group, profile)
        elif not tied:
            self._add(single, single, profile)
            self._suggest(single, matches, 0)
        elif (key := (single.name.sort, single.name.core, profile.document)) in self._undecided:
            self._undecided[key].absorb(single)
        else:
            single.undecided, self._undecided[key] = True, single
            self.groups.append(single)
            self._suggest(single, tied, len(tied))

    def _suggest(self, single: Group, matches: Sequence[Match], rivals: int) -> None:
        for match in sorted(matches, key=lambda match: -match.score)[:2]:
            if match.score >= SUGGEST and not (single.local and match.group.local):
                confidence = round(1 / (1 + math.exp(JOIN - match.score)) / (rivals or 1), 2)
                reason = match.reason + "; it fits another as well" * bool(rivals)
                pair = single.members[0], match.group.members[0]
                self.suggestions.append(Suggestion(*pair, confidence, reason))

    def _reunite(self) -> None:
        """Join groups of one name that turn out, with all their evidence, to fit only one another."""
        named: dict[str, list[Group]] = defaultdict(list)
        for group in sorted(self.groups, key=lambda group: -len(group.members)):
            named[group.name.core].append(group)
        for groups in named.values():
            for group in reversed(groups) if 1 < len(groups) <= _CROWD else ():
                others = (g for g in groups if g is not group and g.members and not g.undecided)
                matches = () if group.is_identified else (_match(group, other) for other in others)
                if len(fitting := [match.group for match in matches if match and match.score >= JOIN]) == 1:
                    fitting[0].absorb(group)
                    group.members = []
        self.groups = [group for group in self.groups if group.members]

    def _candidates(self, single: Group, profile: Profile) -> Iterable[Group]:
        found: dict[Group, None] = {}
        for key in profile.keys:
            if len(self._index[key]) <= _CROWD:
                found |= self._index[key]
                continue
            for narrower in (single.name.core, *_values(single)):
                if len(groups := self._index[key, narrower]) <= _CROWD:
                    found |= groups
                elif narrower == single.name.core:
                    found |= dict.fromkeys(islice(groups, _CROWD))
        return (group for group in found if group.members)

    def _add(self, single: Group, group: Group, profile: Profile) -> None:
        if group is single:
            self.groups.append(single)
        else:
            group.absorb(single)
        narrower = [*(name.core for name in single.names), *_values(single)] if self._large else []
        for key in profile.keys:
            self._index[key][group] = None
            for value in narrower:
                self._index[key, value][group] = None

    def _dissolve(self, group: Group, into: Group) -> None:
        for n in group.members:
            self._add(_single(n, self._block[n]), into, self._block[n])
        into.parted |= group.parted
        group.members = []


def _single(n: int, profile: Profile) -> Group:
    name = read_name(profile.label, profile.type)
    evidence: dict[str, set[str]] = {}
    for kind, value in profile.evidence:
        evidence.setdefault(kind, set()).add(value)
    if name.jurisdiction:
        evidence["legal form"] = {name.jurisdiction}
    if name.country:
        evidence["country"] = {name.country}
    if name.sort == LOC and not evidence and (country := country_of(name.key)):
        evidence["country"] = {country}  # a famous name means the famous place
        evidence |= {"region": {name.key}} if name.key in REGIONS else {}
    aliases = {(read_name(alias, profile.type), name) for alias in profile.names}
    return Group([n], name, evidence, profile.iri, {name: None}, aliases, bool(profile.document))


def _order(single: Group) -> tuple[object, ...]:
    """Those that a link identifies, then the fullest names, then those that could part namesakes."""
    name, evidence = single.name, single.evidence
    return (
        not single.is_identified,
        single.local,
        -len(name.words),
        -len(name.core),
        not name.formal,
        [kind not in evidence for kind in _TELLING],
        -sum(len(value) for value in evidence.get("born", ())),
        -len(evidence),
    )


def _values(single: Group) -> list[str]:
    return sorted(value for values in single.evidence.values() for value in values)


def _name_likeness(single: Group, group: Group) -> Likeness | None:
    direct = likeness(single.name, group.name)
    joined_before = len(group.labels) > 1 and single.name in group.labels
    if direct == SAME or not (joined_before or single.aliases or group.aliases):
        return direct
    found = [direct, *(as_stated(single.name, *alias) for alias in group.aliases)]
    found += (as_stated(label, *alias) for alias in single.aliases for label in group.labels)
    if joined_before:
        found.append(min(SHORTENED, likeness(single.name, single.name) or SHORTENED))
    return max(filter(None, found), default=None)


def _match(single: Group, group: Group) -> Match | None:
    name = _name_likeness(single, group)
    if not name or (
        single.parted and any((split, 1 - side) in group.parted for split, side in single.parted)
    ):
        return None
    evidence = list(weigh(single.name, single.evidence, group.evidence))
    if group.name.sort != single.name.sort and ("maker" in single.evidence or "maker" in group.evidence):
        evidence.append((DECISIVE, "being a work"))  # a band, and the album that is named after it
    beside = single.evidence.get("beside", ())
    if group.name.core != single.name.core and group.name.core in beside:
        evidence.append((DECISIVE, "a document that has both"))
    weight = min(name.weight, _UNLINKED) if group.iri else name.weight
    return Match(weight + sum(w for w, _ in evidence), group, name, evidence)


def _named_as_one(single: Group, fitting: Sequence[Match]) -> list[Group]:
    """The entities whose full names a document gives to this one, as to a renamed firm, if they agree."""
    stated = {name.core for name in single.names if not name.is_single}
    named = [match.group for match in fitting if match.group.name.core in stated]
    agree = len({group.name.core for group in named}) == len(named) and not any(
        group.is_identified
        or group.parted
        or any(weight < 0 for weight, _ in weigh(group.name, group.evidence, named[0].evidence))
        for group in named[1:]
    )
    return named if agree else []
