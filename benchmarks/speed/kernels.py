"""`csk` beside SVM-light-TK's published times. Times are CPU times on one core, and leave out parsing."""

import resource
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from kbpop.kb.index import empty_knowledge
from kbpop.model import Model
from kbpop.plugin import Example
from kbpop.training.labelled import read_labelled
from kbpop.training.parallel import batches
from kbpop_kernels.extractors import Csk
from kbpop_kernels.table import Table

from .bench import Bench, Row, cpu_seconds

PAPER: dict[str, Any] = {
    "context": 0.0,
    "topic_pairs": False,
    "multi_instance": False,
    "relabel": False,
    "cost": 1.0,
}
"""The settings that leave only what the paper has."""
_PEER_PAIRS, _PEER_SECONDS, _PEER_RATE = 4_000, 140, 29
"""SVM-light-TK trained one relation on so many pairs in so long, and then classified so many a second."""


class _Pace(NamedTuple):
    pairs: float
    tokens: float


def rows(bench: Bench) -> Iterator[Row]:
    yield exact(bench.data)
    yield scalable(bench.data)


def exact(data: Path) -> Row:
    kb, tune = empty_knowledge(), _read(data, "wiki-tune")
    located = frozenset(
        iri for iri, relation in kb.ontology.relations.items() if relation.name == "isLocatedIn"
    )
    training = [
        replace(example, facts=frozenset(fact for fact in example.facts if fact.relation in located))
        for example in first_pairs(tune, _PEER_PAIRS, topic_pairs=False)
    ]
    csk = Csk(exact=True, **PAPER)
    csk.fit(training[:5], kb)  # compiles
    seconds = cpu_seconds(lambda: csk.fit(training, kb))
    rate = _pace(csk, first_pairs(reversed(tune), 1_000, topic_pairs=False)).pairs
    return Row(
        "Exact CSK, 4,000 pairs, one relation",
        "SVM-light-TK (not the same run)",
        "20× to train and to classify",
        f"{_PEER_SECONDS / seconds:.0f}× ({seconds:.1f} s), {rate / _PEER_RATE:.0f}× ({rate:,.0f} pairs/s)",
    )


def scalable(data: Path, pairs: int = 1_000_000) -> Row:
    """Training goes through wiki-train as often as it takes. Classifying uses the bundled weights."""
    kb, train, tune = empty_knowledge(), _read(data, "wiki-train"), _read(data, "wiki-tune")
    bundled = Csk()
    bundled.load(Model.open(None).folder / Csk.name)
    pace = _pace(bundled, tune)
    Csk().fit(tune[:5], kb)  # compiles
    quarter, whole = (first_pairs(cycle(train), size, topic_pairs=True) for size in (pairs // 4, pairs))
    brief, long = cpu_seconds(lambda: Csk().fit(quarter, kb)), cpu_seconds(lambda: Csk().fit(whole, kb))
    return Row(
        "Scalable CSK, all relations",
        "",
        "1M pairs in 10 minutes, in linear time; 20,000 pairs/s",
        f"{pairs:,} pairs in {long / 60:.1f} minutes, {long / brief:.1f}× the time of a quarter of them; "
        f"{pace.pairs:,.0f} pairs/s ({1e6 / pace.tokens:.0f} µs a token)",
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )


def first_pairs(examples: Iterable[Example], pairs: int, topic_pairs: bool) -> list[Example]:
    """The fewest leading examples that have so many pairs."""
    taken = []
    for example in examples:
        taken.append(example)
        if (pairs := pairs - len(Table([example.analysis], topic_pairs))) <= 0:
            break
    return taken


def _read(data: Path, name: str) -> list[Example]:
    return read_labelled(data / "labelled" / f"{name}.jsonl.gz", empty_knowledge().ontology)


def _pace(csk: Csk, examples: Sequence[Example]) -> _Pace:
    """Pairs and tokens a second, from analyses to claims."""
    ontology, analyses = empty_knowledge().ontology, [example.analysis for example in examples]
    csk.extract(analyses[:2], ontology)
    groups = batches(analyses, lambda analysis: len(analysis.tokens), 3_000)
    seconds = cpu_seconds(lambda: [csk.extract(group, ontology) for group in groups])
    table = Table(analyses, csk.topic_pairs)
    return _Pace(len(table) / seconds, len(table.word) / seconds)
