"""`smm`'s time per token as its dictionary grows, and the recall of the index behind distance features.

Run as `python -m benchmarks.dictionary_size DATA [--store DIR]`.
"""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import extract

from kbpop.kb.index import empty_knowledge
from kbpop.plugin import LITERAL_TYPES, Knowledge, name_key
from kbpop.training.labelled import read_labelled
from kbpop_segmenters.recognisers import Smm
from kbpop_segmenters.similarity import JARO_WINKLER, SimilarityIndex
from kbpop_segmenters.spellings import CLOSE

from .harness import run_with_yago, table

SIZES = (10_000, 1_000_000)
DOCUMENTS, QUERIES = 500, 300
LEAST = 0.5
"""No lower similarity gives a feature."""


def full_scan(dictionaries: Sequence[Sequence[str]], queries: Sequence[str]) -> NDArray[np.float64]:
    """What `SimilarityIndex.nearest` stands in for. It skips only entries that must score 0."""
    uses = Counter(word for own in dictionaries for entry in own for word in set(entry.split()))
    size, vocabulary = sum(map(len, dictionaries)), list(uses)
    holders = defaultdict(list)
    for number, own in enumerate(dictionaries):
        for entry in own:
            for word in entry.split():
                holders[word].append((number, entry))

    def vector(phrase: str) -> dict[str, float]:
        weights = {word: math.log((size + 1) / (uses[word] + 0.5)) for word in phrase.split()}
        norm = math.hypot(*weights.values())
        return {word: weight / norm for word, weight in weights.items()}

    def close(one: str, others: Sequence[str]) -> dict[str, float]:
        found = extract(one, others, scorer=JaroWinkler.similarity, score_cutoff=CLOSE - 0.01, limit=None)
        return {other: similarity for other, similarity, _ in found if np.float32(similarity) >= CLOSE}

    best = np.zeros((len(queries), len(dictionaries), 4))
    for query, own_best in zip(queries, best, strict=True):
        q = vector(query)
        variants = {word: close(word, vocabulary) for word in q}
        for number, entry in {held for near in variants.values() for word in near for held in holders[word]}:
            e = vector(entry)
            shared = q.keys() & e.keys()
            closest = {word: max((variants[word].get(other, 0), e[other]) for other in e) for word in q}
            jaccard, tfidf = len(shared) / len(q | e), sum(q[word] * e[word] for word in shared)
            soft = min(1, sum(q[word] * math.prod(closest[word]) for word in q))
            own_best[number] = np.maximum(own_best[number], (jaccard, tfidf, soft, 0))
        own_best[:, JARO_WINKLER] = [max(close(query, own).values(), default=0) for own in dictionaries]
    return best


def recall(names: Sequence[str], queries: Sequence[str]) -> float:
    """The share of the similarities that would give a feature, which the index gets right."""
    found, expected = SimilarityIndex([names]).nearest(queries), full_scan([names], queries)
    return float(np.isclose(found, expected, atol=1e-5)[expected >= LEAST].mean())


def grown(names: Sequence[str], size: int) -> list[str]:
    """A sample of the names. If more are needed, they join the start of one name to the end of another."""
    draw = random.Random(0)
    chosen = set(draw.sample(names, min(size, len(names))))
    while len(chosen) < size:
        one, other = (name.split() for name in draw.choices(names, k=2))
        chosen.add(" ".join(one[:1] + (other[1:] or other)))
    return sorted(chosen)


def report(data: Path, kb: Knowledge, folder: Path) -> None:
    train, tune = (
        read_labelled(data / "labelled" / f"wiki-{part}.jsonl.gz", kb.ontology) for part in ("train", "tune")
    )
    unseen, names = [example.analysis for example in tune], sorted({name for name, _ in kb.names() if name})

    def listing(size: int) -> tuple[str]:
        (folder / f"{size}.txt").write_text("\n".join(grown(names, size)).title(), encoding="utf-8")
        return (f"MISC={folder / f'{size}.txt'}",)

    lists = [listing(size) for size in SIZES]

    def timings(dictionary: str) -> list[str]:
        trained, cells = Smm(dictionary=dictionary, word_lists=lists[0]), []
        trained.fit(train[:DOCUMENTS], empty_knowledge())
        trained.save(folder)
        for word_lists in lists:
            recogniser, times = Smm(word_lists=word_lists), [time.process_time()]
            recogniser.load(folder)
            for batch in ([example.analysis for example in train[:DOCUMENTS]], unseen):
                recogniser.recognise(batch, empty_knowledge())
                times.append(time.process_time())
            each = (times[2] - times[1]) / sum(len(analysis.tokens) for analysis in unseen)
            cells.append(f"{each * 1e6:.1f} µs ({times[1] - times[0]:.0f} s)")
        return cells

    table(
        "Time per token, and to warm up, with a word list of so many names",
        ["Features", *(f"{size:,}" for size in SIZES)],
        ([dictionary, *timings(dictionary)] for dictionary in ("binary", "distance")),
    )
    mentioned = {name_key(a.text(m)) for a in unseen for m in a.mentions if m.type not in LITERAL_TYPES}
    queries = random.Random(0).sample(sorted(mentioned - {""}), QUERIES)
    print(f"\nRecall among {len(names):,} names, for {QUERIES} of wiki-tune's: {recall(names, queries):.1%}")


if __name__ == "__main__":
    run_with_yago(report, __doc__)
