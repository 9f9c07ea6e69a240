"""`kbpop train`: gather examples from the KB, the labelled files and the reviewed claims, and fit a model."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import joblib

from kbpop.model import Model
from kbpop.plugin import Example, KbpopError, Ontology
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry

from .conll import read_conll
from .corpus import read_corpus
from .distant import Supervisor, pairs_in_sentences
from .export import write_examples
from .fitting import Fitter, Plan
from .labelled import read_labelled
from .outputs import check_destination, check_export
from .selection import PER_RELATION
from .source import open_source

FEW_EXAMPLES = 20
"""A relation with fewer positives than this is reported as having too few."""
_HELD_OUT_SHARE, _HELD_OUT_MOST, _HOLD_OUT_FROM = 10, 1_500, 300


@dataclass(frozen=True)
class Material:
    """What to learn from."""

    corpus: Sequence[Path] = ()
    """Unlabelled documents, which the KB labels."""
    labelled: Sequence[Path] = ()
    calibration: Sequence[Path] = ()
    """Labelled documents to calibrate on and not to train on. With none, a tenth of the rest is held out."""
    per_relation: int = PER_RELATION


class Tally(NamedTuple):
    positives: int
    negatives: int


@dataclass(frozen=True)
class Trained:
    model: Model
    documents: int
    tallies: dict[str, Tally]
    """By relation IRI, for every relation of the ontology."""
    failures: list[str] = field(default_factory=list)


def train(
    material: Material,
    out: Path,
    plan: Plan,
    store: Path | None = None,
    *,
    endpoint: str | None = None,
    export: Path | None = None,
    workers: int | None = None,
    progress: Progress = SILENT,
) -> Trained:
    """Train a model into `out`. `export` names a JSONL file for the examples as they were labelled."""
    check_destination(out)
    if export:
        check_export(export, out, [*material.corpus, *material.labelled, *material.calibration])
    with (
        open_source(store, endpoint, needed=bool(material.corpus), progress=progress) as source,
        joblib.parallel_config(n_jobs=workers or -1),
    ):
        kb = source.knowledge
        fitter = Fitter(plan, kb, Registry(), progress)
        examples = [e for path in material.labelled for e in read_examples(path, kb.ontology, progress)]
        held_out = [e for path in material.calibration for e in read_examples(path, kb.ontology, progress)]
        documents, failures, supervisor = len(examples), [], None
        if material.corpus:
            supervisor = Supervisor(source.select, kb.ontology)
            corpus = read_corpus(
                material.corpus, kb, supervisor, plan.settings, progress, material.per_relation
            )
            examples += corpus.examples
            documents, failures = documents + corpus.documents, corpus.failures
        if not examples and not held_out:
            raise KbpopError(
                "there is nothing to learn from: no passage of the corpus names two of the KB's entities. "
                "Load a KB about what the documents speak of, or add --labelled."
            )
        if not material.calibration:
            examples, held_out = hold_out(examples)
        completed = fitter.fit([*examples, *source.reviewed()], supervisor)
        if any(example.distant for example in held_out):
            held_out = fitter.complete(held_out, supervisor)
        if export:
            write_examples([*completed, *(e for e in held_out if e.distant)], kb.ontology, export)
        return Trained(fitter.save(out, held_out), documents, tallies(completed, kb.ontology), failures)


def read_examples(path: Path, ontology: Ontology, progress: Progress = SILENT) -> list[Example]:
    """The documents of a JSONL file or, under any other suffix, of a CoNLL file."""
    if {".jsonl", ".json", ".ndjson"} & {suffix.lower() for suffix in path.suffixes}:
        return read_labelled(path, ontology, progress)
    return read_conll(path, progress)


def fold_of(example: Example, folds: int) -> int:
    """Excerpts of one article fall in one fold."""
    document = example.analysis.document
    return zlib.crc32(ascii(document.title or document.text).encode()) % folds


def hold_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """The examples to train on, and a tenth of the best-labelled kind to calibrate on, if that is enough."""
    for suits in (lambda e: e.complete, lambda e: e.scope, lambda e: e.distant):
        pool = [example for example in examples if suits(example)]
        if len(pool) >= _HOLD_OUT_FROM:
            folds = max(_HELD_OUT_SHARE, len(pool) // _HELD_OUT_MOST)
            held = [example for example in pool if fold_of(example, folds) == 0]
            chosen = set(map(id, held))
            return [example for example in examples if id(example) not in chosen], held
    return list(examples), []


def tallies(examples: Sequence[Example], ontology: Ontology) -> dict[str, Tally]:
    """Negatives are the pairs in one sentence whose types suit a relation that is not known to hold."""
    positives: Counter[str] = Counter()
    not_negative: Counter[str] = Counter()
    pairs: Counter[tuple[frozenset[str], str, str]] = Counter()
    for example in examples:
        types = [entity.type for entity in example.analysis.entities]
        together = set(pairs_in_sentences(example.analysis))
        pairs.update((example.scope, types[s], types[o]) for s, o in together)
        positives.update(fact.relation for fact in example.facts)
        not_negative.update(
            r
            for s, r, o in example.facts | example.unsure
            if (s, o) in together and r in example.scope and ontology.allows(types[s], r, types[o])
        )
    return {
        r: Tally(
            positives[r],
            sum(n for (scope, s, o), n in pairs.items() if r in scope and ontology.allows(s, r, o))
            - not_negative[r],
        )
        for r in ontology.relations
    }
