"""The weights that training starts from."""

from typing import Any

import numpy as np

from kbpop.plugin import Ontology
from kbpop_transformer.network import Network, Origin, Weights
from kbpop_transformer.pretrained import Pretrained
from kbpop_transformer.tuning import first_weights

from . import heads
from .heads import Labels

_PRIOR_LOGIT = -6.5
"""Few pairs hold any one relation. Starting there saves the first steps from learning only that."""


def starting_weights(
    pretrained: Pretrained,
    base: Network | None,
    labels: Labels,
    ontology: Ontology,
    random: np.random.Generator,
) -> tuple[Origin, Weights]:
    """Those of the base, if there is one, with fresh outputs for the labels that it lacks."""

    def fresh(name: str, shape: tuple[int, ...]) -> Any:
        spread = 0.5 if name == "links.table" else 0.7 / shape[0] ** 0.5 if name.endswith(".weight") else 0
        return (spread * random.standard_normal(shape)).astype(np.float32)

    origin, weights = first_weights(pretrained, base)
    if not base:
        weights |= {name: fresh(name, shape) for name, shape in heads.shapes(pretrained.width).items()}

    for kind, outputs in heads.labelled_inputs(pretrained.width).items():
        wanted = getattr(labels, kind)
        kept = _counterparts(wanted, base.labels[kind] if base else [], ontology)
        for layer, inputs in outputs.items():
            matrix = fresh(f"{layer}.weight", (inputs, len(wanted))) / 4
            bias = np.full(len(wanted), _PRIOR_LOGIT / len(outputs) * (kind == "relations"), np.float32)
            for name, array in ((f"{layer}.weight", matrix), (f"{layer}.bias", bias)):
                for new, old in kept.items():
                    array[..., new] = weights[name][..., old]
                weights[name] = array
    return origin, weights


def _counterparts(wanted: list[str], learnt: list[str], ontology: Ontology) -> dict[int, int]:
    """For each label that was learnt, under its own name or an equivalent, its position then."""
    found = {}
    for n, label in enumerate(wanted):
        equivalents = ontology.relations[label].equivalents if label in ontology.relations else ()
        if names := [name for name in (label, *sorted(equivalents)) if name in learnt]:
            found[n] = learnt.index(names[0])
    return found
