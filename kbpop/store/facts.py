"""Facts, and where each claim stands: its fact, its status and the verdict on it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from kbpop.plugin import Qualifiers

from .catalogue import STATUSES, Catalogue, Status, inserted
from .documents import read_qualifiers
from .periods import Period, read

Triple = tuple[str, str, str]


class Fact(NamedTuple):
    id: int
    subject: str
    predicate: str
    object: str
    symmetric: bool
    status: Status
    confidence: float
    weight: float
    """0 if no claim reaches the threshold; infinite if a person confirmed it."""
    written_periods: str = ""

    @property
    def periods(self) -> tuple[Period, ...]:
        """When it held, by the claims that count, in order of time."""
        return read(self.written_periods)

    @property
    def triple(self) -> Triple:
        return self.subject, self.predicate, self.object

    @property
    def directions(self) -> list[tuple[str, str]]:
        return [(self.subject, self.object), (self.object, self.subject)][: 1 + self.symmetric]


class Standing(NamedTuple):
    """What the map and the verdicts make of a claim."""

    claim: int
    fact: int
    reversed: bool
    """Whether the claim's subject is the object of its fact, which is symmetric."""
    subject_label: str
    object_label: str
    """Both are empty unless the entity goes by another name than the document gives it."""
    decision: str
    verdict: int | None
    changed: bool
    """Whether it has changed since a person judged it."""


class Support(NamedTuple):
    """A claim, as far as its fact's weight depends on it."""

    decision: str
    confidence: float
    passage: int
    document: int


def number_for(db: Catalogue, triple: Triple, symmetric: bool) -> tuple[int, Status]:
    """The fact's number and status. One that has to be added is weak."""
    query = "SELECT id, status FROM facts WHERE subject = ? AND predicate = ? AND object = ?"
    for number, status in db.execute(query, triple):
        return number, status
    add = "INSERT INTO facts (subject, predicate, object, symmetric) VALUES (?, ?, ?, ?)"
    return inserted(db, add, (*triple, symmetric)), "weak"


def numbered(db: Catalogue, numbers: Iterable[int]) -> list[Fact]:
    query = "SELECT * FROM facts WHERE id = ?"
    return [Fact(*row) for number in sorted(numbers) for row in db.execute(query, (number,))]


def stating(db: Catalogue, triple: Triple) -> Fact | None:
    """The fact of a triple, which for a symmetric relation may be stored the other way round."""
    query = (
        "SELECT * FROM facts WHERE subject = ?1 AND predicate = ?2 AND object = ?3 UNION ALL "
        "SELECT * FROM facts WHERE subject = ?3 AND predicate = ?2 AND object = ?1 AND symmetric"
    )
    return next(map(Fact._make, db.execute(query, triple)), None)


def of_claim(db: Catalogue, document: str, key: str) -> Fact:
    query = (
        "SELECT facts.* FROM documents JOIN claims ON claims.document = documents.id "
        "JOIN standings ON claim = claims.id JOIN facts ON facts.id = fact "
        "WHERE documents.key = ? AND claims.key = ?"
    )
    return Fact(*db.execute(query, (document, key)).fetchone())


def in_document(db: Catalogue, document: int) -> list[Fact]:
    query = "SELECT fact FROM claims JOIN standings ON claim = id WHERE claims.document = ?"
    return numbered(db, {number for (number,) in db.execute(query, (document,))})


def documents_with(db: Catalogue, facts: Iterable[int], verdict: int | None = None) -> set[int]:
    """The documents with a claim of one of these facts, or one that stands under a verdict."""
    query = "SELECT document FROM standings WHERE {} = ?"
    wanted = [*(("fact", number) for number in facts), ("verdict", verdict)]
    return {number for column, value in wanted for (number,) in db.execute(query.format(column), (value,))}


def asserted(db: Catalogue) -> Iterator[Fact]:
    query = "SELECT * FROM facts WHERE status IN ('new', 'known') ORDER BY subject, predicate, object"
    return map(Fact._make, db.execute(query))


def asserted_of(db: Catalogue, subject: str) -> list[tuple[str, Fact]]:
    """The asserted facts that give a subject a value, with that value, the most confident first."""
    rows = db.execute(
        "SELECT object, * FROM facts WHERE subject = ?1 AND status IN ('new', 'known') UNION ALL "
        "SELECT subject, * FROM facts WHERE object = ?1 AND weight > 0 AND symmetric "
        "AND status IN ('new', 'known') ORDER BY confidence DESC, 1",
        (subject,),
    )
    return [(value, Fact(*row)) for value, *row in rows]


def about(db: Catalogue, iri: str, limit: int) -> list[Fact]:
    """The supported facts that an entity stands in, the most confident first."""
    rows = db.execute(
        "SELECT * FROM facts WHERE subject = ?1 AND weight > 0 UNION "
        "SELECT * FROM facts WHERE object = ?1 AND weight > 0 ORDER BY confidence DESC, id LIMIT ?2",
        (iri, limit),
    )
    return [Fact(*row) for row in rows]


def counts_about(db: Catalogue, iri: str, end: Literal["subject", "object"]) -> dict[str, int]:
    """By relation, the number of supported facts that have an entity at one end."""
    query = f"SELECT predicate, count(*) FROM facts WHERE {end} = ? AND weight > 0 GROUP BY predicate"
    return dict(db.execute(query, (iri,)))


def having(
    db: Catalogue, iri: str, end: Literal["subject", "object"], predicate: str, offset: int, limit: int
) -> list[Fact]:
    """Some of those facts, of one relation, the most confident first."""
    query = (
        f"SELECT * FROM facts WHERE {end} = ? AND predicate = ? AND weight > 0 "
        "ORDER BY confidence DESC, id LIMIT ? OFFSET ?"
    )
    return [Fact(*row) for row in db.execute(query, (iri, predicate, limit, offset))]


def is_in_a_fact(db: Catalogue, iri: str, statuses: Sequence[Status] = STATUSES) -> bool:
    """Whether an entity stands in a supported fact with one of these statuses."""
    query = (
        f"SELECT 1 FROM facts WHERE {{}} = ? AND weight > 0 AND status IN ({', '.join('?' * len(statuses))})"
    )
    values = (iri, *statuses)
    return any(db.execute(query.format(end), values).fetchone() for end in ("subject", "object"))


def rivals(db: Catalogue, subject: str, predicate: str, symmetric: bool) -> list[tuple[str, Fact]]:
    """The supported facts that give a subject a value, with that value, strongest first."""

    def having(end: str) -> Iterator[Fact]:
        query = f"SELECT * FROM facts WHERE {end} = ? AND predicate = ? AND weight > 0"
        return map(Fact._make, db.execute(query, (subject, predicate)))

    found = [(fact.object, fact) for fact in having("subject")]
    if symmetric:
        found += [(fact.subject, fact) for fact in having("object")]
    return sorted(found, key=lambda pair: -pair[1].weight)


def support(db: Catalogue, fact: int) -> Iterator[Support]:
    """Claims with no verdict, the most confident first; then accepted ones; then rejected ones."""
    query = (
        "SELECT decision, confidence, passage, document FROM standings WHERE fact = ? "
        "ORDER BY decision, confidence DESC, passage"
    )
    return map(Support._make, db.execute(query, (fact,)))


def qualifiers(db: Catalogue, fact: int, threshold: float) -> list[tuple[Qualifiers, str]]:
    """The distinct qualifiers of a fact's claims that count, each with its earliest document's date."""
    query = (
        "SELECT qualifiers, min(nullif(date, '')) FROM standings INDEXED BY standings_by_period "
        "CROSS JOIN documents ON id = document WHERE fact = ? AND qualifiers != '' "
        "AND (decision = 'accept' OR decision = '' AND confidence >= ?) GROUP BY qualifiers"
    )
    return [(read_qualifiers(given), date or "") for given, date in db.execute(query, (fact, threshold))]


def is_confirmed(db: Catalogue, fact: int) -> bool:
    return bool(
        db.execute("SELECT 1 FROM standings WHERE fact = ? AND decision = 'accept'", (fact,)).fetchone()
    )


def count_claims(db: Catalogue, fact: int) -> int:
    return int(db.execute("SELECT count(*) FROM standings WHERE fact = ?", (fact,)).fetchone()[0])


def set_weights(db: Catalogue, facts: Iterable[Fact]) -> None:
    query = "UPDATE facts SET confidence = ?, weight = ?, periods = ? WHERE id = ?"
    db.executemany(query, [(fact.confidence, fact.weight, fact.written_periods, fact.id) for fact in facts])


def set_status(db: Catalogue, fact: int, status: Status) -> None:
    db.execute("UPDATE facts SET status = ? WHERE id = ?", (status, fact))


def pass_on_status(db: Catalogue, fact: int, status: Status, threshold: float) -> list[int]:
    """Give a fact's status to those of its claims that count. Returns the ones that changed."""
    query = (
        "UPDATE standings SET status = ?2 WHERE fact = ?1 AND status != ?2 "
        "AND (decision = 'accept' OR decision = '' AND confidence >= ?3) RETURNING claim"
    )
    return [claim for (claim,) in db.execute(query, (fact, status, threshold))]


def remove(db: Catalogue, numbers: Iterable[int]) -> None:
    db.executemany("DELETE FROM facts WHERE id = ?", [(number,) for number in numbers])


def add_nestings(db: Catalogue, nestings: Iterable[tuple[str, int]]) -> None:
    """Note that each fact's status rests on what a place lies in."""
    db.executemany("INSERT OR IGNORE INTO nestings VALUES (?, ?)", nestings)


def resting_on(db: Catalogue, place: str) -> list[int]:
    return [number for (number,) in db.execute("SELECT fact FROM nestings WHERE place = ?", (place,))]


def standings_in(db: Catalogue, document: int) -> dict[str, Standing]:
    """By the claim's key."""
    columns = ", ".join(f"standings.{name}" for name in Standing._fields)
    query = f"SELECT key, {columns} FROM claims JOIN standings ON claim = id WHERE claims.document = ?"
    return {key: Standing(*rest) for key, *rest in db.execute(query, (document,))}


def add_standings(db: Catalogue, standings: Iterable[tuple[Standing, Status]]) -> None:
    """The claim's own columns are copied, for the indexes' sake."""
    query = (
        "INSERT INTO standings SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, "
        "document, relation, confidence, passage, qualifiers FROM claims WHERE id = ?1"
    )
    db.executemany(query, [(*standing, status) for standing, status in standings])


def remove_standings(db: Catalogue, claims: Iterable[int]) -> None:
    db.executemany("DELETE FROM standings WHERE claim = ?", [(claim,) for claim in claims])


def judged_documents(db: Catalogue) -> list[int]:
    query = "SELECT id FROM documents WHERE id IN (SELECT document FROM standings WHERE verdict IS NOT NULL)"
    return [number for (number,) in db.execute(f"{query} ORDER BY key")]


def judged_confidences(db: Catalogue) -> dict[int, float]:
    """By verdict, the confidence of the claim that stands under it."""
    query = "SELECT verdict, max(confidence) FROM standings WHERE verdict IS NOT NULL GROUP BY verdict"
    return dict(db.execute(query))


def tallies(db: Catalogue, rows: Literal["standings", "facts"]) -> dict[tuple[str, Status], int]:
    """Counts by relation and status. They are kept as rows change, so size does not slow them."""
    query = "SELECT first, second, count FROM tallies WHERE rows = ? AND count"
    return {(relation, status): count for relation, status, count in db.execute(query, (rows,))}


def totals(db: Catalogue, rows: Literal["standings", "facts"]) -> dict[str, int]:
    """Counts by status."""
    counts: dict[str, int] = {status: 0 for status in STATUSES if (rows, status) != ("facts", "rejected")}
    for (_, status), count in tallies(db, rows).items():
        counts[status] += count
    return counts
