"""Running a new model over held-out documents, to calibrate and to score it."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import replace

from kbpop.extraction import stages
from kbpop.extraction.confidence import Weights
from kbpop.extraction.pipeline import Pipeline, Proposal
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.model import Model, Scores, team
from kbpop.plugin import Analysis, Example, Knowledge
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry

from .calibration import HeldOut, calibrate, calibrate_verifier
from .parallel import batches
from .scoring import Judge, Scorecard, never_complete


def fold_of(example: Example, folds: int) -> int:
    """Excerpts of one article fall in one fold."""
    document = example.analysis.document
    return zlib.crc32(ascii(document.title or document.text).encode()) % folds


def calibrated(
    model: Model, held_out: Sequence[Example], kb: Knowledge, registry: Registry, progress: Progress = SILENT
) -> Model:
    """Calibrate each extractor alone unless that was done before, then all together, then the verifiers."""
    pipeline = Pipeline(Setup(model.folder), kb, registry)
    documents = _proposed(pipeline, held_out, progress)
    trained = [name for name in model.relations if name in model.learnt]
    for name in trained if len(trained) > 1 else ():
        if name not in model.held_out_scores:
            alone = Pipeline(Setup(model.folder, relations=(name,)), kb, registry)
            alone.model = model
            model = calibrate_pipeline(alone, [_only(name, document) for document in documents])
    pipeline.model = model
    return calibrate_pipeline(pipeline, documents) if trained else model


def _proposed(pipeline: Pipeline, held_out: Sequence[Example], progress: Progress = SILENT) -> list[HeldOut]:
    lenient = never_complete(held_out)
    progress.stage("Calibrating", len(held_out))
    documents: list[HeldOut] = []
    for batch in batches(held_out, lambda example: len(example.analysis.tokens), 3_000):
        proposals = pipeline.propose([Analysis(e.analysis.document, e.analysis.tokens) for e in batch])
        documents += map(HeldOut, (Judge(e, pipeline.ontology, lenient) for e in batch), proposals)
        progress.advance(len(batch))
    return documents


def calibrate_pipeline(pipeline: Pipeline, documents: Sequence[HeldOut], caution: float = 1.0) -> Model:
    """The pipeline's model, with its extractors and then each of its verifiers calibrated, and scored.

    The odds after a verifier are divided by `caution`, which is what a wrong fact costs against a missed one.
    """
    members = [e.name for e in pipeline.extractors if e.name in pipeline.model.learnt]
    judges = [document.judge for document in documents]

    def adopt(key: str, weights: Weights) -> None:
        pipeline.model = replace(pipeline.model, calibrations={**pipeline.model.calibrations, key: weights})

    adopt(team(members), calibrate(documents, members, pipeline.ontology))
    batch = [pipeline.weigh(document.proposal) for document in documents]
    for verifier in pipeline.verifiers:
        verified = stages.verify(batch, verifier, pipeline.ontology)
        if verifier.name in pipeline.model.parts and (weights := calibrate_verifier(judges, batch, verified)):
            adopt(verifier.name, {**weights, "bias": round(weights["bias"] - math.log(caution), 4)})
        batch = pipeline.reweigh(batch, verifier, verified)
    card = Scorecard()
    for judge, analysis in zip(judges, batch, strict=True):
        card.add(judge, pipeline.finish(analysis))
    scores = {**pipeline.model.held_out_scores, team(members): scores_of(card)}
    return replace(pipeline.model, held_out_scores=scores)


def _only(extractor: str, document: HeldOut) -> HeldOut:
    analysis, candidates = document.proposal
    own = {fact: [vote for vote in cast if vote[0] == extractor] for fact, cast in candidates.items()}
    return HeldOut(document.judge, Proposal(analysis, {fact: cast for fact, cast in own.items() if cast}))


def scores_of(card: Scorecard) -> Scores:
    return {
        relation: {
            "precision": round(c.precision, 1),
            "recall": round(c.recall, 1),
            "f1": round(c.f1, 1),
            "n": c.n,
        }
        for relation, c in card.by_relation(DEFAULT_THRESHOLD).items()
        if c.n
    }
