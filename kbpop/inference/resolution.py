"""Keeping the map from local entities to IRIs up to date. A change resolves only the blocks it touches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, cast

from kbpop.extraction.contracts import blaming
from kbpop.plugin import Knowledge, LocalEntity, Mention, PluginError, Resolver, Statement, name_key
from kbpop.store import facts, identities
from kbpop.store.catalogue import Catalogue
from kbpop.store.identities import Identity, StoredProfile
from kbpop.store.journal import Verdict
from kbpop.store.records import DocumentRecord
from kbpop.store.vocabulary import value_of

from .blocks import Block, Member, keys_of
from .changes import Changes
from .verdicts import UNJUDGED, Reviewed

_CACHED_PROFILES = 100_000
_UNRESOLVED = StoredProfile("", None)


class EntityMap:
    def __init__(self, db: Catalogue, resolver: Resolver, kb: Knowledge, base: str) -> None:
        self._db = db
        self._resolver = resolver
        self._kb = kb
        self._base = base
        self._numbers: dict[Member, int] = {}
        self._touched: set[str] = set()
        """Blocking keys."""
        self._added: dict[int, Member] = {}
        self._left: set[int] = set()
        """Profiles that have lost a local entity, and perhaps their last."""
        self._former: dict[int, dict[str, int]] = {}
        """For documents that are being replaced, each entity's profile by its name."""
        self._successions: set[tuple[int, int]] = set()
        """A local entity's old profile and its new one."""
        self._joins: dict[str, list[Verdict]] = {}

    def obey(self, standing: Sequence[Verdict]) -> None:
        """Take the verdicts in force."""
        self._joins = defaultdict(list)
        for verdict in standing:
            for key in keys_of(verdict) if verdict.target else ():
                self._joins[key].append(verdict)

    def touch(self, verdict: Verdict) -> None:
        """Note that a verdict has been given or undone."""
        if verdict.target:
            self._touched |= keys_of(verdict)
        if verdict.decision == "merge" and verdict.entity and not verdict.entity.minted:
            identities.remove_alias(self._db, verdict.entity.term)

    def touch_all(self) -> None:
        for number in identities.profile_numbers(self._db):
            self._touched |= Member.loads(identities.profile(self._db, number).data).blocking_keys()

    def leave(self, document: int, record: DocumentRecord) -> None:
        """Take out a document that is about to be removed or replaced."""
        profiles = identities.profiles_in(self._db, document)
        self._former[document] = {
            name_key(entity.label): profiles[n] for n, entity in enumerate(record.entities) if n in profiles
        }
        self._left.update(profiles.values())
        identities.set_profiles(self._db, document, {})

    def enter(self, document: int, reviewed: Reviewed) -> None:
        """Give each of a document's entities its profile."""
        old = identities.profiles_in(self._db, document)
        new = {n: self._number(member) for n, member in self._members(reviewed)}
        if former := self._former.pop(document, None):
            names = ((name_key(reviewed.entities[n].label), profile) for n, profile in new.items())
            self._successions.update((former[name], profile) for name, profile in names if name in former)
        if new != old:
            extracted = len(reviewed.record.entities)
            self._successions.update((old[n], new[n]) for n in old.keys() & new.keys() if n < extracted)
            self._left.update(old.values())
            identities.set_profiles(self._db, document, new)

    def settle(self, view: int, exported: int, changes: Changes) -> set[int]:
        """Resolve the touched blocks. Returns the documents in which an entity has become another.

        `view` is the number of the view that is being made, and `exported` that of the last one exported.
        """
        db = self._db
        before = {old: identities.profile(db, old).identity for old, new in self._successions if old != new}
        moves = [(before[old], new) for old, new in self._successions if old != new]
        self._drop_unused(changes)
        identities.add_keys(
            db, [(key, n) for n, member in self._added.items() for key in member.blocking_keys()]
        )
        self._touched.update(key for member in self._added.values() for key in member.blocking_keys())
        moved: set[int] = set()
        while self._touched:
            stored, members, verdicts = self._block(self._touched.pop())
            if not members:
                continue
            block = Block(members, verdicts, self._resolver, self._kb, self._base)
            for number in self._record(block, stored, view, changes):
                moves.append((stored[number].identity, number))
                moved.update(identities.documents_with(db, number))
        self._follow(moves, exported, changes)
        self._added, self._former, self._successions = {}, {}, set()
        return moved

    def _members(self, reviewed: Reviewed) -> Iterator[tuple[int, Member]]:
        local = _LocalEntities(reviewed)
        record = reviewed.record
        with blaming(self._resolver.name):
            profiles = self._resolver.profiles(record.document, record.key, local.entities, self._kb)
        if len(profiles) != len(local.entities):
            raise PluginError(f"the resolver '{self._resolver.name}' must give a profile for each entity.")
        for n, profile in zip(local.positions, profiles, strict=True):
            yield n, Member(profile, tuple(reviewed.anchors.get(n, ())), reviewed.links.get(n, 0))

    def _number(self, member: Member) -> int:
        if member not in self._numbers:
            if len(self._numbers) > _CACHED_PROFILES:
                self._numbers.clear()
            self._numbers[member], added = identities.profile_number(self._db, member.dumps())
            if added:
                self._added[self._numbers[member]] = member
        return self._numbers[member]

    def _drop_unused(self, changes: Changes) -> None:
        for number in self._left:
            if not identities.is_used(self._db, number):
                data, identity = identities.profile(self._db, number)
                member = Member.loads(data)
                identities.remove_profile(self._db, number, member.blocking_keys())
                self._numbers.pop(member, None)
                self._added.pop(number, None)
                self._touched |= member.blocking_keys()
                if identity:
                    changes.entities.add(identity.iri)
        self._left = set()

    def _block(self, first: str) -> tuple[dict[int, StoredProfile], dict[int, Member], list[Verdict]]:
        """All the profiles and verdicts that can be reached from a key."""
        stored: dict[int, StoredProfile] = {}
        members: dict[int, Member] = {}
        verdicts: dict[int, Verdict] = {}
        waiting, seen = [first], {first}
        for key in waiting:
            reached: set[str] = set()
            for number in identities.with_key(self._db, key):
                if number not in stored:
                    added = self._added.get(number)
                    stored[number] = _UNRESOLVED if added else identities.profile(self._db, number)
                    members[number] = added or Member.loads(stored[number].data)
                    reached |= members[number].blocking_keys()
            for verdict in self._joins.get(key, ()):
                verdicts[verdict.id] = verdict
                reached |= keys_of(verdict)
            waiting += reached - seen
            seen |= reached
        self._touched -= seen
        return stored, members, [verdicts[number] for number in sorted(verdicts)]

    def _record(
        self, block: Block, stored: dict[int, StoredProfile], view: int, changes: Changes
    ) -> list[int]:
        """Store a block's outcome. Returns the profiles that had another identity before."""
        since: dict[str, int] = {}
        for _, old in stored.values():
            if old:
                since[old.iri] = min(old.since, since.get(old.iri, view))
        found = {n: new._replace(since=since.get(new.iri, view)) for n, new in block.identities.items()}
        changed = {number: new for number, new in found.items() if new != stored[number].identity}
        identities.identify(self._db, changed)
        if len(stored) > 1 or not self._added.keys() >= stored.keys():
            identities.suggest(self._db, stored, block.suggestions)
        for iri, kept in block.given_up.items():
            changes.entities.update(identities.add_alias(self._db, iri, kept))
        for iri in {new.iri for new in changed.values()}:
            if identities.remove_alias(self._db, iri) or iri in since:
                changes.entities.add(iri)
        moved = []
        for number, new in changed.items():
            if old := stored[number].identity:
                changes.entities.update((old.iri, new.iri))
                if (old.iri, old.renamed and old.label) != (new.iri, new.renamed and new.label):
                    moved.append(number)
        return moved

    def _follow(self, moves: list[tuple[Identity | None, int]], exported: int, changes: Changes) -> None:
        """An exported IRI that has gone, because all that it stood for became one other, leads there."""
        targets: dict[str, set[str]] = defaultdict(set)
        for old, number in moves:
            seen = old and old.minted and (old.since <= exported or identities.aliases_of(self._db, old.iri))
            if old and seen and identities.is_used(self._db, number):
                new = identities.profile(self._db, number).identity
                targets[old.iri].update([new.iri] if new else ())
        for iri, (target, *others) in targets.items():
            if not others and not identities.description(self._db, iri) and facts.is_in_a_fact(self._db, iri):
                changes.entities.update(identities.add_alias(self._db, iri, target))


class _LocalEntities:
    """A document's entities as a resolver gets them, without the values."""

    def __init__(self, reviewed: Reviewed) -> None:
        self._reviewed = reviewed
        self.positions = {
            n: position
            for position, n in enumerate(n for n, e in enumerate(reviewed.entities) if not e.is_value)
        }

    @cached_property
    def entities(self) -> list[LocalEntity]:
        records = self._reviewed.entities
        mentions: dict[int, list[Mention]] = defaultdict(list)
        for start, end, n, kind in self._reviewed.record.mentions:
            if n in self.positions:
                mentions[n].append(Mention(start, end, records[n].type, cast(Literal["name"], kind)))
        statements = self._statements()
        return [
            LocalEntity(
                e.label, e.type, "" if e.minted else e.term, e.page, e.is_local, mentions[n], statements[n]
            )
            for n in self.positions
            for e in [records[n]]
        ]

    def _statements(self) -> dict[int, list[Statement]]:
        statements: dict[int, list[Statement]] = defaultdict(list)
        for claim in self._reviewed.claims:
            decision = self._reviewed.judgments.get(claim.key, UNJUDGED).decision
            confidence = 1.0 if decision == "accept" else claim.confidence
            ends = claim.subject.entity, claim.object.entity
            for inverse, (own, other) in enumerate((ends, ends[::-1]) if decision != "reject" else ()):
                value = self.positions.get(other)
                end = value_of(self._reviewed.entities[other].term) if value is None else value
                statements[own].append(
                    Statement(claim.relation, bool(inverse), end, claim.qualifiers, confidence)
                )
        return statements
