"""The parts that kbpop runs by default and with `--preset fast`."""

from collections.abc import Sequence
from pathlib import Path

from kbpop.plugin import Example
from kbpop.registry import Registry
from kbpop.training.fitting import Fitter, Plan
from kbpop.training.source import open_source
from kbpop_encoder.encoder import Encoder
from kbpop_transformer import MINILM_12
from kbpop_verifier.verifier import SmallVerifier

from . import EMPTY
from .examples import TRAINING, without_quantities
from .files import kept
from .teachers import completed, fit_verifier, labelled_claims

_TAUGHT_SHARDS = 4
"""`smm` and `csk` learn from one shard in so many of what the teachers labelled. More would not fit them."""


def encoder(data: Path, work: Path, out: Path) -> None:
    """The default's encoder. It reads the labelled documents twice as often as the teachers' text."""
    plugin = Encoder(MINILM_12, epochs=4, max_steps=20_000, batch=10_000, learning_rate=4e-4, keep=0.28)
    plugin.fit([*completed(work) * 2, *kept(work / "teaching")], EMPTY)
    plugin.save(out)


def verifier(data: Path, work: Path, out: Path) -> None:
    """The default's verifier."""
    plugin = SmallVerifier(epochs=2.5, max_steps=20_000, batch=24_000, learning_rate=3e-4, keep=0.42)
    fit_verifier(plugin, [*labelled_claims(work), *kept(work / "screening", work / "teaching" / "claims")])
    plugin.save(out)


def fast(data: Path, work: Path, out: Path) -> None:
    """`smm` and `csk`."""
    taught = kept(*sorted((work / "teaching").glob("*.pickle"))[::_TAUGHT_SHARDS])
    _fit(Plan("smm", ("csk",)), taught, work, out)


def classic(data: Path, work: Path, out: Path) -> None:
    """`hmm-vp4` and `ck1`, which no preset runs."""
    _fit(Plan("hmm-vp4", ("ck1",)), [], work, out)


def _fit(plan: Plan, taught: Sequence[Example], work: Path, out: Path) -> None:
    labelled = map(without_quantities, kept(*(work / "examples" / f"{name}.pickle" for name in TRAINING)))
    with open_source(work / "yago" / "store") as source:
        fitter = Fitter(plan, source.knowledge, Registry())
        fitter.fit([*labelled, *taught])
        fitter.save(out / "model", [])
