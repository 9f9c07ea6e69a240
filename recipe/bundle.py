"""Putting the parts into one model, and calibrating it on documents of every kind."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.model import Model
from kbpop.plugin import Analysis, Claim, Example, Ontology, Verifier
from kbpop.training.calibration import HeldOut, uncalibrated
from kbpop.training.held_out import calibrate_pipeline
from kbpop.training.parallel import batches
from kbpop.training.scoring import Judge
from kbpop_transformer.network import Network
from kbpop_verifier.verifier import SmallVerifier

from . import EMPTY
from .examples import CALIBRATION, spread
from .files import kept
from .teachers import loaded

_NETWORKS = ("encoder", "verifier", "large")
_LEAST_PRECISION = 70
_DOCUMENTS_PER_TASK = 20


def careful(data: Path, work: Path, out: Path) -> None:
    """The calibration of the large verifier, which takes hours without a GPU."""
    model = _calibrated(_with_networks(Model(out / "model"), work), work, preset="careful")
    model.save(EMPTY.ontology)


def bundle(data: Path, work: Path, out: Path) -> None:
    """The finished model."""
    model = _with_networks(Model(out), work)
    for other in (Model.open(work / step / "model") for step in ("fast", "classic")):
        for name in other.parts:
            shutil.copytree(other.folder / name, out / name)
        model = replace(
            model,
            parts={**model.parts, **other.parts},
            learnt={**model.learnt, **other.learnt},
            calibrations={**model.calibrations, **other.calibrations},
        )
    model = _calibrated(model, work, ner="hmm-vp4", relations=("ck1",))
    model = _calibrated(_calibrated(model, work, preset="fast"), work)
    large = Model.open(work / "careful" / "model").calibrations["large"]
    model = replace(
        model, calibrations={**model.calibrations, "large": large}, withheld=_withheld(model.scores)
    )
    model.save(EMPTY.ontology)


def _with_networks(model: Model, work: Path) -> Model:
    for name in _NETWORKS:
        shutil.copytree(work / name, model.folder / name)
    return replace(
        model,
        ner="encoder",
        relations=("encoder",),
        verifiers=("verifier",),
        parts={name: {} for name in _NETWORKS},
        learnt={"encoder": Network.load(work / "encoder").labels["relations"]},
        calibrations={"encoder": uncalibrated(["encoder"])},
    )


def _calibrated(model: Model, work: Path, **choices: Any) -> Model:
    setup = Setup(model.save(EMPTY.ontology).folder, **choices)
    held_out = kept(*(work / "examples" / f"{name}.pickle" for name in CALIBRATION))
    proposed = spread(partial(_proposed, setup), batches(held_out, lambda _: 1, _DOCUMENTS_PER_TASK))
    pipeline = Pipeline(setup, EMPTY)
    pipeline.verifiers = [_OnEveryCore(work) if v.name == "verifier" else v for v in pipeline.verifiers]
    return calibrate_pipeline(pipeline, list(chain(*proposed)))


def _proposed(setup: Setup, held_out: list[Example]) -> list[HeldOut]:
    proposals = Pipeline(setup, EMPTY).propose(
        [Analysis(e.analysis.document, e.analysis.tokens) for e in held_out]
    )
    return [HeldOut(Judge(e, EMPTY.ontology), own) for e, own in zip(held_out, proposals, strict=True)]


@dataclass
class _OnEveryCore(Verifier):
    """The small verifier, which would take minutes on one."""

    name = "verifier"
    work: Path

    def verify(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Claim]]:
        return list(chain(*spread(self._verify, batches(batch, lambda _: 1, _DOCUMENTS_PER_TASK))))

    def _verify(self, batch: list[Analysis]) -> Any:
        return loaded(SmallVerifier, self.work / self.name).verify(batch, EMPTY.ontology)


def _withheld(scores: Mapping[str, Mapping[str, float]]) -> list[str]:
    return sorted(
        iri for iri, own in scores.items() if own["precision"] < _LEAST_PRECISION and own["n"] >= 10
    )
