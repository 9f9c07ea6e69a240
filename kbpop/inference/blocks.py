"""Resolving one block: the resolver clusters it, then people's links, merges and splits have their say."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from kbpop.extraction.contracts import blaming
from kbpop.plugin import Cluster, Constraints, Knowledge, PluginError, Profile, Resolver, name_key
from kbpop.store.identities import Identity, SuggestedMerge
from kbpop.store.journal import Reference, Verdict
from kbpop.store.records import mint
from kbpop.store.vocabulary import digest

from .verdicts import Anchor


class Member(NamedTuple):
    """A profile, with the verdicts that single out some of its local entities."""

    profile: Profile
    anchors: tuple[Anchor, ...] = ()
    link: int = 0
    """The verdict that says which entity this is, so that the resolver is not asked."""

    def dumps(self) -> str:
        return json.dumps(self, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, data: str) -> Self:
        (*head, keys, evidence, names), anchors, link = json.loads(data)
        profile = Profile._make((*head, tuple(keys), tuple(map(tuple, evidence)), tuple(names)))
        return cls(profile, tuple(map(tuple, anchors)), link)

    @property
    def name(self) -> str:
        """What its IRI would be, after the base, if it were a new entity by itself."""
        return mint(self.profile.label, self.profile.type, self.profile.document).term

    def blocking_keys(self) -> set[str]:
        """Profiles that share a key are in one block. Those that could get the same IRI always do."""
        if self.link:
            return {verdict_key(self.link)}
        own = (self.name, self.profile.iri, *(f"~{key}" for key in self.profile.keys))
        return {*filter(None, own), *(verdict_key(number) for number, _ in self.anchors)}


def verdict_key(number: int) -> str:
    return f"#{number}"


def keys_of(verdict: Verdict) -> set[str]:
    """The keys of the blocks that a verdict on entities joins."""
    keys = {verdict_key(verdict.id)}
    for reference in (verdict.target,) if verdict.decision == "link" else (verdict.entity, verdict.target):
        if reference and reference.minted:
            name, *suffixes = reference.term.split("-")  # the first suffix may be a document's id
            keys |= {name, "-".join([name, *suffixes[:1]])}
        elif reference:
            keys.add(reference.term)
    return keys


class Block:
    """Once it is made, `identities` has what each member is, by its number."""

    def __init__(
        self,
        members: Mapping[int, Member],
        verdicts: Sequence[Verdict],
        resolver: Resolver,
        kb: Knowledge,
        base: str,
    ) -> None:
        self._members = members
        self._base = base
        self._merged: dict[str, Identity] = {}
        self.identities: dict[int, Identity] = {}
        self.suggestions: list[SuggestedMerge] = []
        self._cluster(resolver, verdicts, kb)
        proposed = dict(self.identities)
        for verdict in verdicts:
            self._obey(verdict)
        for number, identity in self.identities.items():
            member = members[number]
            overruled = number not in proposed or proposed[number].iri != identity.iri
            own = member.profile.iri or f"{base}{member.name}"
            renamed = overruled or not (identity.iri == own or identity.iri.startswith(f"{own}-"))
            if renamed:
                self.identities[number] = identity._replace(renamed=True, overruled=overruled)
        if self.suggestions:
            parted = {frozenset(pair) for v in verdicts if v.decision == "split" for pair in self._pairs(v)}
            self.suggestions = [
                s
                for s in self.suggestions
                if len(iris := frozenset(self.identities[n].iri for n in (s.one, s.other))) == 2
                and iris not in parted
            ]

    @property
    def given_up(self) -> dict[str, str]:
        """The IRIs that merges have given up, each with the one that it became."""
        return {iri: self._current(kept).iri for iri, kept in self._merged.items()}

    def _cluster(self, resolver: Resolver, verdicts: Sequence[Verdict], kb: Knowledge) -> None:
        numbers: dict[Profile, list[int]] = {}
        for number, member in sorted(self._members.items(), key=lambda pair: pair[1]):
            if not member.link:
                numbers.setdefault(member.profile, []).append(number)
        if not (block := list(numbers)):
            return
        with blaming(resolver.name):
            clusters, suggestions = resolver.resolve(block, self._constraints(block, verdicts), kb)
            if sorted(n for cluster in clusters for n in cluster.members) != list(range(len(block))):
                raise PluginError(f"the resolver '{resolver.name}' must put each profile in one cluster.")
            taken: set[str] = set()
            for cluster in sorted(clusters, key=lambda cluster: min(cluster.members)):
                identity = self._identity(cluster, block[cluster.members[0]], taken, kb)
                self.identities |= {number: identity for n in cluster.members for number in numbers[block[n]]}
            self.suggestions = [
                SuggestedMerge(numbers[block[s.one]][0], numbers[block[s.other]][0], s.confidence, s.reason)
                for s in suggestions
            ]

    def _identity(self, cluster: Cluster, first: Profile, taken: set[str], kb: Knowledge) -> Identity:
        if cluster.iri:
            if cluster.iri != first.iri and not kb.entity(cluster.iri):
                raise ValueError(f"the KB has no entity {cluster.iri}")
            return Identity(cluster.iri, first.label, first.type, False)
        parts = (name_key(part).replace(" ", "_") for part in cluster.suffix.split("-") if cluster.suffix)
        name = "-".join((mint(first.label, first.type, first.document).term, *parts))
        if name in taken:
            name += f"-{digest(first, size=4)}"
        taken.add(name)
        return Identity(self._base + name, first.label, first.type, True)

    def _constraints(self, block: list[Profile], verdicts: Sequence[Verdict]) -> Constraints:
        if not verdicts:
            return Constraints()
        position = {profile: n for n, profile in enumerate(block)}
        together, apart = [], []
        for verdict in verdicts:
            one, other = (
                frozenset(position[self._members[n].profile] for n in self._named(verdict, side))
                for side in (0, 1)
            )
            if one and other and verdict.decision == "merge":
                together.append(one | other)
            elif one - other and other - one and verdict.decision == "split":
                apart.append((one - other, other - one))
        return Constraints(together, apart)

    def _named(self, verdict: Verdict, side: int) -> list[int]:
        """The members that one side of a verdict points at."""
        reference = (verdict.entity, verdict.target)[side]
        iri = reference.term if reference and not reference.minted else None
        return [
            number
            for number, member in self._members.items()
            if not member.link and ((verdict.id, side) in member.anchors or member.profile.iri == iri)
        ]

    def _meant(self, verdict: Verdict, side: int) -> list[Identity]:
        """The entities that one side of a verdict has become. With no anchor left, its IRI must do."""
        reference = (verdict.entity, verdict.target)[side]
        assert reference
        found = [self.identities[number] for number in self._named(verdict, side) if reference.minted]
        iri = self._iri(reference)
        found = found or [identity for identity in self.identities.values() if identity.iri == iri]
        found = found or [self._current(Identity(iri, reference.label, reference.type, reference.minted))]
        return sorted(set(found), key=lambda identity: (identity.minted, identity.iri != iri, identity))

    def _pairs(self, verdict: Verdict) -> Iterator[tuple[str, str]]:
        return ((one.iri, other.iri) for one in self._meant(verdict, 0) for other in self._meant(verdict, 1))

    def _iri(self, reference: Reference) -> str:
        return self._base + reference.term if reference.minted else reference.term

    def _current(self, identity: Identity) -> Identity:
        while identity.iri in self._merged:
            identity = self._merged[identity.iri]
        return identity

    def _obey(self, verdict: Verdict) -> None:
        if verdict.decision == "link":
            target = self._meant(verdict, 1)[0]
            self.identities |= {n: target for n, member in self._members.items() if member.link == verdict.id}
        elif verdict.decision == "merge":
            same = self._meant(verdict, 1) + self._meant(verdict, 0)
            kept = min(same, key=lambda identity: identity.minted)  # a KB entity keeps its IRI
            self._merged |= {identity.iri: kept for identity in same if identity.iri != kept.iri}
            self._merged.pop(kept.iri, None)
            self.identities = {number: self._current(found) for number, found in self.identities.items()}
        elif verdict.decision == "split":
            self._part(verdict)

    def _part(self, verdict: Verdict) -> None:
        """Where a split's sides are one entity, the side that is not the KB's becomes a new one."""
        side = 1 if verdict.target and verdict.target.minted else 0
        reference = (verdict.entity, verdict.target)[side]
        assert reference
        staying = {identity.iri for identity in self._meant(verdict, 1 - side)}
        name = f"{self._base}{mint(reference.label, reference.type).term}-split-{verdict.id}"
        others = {self._members[number].profile for number in self._named(verdict, 1 - side)}
        named = set(self._named(verdict, side))
        leaving = {self._members[number].profile for number in named} - others
        for number, identity in self.identities.items():
            member = self._members[number]
            if identity.iri in staying and not member.link and (number in named or member.profile in leaving):
                self.identities[number] = Identity(name, reference.label, reference.type, True)
