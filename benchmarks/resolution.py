"""The time and memory of resolving entities. Usage: python -m benchmarks.resolution 0.1 1

The arguments are sizes, in millions of local entities. The documents are made up, with 40 entities each.
Entities, surnames and the words of firms' names follow Zipf's law, and a name is often given in another form.
As in real articles, about a third of the people and firms stand in a claim with another. The commonest person
is in a sixth of the documents. What is timed is the store's map: profiles, blocks, clusters and their rows.
"""

import random
import resource
import statistics
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kbpop.inference.changes import Changes
from kbpop.inference.resolution import EntityMap
from kbpop.inference.verdicts import Verdicts
from kbpop.kb.index import empty_knowledge
from kbpop.ontology.terms import XSD, YAGO
from kbpop.plugin import Document
from kbpop.store import catalogue
from kbpop.store.records import (
    UNQUALIFIED,
    ClaimRecord,
    DocumentRecord,
    End,
    EntityRecord,
    MentionRecord,
    mint,
)
from kbpop.store.vocabulary import DEFAULT_BASE
from kbpop_linking.lexicon import GIVEN_NAMES
from kbpop_resolution.lexicon import COMMON_SURNAMES, FIELDS, REGIONS
from kbpop_resolution.resolver import EvidenceResolver

from .harness import print_head, print_row
from .load_scale import name as made_up

_SENTENCES = 10
"""Each has a person, a firm, a town and a work."""
_THINGS = 1_000_000
_GIVEN, _SURNAMES, _CALLINGS, _REGIONS = map(sorted, (GIVEN_NAMES, COMMON_SURNAMES, FIELDS, REGIONS))
_TRADES = ("Tools", "Bank", "Foods", "Systems", "Energy", "Group")
_FLAT = 4
"""Flattens the head of Zipf's law, as Mandelbrot did."""
_FURTHER = 10


class Thing(NamedTuple):
    """A person, with a firm, a town and a work of their own, unless a document says otherwise."""

    given: str
    surname: str
    calling: str
    born: int
    firm: str
    town: str
    region: str


def zipf(pick: random.Random, count: int) -> int:
    return int(_FLAT * (count / _FLAT) ** pick.random()) - _FLAT


def word(number: int) -> str:
    return made_up(number).rpartition("_")[2]


@cache
def thing(number: int) -> Thing:
    pick = random.Random(number)
    rank = int(200_000 ** pick.uniform(0.3, 1))  # so the commonest surname is that of 1 person in 300
    surname = _SURNAMES[rank - 38].title() if rank - 38 < len(_SURNAMES) else word(rank)
    firm = f"{word(300_000 + int(300_000 ** pick.uniform(0.4, 1)))} {pick.choice(_TRADES)}"
    town, region = (
        word(700_000 + (rank := zipf(pick, 100_000))),
        _REGIONS[(rank + (pick.random() < 0.2)) % len(_REGIONS)],
    )
    given, calling = pick.choice(_GIVEN).title(), pick.choice(_CALLINGS)
    return Thing(given, surname, calling, pick.randrange(1900, 2000), firm, town, region.title())


def record(number: int) -> DocumentRecord:
    pick, key, text = random.Random(-number - 1), f"{number:020x}", ""
    entities: list[EntityRecord] = []
    mentions, claims = [], []

    def add(before: str, entity: EntityRecord, after: str = "") -> End:
        nonlocal text
        start, text = len(text) + len(before), text + before + entity.label + after
        mentions.append(MentionRecord(start, end := start + len(entity.label), len(entities), "name"))
        entities.append(entity)
        return End(len(entities) - 1, start, end, start, end)

    for n in range(_SENTENCES):
        own = thing(zipf(pick, _THINGS))
        other = own if pick.random() < 0.7 else thing(zipf(pick, _THINGS))
        given = pick.choices((f"{own.given} ", f"{own.given} K. ", f"{own.given[0]}. ", ""), (14, 2, 1, 3))[0]
        firm = pick.choices((other.firm, f"{other.firm} Ltd", other.firm.split()[0]), (7, 2, 1))[0]
        calling = f"The {own.calling} " * (pick.random() < 0.3)
        person = add(calling, mint(given + own.surname, "PER", "" if given else key))
        ends = [(person, "worksAt", employer := add(" works at ", mint(firm, "ORG")))]
        town = add(" in ", mint(other.town, "LOC"), f", {other.region}" * (pick.random() < 0.3))
        work = add(" on ", mint(made_up(zipf(pick, _THINGS)).replace("_", " "), "MISC"), ". ")
        second = pick.choice(((employer, "isLocatedIn", town), (person, "created", work), None))
        year = EntityRecord(f'"{own.born}"^^<{XSD}gYear>', str(own.born), "TIME", False)
        ends.append(second or (person, "wasBornOnDate", add("Born ", year, ". ")))
        claims += (
            ClaimRecord(
                f"{n}{relation}", subject, YAGO + relation, object_, UNQUALIFIED, 0, len(text), n, 0.9, ""
            )
            for subject, relation, object_ in ends
            if pick.random() < 0.35
        )
    return DocumentRecord(key, "", Document(text), entities, mentions, claims)


def resolve(path: Path, numbers: Iterable[int]) -> tuple[float, float]:
    """Seconds of CPU time, without that of making up the documents, and the process's gigabytes."""
    db = catalogue.open_for_writing(path)
    entities, verdicts = (
        EntityMap(db, EvidenceResolver(), kb := empty_knowledge(), DEFAULT_BASE),
        Verdicts(db, [], set()),
    )
    assert kb.ontology  # it is read before the clock starts
    seconds = 0.0
    for number in numbers:
        reviewed, start = verdicts.apply(record(number)), time.process_time()
        entities.enter(number, reviewed)
        seconds += time.process_time() - start
    start = time.process_time()
    entities.settle(1, 0, Changes())
    db.execute("COMMIT")
    return seconds + time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def main() -> None:
    print_head("Local entities", "CPU time", "Peak memory", "One more document, median", "and slowest of 10")
    for millions in map(float, sys.argv[1:]):
        count = int(millions * 1e6 / (4 * _SENTENCES))
        with (
            TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
        ):
            (path := Path(folder, "catalogue")).touch()
            catalogue.create(path, 0)
            seconds, gigabytes = pool.submit(resolve, path, range(count)).result()
            further = [pool.submit(resolve, path, [count + n]).result()[0] for n in range(_FURTHER)]
        times = (f"{time:.2f} s" for time in (statistics.median(further), max(further)))
        print_row(f"{millions:g}M", f"{seconds:.0f} s", f"{gigabytes:.1f} GB", *times)


if __name__ == "__main__":
    main()
