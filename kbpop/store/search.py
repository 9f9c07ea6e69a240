"""Finding claims by relation, document, entity, confidence, status and words."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from kbpop.plugin import name_key

from . import claims
from .catalogue import ASSERTED, Catalogue, Status
from .claims import StoredClaim
from .facts import tallies
from .vocabulary import expand

MOST_COUNTED = 10_000
"""A search that has to visit its matches counts and ranks no more than this many."""
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
"""Letters that are no plain letter with an accent, as people type them."""
_PRIME = 2**31 - 1


@dataclass(frozen=True)
class Filter:
    """What is left out does not narrow the search."""

    statuses: Sequence[Status] = ASSERTED
    relation: str = ""
    """An IRI, a prefixed name or a bare name."""
    document: str = ""
    """A document's id, or a file's name as `export` shows it. If it is neither, a part of files' names."""
    entity: str = ""
    """The IRI of the subject or the object."""
    text: str = ""
    """Words that all stand in the labels, the value or the evidence. A * makes the last one a prefix."""
    min_confidence: float = 0.0
    max_confidence: float = 1.0
    reviewed: bool | None = None
    changed: bool = False
    """Only claims that have changed since they were judged."""


class Page(NamedTuple):
    claims: list[StoredClaim]
    total: int
    capped: bool
    """Whether there are more matches than `total`, which a narrower search would reach."""


def index(db: Catalogue, words: Iterable[tuple[int, str]]) -> None:
    """Let claims be found by words, which are given as name keys."""
    db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", ((n, plain(text)) for n, text in words))


def unindex(db: Catalogue, words: Iterable[tuple[int, str]]) -> None:
    """The index keeps no text, so it must be given just what `index` was."""
    query = "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)"
    db.executemany(query, ((n, plain(text)) for n, text in words))


def plain(key: str) -> str:
    """A name key as it is typed on an English keyboard."""
    return key if key.isascii() else key.translate(_PLAIN)


def search(
    db: Catalogue, wanted: Filter | None = None, offset: int = 0, limit: int = 50, ascending: bool = False
) -> Page:
    """A page of the matching claims, the most confident first."""
    wanted = wanted or Filter()
    offset, limit = max(offset, 0), max(limit, 0)
    groups = {
        (status, predicate): count
        for (predicate, status), count in tallies(db, "standings").items()
        if status in wanted.statuses and names_relation(wanted.relation or predicate, predicate)
    }
    where = "confidence BETWEEN ? AND ?"
    if wanted.reviewed is not None:
        where += f" AND verdict IS {'NOT ' * wanted.reviewed}NULL"
    bounds = (wanted.min_confidence, wanted.max_confidence)
    ranked: Iterator[tuple[float, int]]
    if narrowing := _narrowing(db, wanted):
        # The first source of candidates drives the search; the others only check them.
        (driver, arguments), *checks = narrowing
        where += "".join(f" AND +claim IN ({check})" for check, _ in checks)
        rows = db.execute(
            f"SELECT confidence, claim, status, predicate FROM ({driver}) AS found "
            f"CROSS JOIN standings ON claim = found.id WHERE {where}",
            (*arguments, *bounds, *(argument for _, own in checks for argument in own)),
        )
        allowed = ((score, claim) for score, claim, *group in rows if tuple(group) in groups)
        found = list(islice(allowed, MOST_COUNTED + 1))
        total, capped = min(len(found), MOST_COUNTED), len(found) > MOST_COUNTED
        ranked = iter(sorted(found[:MOST_COUNTED], reverse=not ascending))
    else:
        # Each status and relation has its claims in order in the index, so merging them needs no sort.
        query = (
            f"FROM standings INDEXED BY standings_by_status WHERE status = ? AND predicate = ? AND {where}"
        )
        order = "ORDER BY confidence, claim" if ascending else "ORDER BY confidence DESC, claim DESC"
        cursors = [db.execute(f"SELECT confidence, claim {query} {order}", (*g, *bounds)) for g in groups]
        ranked = heapq.merge(*cursors, reverse=not ascending)
        total, capped = _count(db, groups, bounds, wanted.reviewed), False
    numbers = [number for _, number in islice(ranked, offset, offset + limit)]
    return Page(list(claims.numbered(db, numbers)), total, capped)


def sample(db: Catalogue, seed: int, limit: int) -> list[StoredClaim]:
    """The first of the claims with no verdict, in a random order that a seed fixes."""
    mixed = f"((claim * 1103515245 + ?1) % {_PRIME})"
    query = (
        f"SELECT claim FROM standings WHERE verdict IS NULL ORDER BY {mixed} * {mixed} % {_PRIME} LIMIT ?2"
    )
    return list(claims.numbered(db, [number for (number,) in db.execute(query, (seed % _PRIME, limit))]))


def names_relation(name: str, iri: str) -> bool:
    return expand(name) == iri or name.casefold() == re.split("[/#]", iri)[-1].casefold()


def _narrowing(db: Catalogue, wanted: Filter) -> list[tuple[str, tuple[str, ...]]]:
    """Queries for the ids of candidates, the one likely to give fewest first."""
    found: list[tuple[str, tuple[str, ...]]] = []
    if wanted.changed:
        found.append(("SELECT claim AS id FROM standings WHERE changed", ()))
    if wanted.document:
        documents = (
            "SELECT id FROM documents WHERE key = ? UNION ALL "
            "SELECT documents.id FROM files JOIN documents ON file = files.id WHERE name = ?"
        )
        arguments: tuple[str, ...] = (wanted.document,) * 2
        if not db.execute(documents, arguments).fetchone():
            documents = (
                "SELECT documents.id FROM files JOIN documents ON file = files.id "
                "WHERE instr(lower(name), lower(?))"
            )
            arguments = (wanted.document,)
        found.append((f"SELECT id FROM claims WHERE document IN ({documents})", arguments))
    if wanted.entity:
        query = (
            "SELECT DISTINCT claims.id FROM profiles JOIN identities ON profile = profiles.id "
            "JOIN claims USING (document) WHERE iri = ? AND entity IN (subject, object)"
        )
        found.append((query, (expand(wanted.entity),)))
    if wanted.text.strip():
        words = " ".join(f'"{word}"' for word in plain(name_key(wanted.text)).split()) or '""'
        words += "*" * wanted.text.rstrip().endswith("*")
        found.append(("SELECT rowid AS id FROM words WHERE words MATCH ?", (words,)))
    if wanted.reviewed:
        found.append(("SELECT claim AS id FROM standings WHERE verdict IS NOT NULL", ()))
    return found


def _count(
    db: Catalogue, groups: dict[tuple[Status, str], int], bounds: tuple[float, float], reviewed: bool | None
) -> int:
    total = sum(groups.values())
    if bounds != (0, 1):
        query = (
            "SELECT count(*) FROM standings WHERE status = ? AND predicate = ? AND confidence BETWEEN ? AND ?"
        )
        total = sum(db.execute(query, (*group, *bounds)).fetchone()[0] for group in groups)
    if reviewed is False:
        rows = db.execute(
            "SELECT status, predicate FROM standings INDEXED BY standings_by_verdict "
            "WHERE verdict IS NOT NULL AND confidence BETWEEN ? AND ?",
            bounds,
        )
        total -= sum(row in groups for row in rows)
    return total
