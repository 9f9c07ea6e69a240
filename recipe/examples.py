"""The steps that need no network: from the data folder and our labels to parsed examples."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import joblib

from kbpop.extraction.parser import shared_parser
from kbpop.extraction.setup import DEFAULT_LINKER
from kbpop.plugin import NUM, Claim, Document, Example, Judgement
from kbpop.registry import Registry
from kbpop.training.completion import ProperNouns, complete
from kbpop.training.labelled import read_labelled
from kbpop.training.parallel import batches

from . import EMPTY, records, sources
from .files import LABELS, keep, kept, read_lines, write_lines

TRAINING = ("own", "written", "wiki-train", "web-train", "filings-train", "dated-train", "pairs")
CALIBRATION = ("own-held-out", "wiki-tune", "news-tune")
_TRUTHS = {"right": 1.0, "arguable": 0.4, "wrong": 0.0}
_SHARD = 300_000
"""The characters of unlabelled text that one process takes at a time."""


def kbpop(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "kbpop", *map(str, words)], check=True)


def spread(work: Callable[[Any], Any], tasks: Iterable[Any], most: int = 64) -> list[Any]:
    return list(joblib.Parallel(min(most, joblib.cpu_count()))(map(joblib.delayed(work), tasks)))


def yago(data: Path, work: Path, out: Path) -> None:
    """YAGO, as the dictionary of `smm` and `hmm-vp4`."""
    kbpop("load", data / "yago3", "--store", out / "store")


def labelled(data: Path, work: Path, out: Path) -> None:
    """Every labelled set, as a file for `kbpop train`."""
    labels = [r for file in sorted(LABELS.glob("[pc]*.jsonl.gz")) for r in read_lines(file)]
    found = list(chain(*spread(partial(_with_texts, labels, data), sorted({r["source"] for r in labels}))))
    passages = [records.completed(record) for record in found if "facts" in record]
    written = [records.completed(records.written(r)) for r in read_lines(LABELS / "written.jsonl.gz")]
    public = data / "labelled"
    sets: dict[str, Iterable[records.Record]] = {
        "own": (r for r in passages if not sources.is_held_out(r["document"])),
        "own-held-out": (r for r in passages if sources.is_held_out(r["document"])),
        "claims": (r for r in found if "claims" in r and not sources.is_held_out(r["document"])),
        "written": [*written, *records.recased(written)],
        "pairs": records.sample_of_pairs(public / "pairs-train.jsonl.gz"),
        "dated-train": map(records.with_years_located, read_lines(public / "dated-train.jsonl.gz")),
    }
    for name in (*TRAINING, *CALIBRATION, "claims"):
        write_lines(sets.get(name) or read_lines(public / f"{name}.jsonl.gz"), out / f"{name}.jsonl")


def _with_texts(labels: list[records.Record], data: Path, source: str) -> list[records.Record]:
    return list(records.with_texts(labels, data, source))


def examples(data: Path, work: Path, out: Path) -> None:
    """Each set as it was labelled, and as the extractors learn from it: with values and references."""
    ontology = EMPTY.ontology
    with joblib.parallel_config(n_jobs=-1):
        for name in (*TRAINING, *CALIBRATION):
            keep(read_labelled(work / "labelled" / f"{name}.jsonl", ontology), out / f"{name}.pickle")
        claims = work / "labelled" / "claims.jsonl"
        keep(map(_with_verdicts, read_labelled(claims, ontology), read_lines(claims)), out / "claims.pickle")
    spread(partial(_complete, out), (*TRAINING, "wiki-tune"))


def _with_verdicts(example: Example, record: records.Record) -> Example:
    mentions = {mention.start: mention for mention in example.analysis.entity_number}
    iris = {relation.name: iri for iri, relation in EMPTY.ontology.relations.items()}
    judgements = (
        Judgement(Claim(mentions[subject], iris[relation], mentions[object_], 1.0), _TRUTHS[verdict])
        for subject, relation, object_, verdict in record["claims"]
        if {subject, object_} <= mentions.keys()
    )
    return Example(example.analysis, judgements=tuple(judgements))


def _complete(folder: Path, name: str) -> None:
    registry, kb = Registry(), EMPTY
    recognisers = [ProperNouns(), registry.create("recogniser", "literals")]
    done = complete(
        kept(folder / f"{name}.pickle"), recognisers, registry.create("linker", DEFAULT_LINKER), kb
    )
    keep(map(without_quantities, done), folder / f"{name}.completed")


def without_quantities(example: Example) -> Example:
    """As an extractor learns from it. Quantities are left to their rules."""
    relations = EMPTY.ontology.relations
    facts = frozenset(fact for fact in example.facts if NUM not in relations[fact.relation].range)
    return replace(example, facts=facts, judgements=())


def unlabelled(data: Path, work: Path, out: Path) -> None:
    """The text that the teachers will label, parsed, in shards."""
    names = (*sources.PROSE, *sources.ARTICLES, sources.LEADS)
    shards = {
        out / f"{name}-{n}.pickle": shard
        for name, own in zip(names, spread(partial(_unlabelled, data), names), strict=True)
        for n, shard in enumerate(batches(own, lambda document: len(document.text), _SHARD))
    }
    spread(_parse, shards.items())


def _unlabelled(data: Path, source: str) -> list[Document]:
    return list(sources.unlabelled(data, source))


def _parse(shard: tuple[Path, Sequence[Document]]) -> None:
    path, documents = shard
    keep(shared_parser().parse(documents), path)
