"""The files that the bundled model learns from, besides those of the data folder."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from kbpop.training.labelled import Record, read_records

PAIRS_PER_PROPERTY = 90


def sample_of_pairs(path: Path) -> Iterator[Record]:
    """The first rows of each Wikidata property. All of them would outweigh the documents."""
    taken: Counter[str] = Counter()
    for record in read_records(path):
        property_ = record["source_facts"][0][1]
        taken[property_] += 1
        if taken[property_] <= PAIRS_PER_PROPERTY:
            yield record


def write_records(records: Iterable[Record], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path
