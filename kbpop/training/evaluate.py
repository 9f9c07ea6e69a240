"""`kbpop evaluate`: scores against labelled documents, by cross-validation, or against hidden KB facts."""

import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.plugin import Analysis, Example, KbpopError, Knowledge, Value
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry

from .completion import complete
from .corpus import read_corpus
from .distant import Supervisor
from .fitting import Fitter, Plan
from .held_out import fold_of
from .parallel import batches
from .scoring import Judge, Scorecard, never_complete
from .source import Source, open_source
from .train import hold_out, read_examples


def measure(
    paths: Sequence[Path],
    plan: Plan,
    store: Path | None = None,
    *,
    entities_given: bool = False,
    one_sentence: bool = False,
    folds: int | None = None,
    hide: float | None = None,
    preset: str | None = None,
    verifiers: tuple[str, ...] = (),
    progress: Progress = SILENT,
) -> Scorecard:
    """Score the plan's base model on labelled files. With `folds` or `hide`, score models trained from it."""
    if folds is not None and (folds < 2 or hide is not None):
        raise KbpopError("cross-validation takes two folds or more, and hides no facts.")
    if hide is not None and not 0 < hide < 1:
        raise KbpopError(f"the share of facts to hide must be between 0 and 1, not {hide}.")
    with open_source(store, needed=bool(hide)) as source:
        if hide:
            return recover_hidden(paths, hide, plan, source, progress)
        kb = source.knowledge
        examples = [example for path in paths for example in read_examples(path, kb.ontology, progress)]
        if folds:
            score = partial(cross_validate, examples, folds, plan, kb)
        else:
            setup = Setup(
                plan.base, plan.ner, plan.relations, plan.settings, preset=preset, verifiers=verifiers
            )
            score = partial(evaluate, examples, Pipeline(setup, kb))
        return score(entities_given=entities_given, one_sentence=one_sentence, progress=progress)


def evaluate(
    examples: Sequence[Example],
    pipeline: Pipeline,
    *,
    entities_given: bool = False,
    one_sentence: bool = False,
    card: Scorecard | None = None,
    progress: Progress = SILENT,
) -> Scorecard:
    """Score the relations that the examples label completely or, if none is, all that they label."""
    card = card or Scorecard()
    lenient = frozenset() if any(example.complete for example in examples) else never_complete(examples)
    progress.stage("Scoring", len(examples))
    for batch in batches(examples, lambda example: len(example.analysis.tokens), 3_000):
        if entities_given:
            given = [replace(example, unmarked=()) for example in batch]
            completed = complete(given, pipeline.recognisers, pipeline.linker, pipeline.kb)
            proposals = pipeline.relate([example.analysis for example in completed])
        else:
            proposals = pipeline.propose([Analysis(e.analysis.document, e.analysis.tokens) for e in batch])
        for example, analysis in zip(batch, pipeline.conclude(proposals), strict=True):
            card.add(Judge(example, pipeline.kb.ontology, lenient, one_sentence), analysis)
            if not (entities_given or example.distant or example.unmarked):
                card.add_mentions(example, analysis)
        progress.advance(len(batch))
    return card


def cross_validate(
    examples: Sequence[Example],
    folds: int,
    plan: Plan,
    kb: Knowledge,
    *,
    entities_given: bool = False,
    one_sentence: bool = False,
    progress: Progress = SILENT,
) -> Scorecard:
    """Score each document with a model trained on the other folds."""
    if len(examples) < folds:
        raise KbpopError(f"{len(examples)} documents are too few for {folds} folds.")
    card = Scorecard()
    for fold in range(folds):
        tested = [example for example in examples if fold_of(example, folds) == fold]
        # Folds are drawn by one hash, so the part to calibrate on is drawn by position.
        rest = [example for example in examples if fold_of(example, folds) != fold]
        fitter = Fitter(plan, kb, Registry(), progress)
        fitter.fit([example for n, example in enumerate(rest, 1) if n % 10])
        pipeline = _pipeline(fitter, rest[9::10], kb)
        evaluate(
            tested,
            pipeline,
            entities_given=entities_given,
            one_sentence=one_sentence,
            card=card,
            progress=progress,
        )
    return card


def recover_hidden(
    corpus: Sequence[Path], share: float, plan: Plan, source: Source, progress: Progress = SILENT
) -> Scorecard:
    """Train without a share of the KB's facts, and count those of them that the model finds in the corpus.

    Only a hidden fact whose entities share a sentence is required. A claim is wrong if the KB has other
    values for its subject, or other relations for its pair.
    """

    def hidden(subject: str, relation: str, object_: str | Value) -> bool:
        pair = sorted((subject, object_ if isinstance(object_, str) else object_.lexical))
        return zlib.crc32(ascii(pair).encode()) < share * 2**32

    kb = source.knowledge
    whole, blind = Supervisor(source.select, kb.ontology), Supervisor(source.select, kb.ontology, hidden)
    examples = read_corpus(corpus, kb, whole, plan.settings, progress).examples
    fitter = Fitter(plan, kb, Registry(), progress)
    training, held_out = hold_out(examples)
    seen = fitter.fit(training, blind)
    held_out = fitter.complete(held_out, blind)
    seen += held_out
    tests = [
        replace(full, facts=full.facts - part.facts, unsure=full.unsure | part.facts)
        for full, part in zip(whole.label(seen), seen, strict=True)
        if full.facts - part.facts
    ]
    return evaluate(tests, _pipeline(fitter, held_out, kb), progress=progress)


def _pipeline(fitter: Fitter, held_out: Sequence[Example], kb: Knowledge) -> Pipeline:
    with tempfile.TemporaryDirectory() as folder:
        return Pipeline(Setup(fitter.save(Path(folder, "model"), held_out).folder), kb)
