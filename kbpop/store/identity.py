"""Which entity a document means: after corrected links come splits by birth date, then merges."""

import sqlite3
from collections.abc import Collection

from kbpop.plugin import Ontology

from .findings import Thing
from .journal import Verdict
from .rulings import Ruled, Rulings
from .values import date_parts
from .vocabulary import PREFIXES, YAGO, digest, value_of

_BIRTH_DATE = {f"{YAGO}wasBornOnDate", f"{PREFIXES['schema']}birthDate"}
_BELIEVED = 0.5
"""The confidence at which a birth date counts. Not the store's threshold, or IRIs would change with it."""


class Identity:
    def __init__(
        self, db: sqlite3.Connection, ontology: Ontology, base: str, verdicts: list[Verdict]
    ) -> None:
        relations = ontology.relations.values()
        self._db = db
        self._birth = {r.iri for r in relations if _BIRTH_DATE & {r.iri, *r.equivalents}}
        self.symmetric = {r.iri for r in relations if r.symmetric}
        self.rulings = Rulings(verdicts, self.symmetric, base)
        self.rules = digest(base, sorted(self._birth), sorted(self.symmetric))

    def births(self, ruled: Ruled) -> dict[str, str]:
        """The birth date that a document gives each new entity, if it gives just one."""
        dates: dict[str, set[str]] = {}
        for reading, verdict in ruled.readings:
            if reading.predicate in self._birth:
                person, date = ruled.things[reading.subject.thing], ruled.things[reading.object.thing].term
                believed = verdict.decision == "accept" if verdict else reading.confidence >= _BELIEVED
                if believed and person.minted and date_parts(date):
                    dates.setdefault(person.term, set()).add(date)
        return {name: found[0] for name, own in dates.items() if len(found := _most_precise(own)) == 1}

    def record_births(self, document: int, births: dict[str, str]) -> set[int]:
        """Replace a document's birth dates. Returns the documents that now mean someone else."""
        old = dict(self._db.execute("SELECT name, date FROM births WHERE document = ?", (document,)))
        moved: set[int] = set()
        for name in {name for name, _ in old.items() ^ births.items()}:
            before = self._namesakes(name)
            self._db.execute("DELETE FROM births WHERE document = ? AND name = ?", (document, name))
            if name in births:
                self._db.execute("INSERT INTO births VALUES (?, ?, ?)", (name, births[name], document))
            for date, suffix in self._namesakes(name).items():
                if before.get(date, suffix) != suffix:
                    rows = self._db.execute(
                        "SELECT document FROM births WHERE name = ? AND date = ?", (name, date)
                    )
                    moved.update(number for (number,) in rows)
        return moved - {document}

    def resolve(self, ruled: Ruled, births: dict[str, str]) -> list[Thing]:
        """The document's things as the whole store knows them, with full IRIs."""
        resolved = []
        for thing in ruled.things:
            if thing.term in births:
                thing = thing._replace(term=thing.term + self._namesakes(thing.term)[births[thing.term]])
            thing = self.rulings.merged(thing)
            resolved.append(Thing(self.rulings.iri(thing), thing.label, thing.type, thing.minted))
        return resolved

    def _namesakes(self, name: str) -> dict[str, str]:
        """What each birth date given for a name adds to its IRI: nothing, unless it tells people apart."""
        dates = [d for (d,) in self._db.execute("SELECT DISTINCT date FROM births WHERE name = ?", (name,))]
        people = _most_precise(dates)
        suffixes: dict[tuple[int, ...], str] = {}
        for person in people if len(people) > 1 else ():
            parts = date_parts(person)
            for fitting in (parts[:1], parts[:2], parts)[: len(parts)]:
                suffixes[fitting] = "" if fitting in suffixes else f"-born-{value_of(person).lexical}"
        return {date: suffixes.get(date_parts(date), "") for date in dates}


def _most_precise(dates: Collection[str]) -> list[str]:
    by_parts = {date_parts(date): date for date in sorted(dates)}
    rough = {parts[:n] for parts in by_parts for n in range(1, len(parts))}
    return [date for parts, date in by_parts.items() if parts not in rough]
