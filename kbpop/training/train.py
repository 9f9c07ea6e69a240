"""`kbpop train`: gather examples from the KB, the labelled files and the reviewed claims, and fit a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import joblib
from pyoxigraph import NamedNode

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.model import Model
from kbpop.plugin import Example, KbpopError, Ontology
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry

from .adapting import TEACHER_CLAIMS, Adapter
from .conll import read_conll
from .corpus import Corpus, read_corpus
from .distant import Supervisor, pairs_in_sentences
from .export import write_examples
from .fitting import Fitter, Plan
from .held_out import fold_of
from .labelled import read_labelled
from .outputs import check_destination, check_export, write_model
from .selection import PER_RELATION, Sample, Selection
from .source import Source, open_source

FEW_EXAMPLES = 20
"""A relation with fewer positives than this is reported as having too few."""
_HELD_OUT_SHARE, _HELD_OUT_MOST, _HOLD_OUT_FROM = 10, 1_500, 300
_FEWEST_EXAMPLES = 20
_PLENTY = 5_000
"""With this many facts or labelled documents, `smm` and `csk` are trained, which can use them all."""


@dataclass(frozen=True)
class Material:
    """What to learn from."""

    corpus: Sequence[Path] = ()
    """Unlabelled documents, which the KB labels."""
    labelled: Sequence[Path] = ()
    calibration: Sequence[Path] = ()
    """Labelled documents to calibrate on and not to train on. With none, a tenth of the rest is held out."""
    per_relation: int = PER_RELATION
    teacher_claims: int = TEACHER_CLAIMS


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
        registry = Registry()
        pipeline = None if endpoint else _adaptable(plan, source, registry)
        fitter = Fitter(plan, kb, registry, progress)
        examples = [e for path in material.labelled for e in read_examples(path, kb.ontology, progress)]
        held_out = [e for path in material.calibration for e in read_examples(path, kb.ontology, progress)]
        reviewed = source.reviewed()
        if len(examples) >= _PLENTY and not plan.base:
            pipeline = None
        corpus, supervisor = Corpus(), None
        if material.corpus:
            supervisor = Supervisor(source.select, kb.ontology)
            selection = Sample() if pipeline else Selection(material.per_relation)
            corpus = read_corpus(material.corpus, kb, supervisor, plan.settings, progress, selection)
        documents = len(examples) + corpus.documents + len(reviewed)
        if not (examples or held_out or corpus.examples or (pipeline and reviewed)):
            raise _nothing_to_learn(material, bool(reviewed))
        if pipeline:
            adapter = Adapter(pipeline, registry, progress)
            texts = [example.analysis for example in corpus.examples]
            completed = adapter.fit(
                [*examples, *reviewed], held_out, texts, supervisor, material.teacher_claims
            )
            if not any(example.facts or example.doubted for example in completed):
                raise _nothing_to_learn(material, False)
            assemble, exported = partial(write_model, adapter.assemble, out), completed
        else:
            examples += corpus.examples
            if not material.calibration:
                examples, held_out = hold_out(examples, documents)
            completed = fitter.fit([*examples, *reviewed], supervisor)
            if any(example.distant for example in held_out):
                held_out = fitter.complete(held_out, supervisor)
            assemble, exported = (
                partial(fitter.save, out, held_out),
                [*completed, *(e for e in held_out if e.distant)],
            )
        if export:
            write_examples(exported, kb.ontology, export)
        return Trained(assemble(), documents, tallies(completed, kb.ontology), corpus.failures)


def _adaptable(plan: Plan, source: Source, registry: Registry) -> Pipeline | None:
    """The base model's pipeline, if its zero-shot plugins are the ones to train.

    They are not if the user has chosen others, or if the KB has enough facts to train those from nothing.
    """
    kb, setup = source.knowledge, Setup(plan.base, settings=plan.settings)
    if plan.ner or plan.relations or plan.keep or not setup.resolved(registry).zero_shot(registry):
        return None
    untaught = setup.untaught(kb.ontology, registry)
    queries = (f"SELECT ?s {{ ?s {NamedNode(relation.iri)} ?o }} LIMIT {_PLENTY}" for relation in untaught)
    if not untaught or (not plan.base and sum(1 for q in queries for _ in source.select(q)) >= _PLENTY):
        return None
    return Pipeline(setup, kb, registry, training=True)


def _nothing_to_learn(material: Material, has_verdicts: bool) -> KbpopError:
    if material.corpus:
        return KbpopError(
            "there is nothing to learn from: no passage of the corpus names two of the KB's entities. "
            "Load a KB about what the documents speak of, or add --labelled."
        )
    if has_verdicts:
        return KbpopError(
            "verdicts alone teach only your own relations. Give a corpus or --labelled documents too."
        )
    return KbpopError(
        "there is nothing to learn from. Give a corpus or --labelled documents, or review some claims."
    )


def read_examples(path: Path, ontology: Ontology, progress: Progress = SILENT) -> list[Example]:
    """The documents of a JSONL file or, under any other suffix, of a CoNLL file."""
    if {".jsonl", ".json", ".ndjson"} & {suffix.lower() for suffix in path.suffixes}:
        return read_labelled(path, ontology, progress)
    return read_conll(path, progress)


def hold_out(examples: Sequence[Example], documents: int = 0) -> tuple[list[Example], list[Example]]:
    """The examples to train on, and a tenth of the best-labelled kind to calibrate on, if that is enough.

    `documents` counts all that were read, since only some of a corpus give examples.
    """
    fewest = _FEWEST_EXAMPLES if documents >= _HOLD_OUT_FROM else _HOLD_OUT_FROM
    for suits in (lambda e: e.complete, lambda e: e.scope, lambda e: e.distant):
        pool = [example for example in examples if suits(example)]
        if len(pool) >= (fewest if all(example.distant for example in pool) else _HOLD_OUT_FROM):
            folds = max(_HELD_OUT_SHARE, len(pool) // _HELD_OUT_MOST)
            held = [example for example in pool if fold_of(example, folds) == 0]
            held = held if 0 < len(held) < len(pool) / 2 else pool[::folds]  # they may all have one title
            chosen = set(map(id, held))
            return [example for example in examples if id(example) not in chosen], held
    return list(examples), []


def tallies(examples: Sequence[Example], ontology: Ontology) -> dict[str, Tally]:
    """Negatives are the pairs in one sentence whose types suit a relation that is not known to hold."""
    positives: Counter[str] = Counter()
    not_negative: Counter[str] = Counter()
    denied: Counter[str] = Counter()
    pairs: Counter[tuple[frozenset[str], str, str]] = Counter()
    for example in examples:
        types = [entity.type for entity in example.analysis.entities]
        together = set(pairs_in_sentences(example.analysis))
        pairs.update((example.scope, types[s], types[o]) for s, o in together)
        positives.update(fact.relation for fact in example.facts)
        denied.update(
            r
            for s, r, o in example.doubted
            if r not in example.scope and ontology.allows(types[s], r, types[o])
        )
        not_negative.update(
            r
            for s, r, o in example.facts | example.unsure
            if (s, o) in together and r in example.scope and ontology.allows(types[s], r, types[o])
        )
    return {
        r: Tally(
            positives[r],
            sum(n for (scope, s, o), n in pairs.items() if r in scope and ontology.allows(s, r, o))
            - not_negative[r]
            + denied[r],
        )
        for r in ontology.relations
    }
