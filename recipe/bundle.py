"""Putting the parts into one model, and calibrating it on documents of every kind."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.model import Model, Scores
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
_CAUTION = 1.4
"""What a wrong fact costs a user, against a missed one."""
_LEAST_PRECISION, _FEWEST_CLAIMS = 70, 10
_DOCUMENTS_PER_TASK = 20


def bundle(data: Path, work: Path, out: Path) -> None:
    """The finished model. Calibrating the large verifier takes hours without a GPU."""
    model = _calibrated(_assembled(work, out), work, ner="hmm-vp4", relations=("ck1",))
    model = _calibrated(model, work, relations=("encoder",))
    for preset in "fast", "careful", "default":
        model = _calibrated(model, work, preset=preset)
    replace(model, withheld=_withheld(model.scores)).save(EMPTY.ontology)


def _assembled(work: Path, out: Path) -> Model:
    parts: dict[str, Any] = {name: {} for name in _NETWORKS}
    learnt = {"encoder": Network.load(work / "encoder").labels["relations"]}
    for name in _NETWORKS:
        shutil.copytree(work / name, out / name)
    for other in (Model.open(work / step / "model") for step in ("fast", "classic")):
        for name in other.parts:
            shutil.copytree(other.folder / name, out / name)
        parts |= other.parts
        learnt |= other.learnt
    calibrations = {name: uncalibrated([name]) for name in learnt}
    return Model(out, "", "encoder", ("encoder", "csk"), parts, learnt, calibrations, verifiers=("verifier",))


def _calibrated(model: Model, work: Path, **choices: Any) -> Model:
    setup = Setup(model.save(EMPTY.ontology).folder, **choices)
    held_out = kept(*(work / "examples" / f"{name}.pickle" for name in CALIBRATION))
    proposed = spread(partial(_proposed, setup), batches(held_out, lambda _: 1, _DOCUMENTS_PER_TASK))
    pipeline = Pipeline(setup, EMPTY)
    pipeline.verifiers = [_OnEveryCore(work) if v.name == "verifier" else v for v in pipeline.verifiers]
    return calibrate_pipeline(pipeline, list(chain(*proposed)), _CAUTION)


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


def _withheld(scores: Scores) -> list[str]:
    """The relations whose precision is low, on enough claims to tell."""
    return sorted(
        iri
        for iri, own in scores.items()
        if 0 < own["precision"] < _LEAST_PRECISION
        and own["n"] * own["recall"] / own["precision"] >= _FEWEST_CLAIMS
    )
