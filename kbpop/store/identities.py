"""The resolver's map: each local entity has a profile, and each profile has an IRI."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import NamedTuple

from kbpop.plugin import Profile

from .catalogue import Catalogue

_IDENTITY = "iri, label, type, minted, renamed, overruled, since"


class Identity(NamedTuple):
    """The entity that a profile stands for in the whole store."""

    iri: str
    label: str
    type: str
    minted: bool
    renamed: bool = False
    """Whether the entity goes by another name than the profile's own."""
    overruled: bool = False
    """Whether a verdict, and not the resolver, gave the profile this IRI."""
    since: int = 0
    """The first view that had this IRI."""


class StoredProfile(NamedTuple):
    data: str
    identity: Identity | None
    """None until its block is resolved."""


class SuggestedMerge(NamedTuple):
    one: int
    other: int
    confidence: float
    reason: str


def profile_number(db: Catalogue, data: str) -> tuple[int, bool]:
    """The number of the profile with this data, and whether it had to be added."""
    digest = blake2b(data.encode(), digest_size=12).digest()
    for (number,) in db.execute("SELECT id FROM profiles WHERE digest = ?", (digest,)):
        return number, False
    return db.execute(
        "INSERT INTO profiles (digest, data) VALUES (?, ?)", (digest, data)
    ).lastrowid or 0, True


def profile(db: Catalogue, number: int) -> StoredProfile:
    data, iri, *rest = db.execute(
        f"SELECT data, {_IDENTITY} FROM profiles WHERE id = ?", (number,)
    ).fetchone()
    return StoredProfile(data, Identity(iri, *rest) if iri else None)


def profile_numbers(db: Catalogue) -> list[int]:
    return [number for (number,) in db.execute("SELECT id FROM profiles")]


def is_used(db: Catalogue, number: int) -> bool:
    return bool(db.execute("SELECT 1 FROM identities WHERE profile = ?", (number,)).fetchone())


def remove_profile(db: Catalogue, number: int, keys: Iterable[str]) -> None:
    db.execute("DELETE FROM profiles WHERE id = ?", (number,))
    db.execute("DELETE FROM suggestions WHERE one = ?", (number,))
    db.executemany("DELETE FROM blocks WHERE key = ? AND profile = ?", [(key, number) for key in keys])


def add_keys(db: Catalogue, keys: Iterable[tuple[str, int]]) -> None:
    db.executemany("INSERT OR IGNORE INTO blocks VALUES (?, ?)", keys)


def with_key(db: Catalogue, key: str) -> list[int]:
    return [number for (number,) in db.execute("SELECT profile FROM blocks WHERE key = ?", (key,))]


def identify(db: Catalogue, identities: Mapping[int, Identity]) -> None:
    query = f"UPDATE profiles SET ({_IDENTITY}) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
    db.executemany(query, [(*identity, number) for number, identity in identities.items()])


def suggest(db: Catalogue, block: Collection[int], suggestions: Iterable[SuggestedMerge]) -> None:
    """Replace the suggestions about some profiles."""
    db.executemany("DELETE FROM suggestions WHERE one = ?", [(number,) for number in block])
    db.executemany("REPLACE INTO suggestions VALUES (?, ?, ?, ?)", suggestions)


def suggestions(db: Catalogue) -> Iterator[SuggestedMerge]:
    """The most confident first."""
    query = (
        "SELECT suggestions.* FROM suggestions JOIN profiles AS a ON a.id = one "
        "JOIN profiles AS b ON b.id = other ORDER BY confidence DESC, a.iri, b.iri"
    )
    return map(SuggestedMerge._make, db.execute(query))


def profiles_in(db: Catalogue, document: int) -> dict[int, int]:
    """The profile of each of a document's entities, by its position."""
    return dict(db.execute("SELECT entity, profile FROM identities WHERE document = ?", (document,)))


def set_profiles(db: Catalogue, document: int, profiles: Mapping[int, int]) -> None:
    db.execute("DELETE FROM identities WHERE document = ?", (document,))
    db.executemany(
        "INSERT INTO identities VALUES (?, ?, ?)", [(document, *pair) for pair in profiles.items()]
    )


def in_document(db: Catalogue, document: int) -> dict[int, Identity]:
    """What each of a document's entities is, by its position. Values have no entry."""
    query = f"SELECT entity, {_IDENTITY} FROM identities JOIN profiles ON id = profile WHERE document = ?"
    return {entity: Identity(*rest) for entity, *rest in db.execute(query, (document,))}


def documents_with(db: Catalogue, profile: int) -> list[int]:
    return [
        number for (number,) in db.execute("SELECT document FROM identities WHERE profile = ?", (profile,))
    ]


def local_entities(db: Catalogue, iri: str, offset: int = 0, limit: int = -1) -> list[tuple[int, int]]:
    """Each document that has an entity, with the entity's position there."""
    query = (
        "SELECT document, min(entity) FROM profiles JOIN identities ON profile = id WHERE iri = ? "
        "GROUP BY document ORDER BY document LIMIT ? OFFSET ?"
    )
    return db.execute(query, (iri, limit, offset)).fetchall()


def count_documents(db: Catalogue, iri: str) -> int:
    query = "SELECT count(DISTINCT document) FROM profiles JOIN identities ON profile = id WHERE iri = ?"
    return int(db.execute(query, (iri,)).fetchone()[0])


def containing(db: Catalogue, letters: str, limit: int) -> list[tuple[str, str]]:
    """The IRIs and labels of entities that have a name with these letters in it."""
    query = (
        "SELECT DISTINCT iri, label FROM blocks CROSS JOIN profiles ON id = profile "
        "WHERE instr(key, ?) LIMIT ?"
    )
    return db.execute(query, (letters, limit)).fetchall()


def description(db: Catalogue, iri: str) -> Identity | None:
    """The label and type by which documents know an entity."""
    query = f"SELECT {_IDENTITY} FROM profiles WHERE iri = ? ORDER BY minted DESC, label, type LIMIT 1"
    return next(map(Identity._make, db.execute(query, (iri,))), None)


def spellings(db: Catalogue, iri: str) -> set[str]:
    """The labels and other names of an entity's profiles, but for those that hold in one document only."""
    found: set[str] = set()
    for (data,) in db.execute("SELECT data FROM profiles WHERE iri = ?", (iri,)):
        profile = Profile(*json.loads(data)[0])
        found.update(() if profile.document else (profile.label, *profile.names))
    return found


def iris(db: Catalogue) -> Iterator[str]:
    return (iri for (iri,) in db.execute("SELECT DISTINCT iri FROM profiles WHERE iri IS NOT NULL"))


def minted_iris(db: Catalogue) -> Iterator[str]:
    return (
        iri for (iri,) in db.execute("SELECT DISTINCT iri FROM profiles WHERE iri IS NOT NULL AND minted")
    )


def anchors(db: Catalogue, iri: str, each: int = 3, most: int = 100) -> list[tuple[str, str]]:
    """Some local entities of each profile that the resolver gave an IRI, as a document's id and a label."""
    found: list[tuple[str, str]] = []
    query = "SELECT id FROM profiles WHERE iri = ? AND NOT overruled ORDER BY digest LIMIT ?"
    for (number,) in db.execute(query, (iri, most)).fetchall():
        found += db.execute(
            "SELECT key, label FROM identities JOIN documents ON id = identities.document "
            "JOIN entities ON entities.document = id AND number = entity WHERE profile = ? LIMIT ?",
            (number, each),
        )
    return found


def add_alias(db: Catalogue, iri: str, target: str) -> list[str]:
    """Let an IRI, and those that led to it, lead to another. Returns them all."""
    moved = [iri, *aliases_of(db, iri)]
    db.executemany("REPLACE INTO aliases VALUES (?, ?)", [(old, target) for old in moved if old != target])
    return moved


def remove_alias(db: Catalogue, iri: str) -> bool:
    return bool(db.execute("DELETE FROM aliases WHERE iri = ?", (iri,)).rowcount)


def aliases_of(db: Catalogue, iri: str) -> list[str]:
    return [old for (old,) in db.execute("SELECT iri FROM aliases WHERE target = ?", (iri,))]


def alias_target(db: Catalogue, iri: str) -> str | None:
    return next(
        (target for (target,) in db.execute("SELECT target FROM aliases WHERE iri = ?", (iri,))), None
    )


def aliases(db: Catalogue) -> list[tuple[str, str]]:
    """Each former IRI, with the one that it leads to."""
    return db.execute("SELECT iri, target FROM aliases ORDER BY iri").fetchall()
