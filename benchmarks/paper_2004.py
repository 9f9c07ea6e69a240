"""Cohen and Sarawagi's experiments (KDD 2004), on WikiGold and on US addresses.

Run as `python -m benchmarks.paper_2004 DATA [--store DIR]`.
"""

import gzip
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Document, Example, Knowledge, Mention
from kbpop.training.conll import read_conll
from kbpop.training.parses import parse_cached
from kbpop_segmenters.recognisers import HmmVp1, HmmVp4, LookUp, Smm

from .harness import run_with_yago, table

SPLITS, SHARE = 7, 0.1
LEARNERS = {"hmm-vp1": HmmVp1, "hmm-vp4": HmmVp4, "smm": Smm}
FEATURES = ("none", "binary", "distance")
PAPER = {"features": "paper", "k": 2, "beta": 0.05, "epochs": 20, "order": 1}
PLAIN = {"dropout": 0, "hide": 0, "blind": 0}
"""kbpop's additions, turned off."""
_FIELDS = {"5": "City", "6": "State"}
_STATES = (
    "AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY "
    "NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY"
)


def entity_f1(found: Iterable[Sequence[Mention]], examples: Iterable[Example]) -> float:
    """A partial match earns nothing."""
    right = total = 0
    for mentions, example in zip(found, examples, strict=True):
        right += len(set(mentions) & set(example.analysis.mentions))
        total += len(mentions) + len(example.analysis.mentions)
    return 200 * right / total


def only(type_: str, example: Example) -> Example:
    mentions = tuple(mention for mention in example.analysis.mentions if mention.type == type_)
    return replace(example, analysis=replace(example.analysis, mentions=mentions))


class Task:
    """Finding one type of name, with one dictionary."""

    def __init__(self, examples: Sequence[Example], type_: str, names: Iterable[str], folder: Path) -> None:
        self.examples = [only(type_, example) for example in examples]
        file = Path(tempfile.mkdtemp(dir=folder), "names.txt")
        file.write_text("\n".join(name.title() for name in names), encoding="utf-8")
        lists = (f"{type_}={file}",)
        self._look_up = LookUp(word_lists=lists)
        self._learners: dict[str, Any] = {
            name: learner(word_lists=lists) for name, learner in LEARNERS.items()
        }
        self.seconds: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._scored = cache(self._f1)

    def look_up(self) -> float:
        found = self._look_up.recognise([e.analysis for e in self.examples], empty_knowledge())
        return entity_f1(found, self.examples)

    def f1(self, name: str, dictionary: str, share: float = SHARE, **settings: Any) -> float:
        """The mean over the splits, which are by document and the same for every learner."""
        return self._scored(name, dictionary, share, **settings)

    def _f1(self, name: str, dictionary: str, share: float, **settings: Any) -> float:
        learner, kb, scores = self._learners[name], empty_knowledge(), []
        vars(learner).update(PAPER | PLAIN | settings, dictionary=dictionary)  # so that it keeps its index
        for seed in range(SPLITS):
            shuffled = random.Random(seed).sample(self.examples, len(self.examples))
            cut = round(share * len(shuffled))
            started = time.process_time()
            learner.fit(shuffled[:cut], kb)
            if seed and share == SHARE and not settings:  # the first split may compile, or build an index
                self.seconds[name, dictionary] += time.process_time() - started
            scores.append(
                entity_f1(learner.recognise([e.analysis for e in shuffled[cut:]], kb), shuffled[cut:])
            )
        return mean(scores)


def read_addresses(paths: Iterable[Path]) -> list[Example]:
    documents, fields = [], []
    for record in (record for path in paths for record in path.read_text().strip().split("\n\n")):
        text, mentions = "", []
        for line in record.strip().splitlines():
            segment, _, field = (part.strip() for part in line.rpartition("|"))
            if field in _FIELDS:
                mentions.append(Mention(len(text), len(text) + len(segment.rstrip(",")), _FIELDS[field]))
            text += segment + " "
        documents.append(Document(text))
        fields.append(tuple(mentions))
    return [Example(replace(a, mentions=m)) for a, m in zip(parse_cached(documents), fields, strict=True)]


def figures(values: Iterable[float]) -> str:
    return " / ".join(f"{value:.1f}" for value in values)


def comparisons(tasks: Sequence[Task]) -> Iterator[list[str]]:
    def row(claim: str, pairs: Iterable[tuple[float, float]]) -> list[str]:
        gains = [round(one, 1) - round(other, 1) for one, other in pairs]
        counts = (sum(gain > 0 for gain in gains), gains.count(0), sum(gain < 0 for gain in gains))
        return [claim, " / ".join(map(str, counts)), f"{mean(gains):+.1f}"]

    cases = list(product(tasks, FEATURES))
    for one, other in (("smm", "hmm-vp4"), ("hmm-vp4", "hmm-vp1")):
        yield row(f"{one} over {other}", ((t.f1(one, d), t.f1(other, d)) for t, d in cases))
    for one, other in (("binary", "none"), ("distance", "binary")):
        yield row(
            f"{one} over {other}", ((t.f1(n, one), t.f1(n, other)) for t, n in product(tasks, LEARNERS))
        )
    yield row(
        "smm: margin rule over Collins'", ((t.f1("smm", d), t.f1("smm", d, k=1, beta=0)) for t, d in cases)
    )
    yield row(
        "hmm-vp4: order 2 over 1", ((t.f1("hmm-vp4", d, order=2), t.f1("hmm-vp4", d)) for t, d in cases)
    )


def report(data: Path, kb: Knowledge, folder: Path) -> None:
    ner = data / "ner"
    wiki, addresses = read_conll(ner / "wikigold.conll.gz"), read_addresses(sorted(ner.glob("us50.*.tagged")))
    names = {type_: [name for name, _ in kb.names(type_)] for type_ in ("PER", "ORG", "LOC")}
    surnames = gzip.decompress((ner / "last-names.txt.gz").read_bytes()).decode().split()
    tasks = {
        "State": Task(addresses, "State", _STATES.split(), folder),
        "City": Task(addresses, "City", names["LOC"], folder),
        "Person": Task(wiki, "PER", names["PER"], folder),
        "Organisation": Task(wiki, "ORG", names["ORG"], folder),
        "Location": Task(wiki, "LOC", names["LOC"], folder),
    }
    loose = {
        "City": Task(addresses, "City", surnames, folder),
        "Person": Task(wiki, "PER", surnames + (ner / "first-names.txt").read_text().split(), folder),
    }
    print("YAGO's names:", ", ".join(f"{len(own):,} {type_}" for type_, own in names.items()))
    table(
        "F1 with no / binary / distance features",
        ["Task", "Look-up", *LEARNERS],
        (
            [name, figures([t.look_up()]), *(figures(t.f1(n, d) for d in FEATURES) for n in LEARNERS)]
            for name, t in tasks.items()
        ),
    )
    table(
        "Comparisons", ["Comparison", "Better / level / worse", "Mean gain"], comparisons([*tasks.values()])
    )
    table(
        "smm with the Census names as a loosely related dictionary",
        ["Task", "Look-up", "No dictionary", "Census: binary / distance", "YAGO: binary / distance"],
        (
            [
                name,
                figures([task.look_up()]),
                figures([tasks[name].f1("smm", "none")]),
                *(figures(t.f1("smm", d) for d in FEATURES[1:]) for t in (task, tasks[name])),
            ]
            for name, task in loose.items()
        ),
    )
    curves = [("hmm-vp4", "none"), ("smm", "none"), ("hmm-vp4", "distance"), ("smm", "distance")]
    table(
        "Learning curve: mean F1 of the five tasks",
        ["Share to train on", *map(", ".join, curves)],
        (
            [f"{share:.0%}", *(figures([mean(t.f1(*c, share) for t in tasks.values())]) for c in curves)]
            for share in (0.05, 0.1, 0.2, 0.4)
        ),
    )
    seconds = {key: sum(t.seconds[key] for t in tasks.values()) for key in product(LEARNERS, FEATURES)}
    slower = figures(seconds["smm", d] / seconds["hmm-vp4", d] for d in FEATURES)
    print(f"\nTraining time of smm over that of hmm-vp4, with no / binary / distance features: {slower}")


if __name__ == "__main__":
    run_with_yago(report, __doc__)
