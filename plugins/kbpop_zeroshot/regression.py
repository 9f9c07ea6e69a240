"""A logistic regression that learns a correction to given logits, so that few examples change little."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from scipy import optimize, sparse, special

_MOST_STEPS = 150


class Rows(NamedTuple):
    vectors: Any
    features: Sequence[Mapping[str, float]]
    logits: Any
    """For each row and outcome, before the correction."""


@dataclass(frozen=True)
class Regression:
    columns: Mapping[str, int]
    weights: Any
    """A row for each column of the features, and then one for each of the vectors'."""

    @classmethod
    def fit(cls, rows: Rows, targets: Any, stiffness: float) -> "Regression":
        """`targets` has the weight with which each row has each outcome."""
        columns = _numbered(sorted(set().union(*rows.features)))
        features, vectors = _matrix(rows.features, columns), rows.vectors.astype(np.float32)
        shape = len(columns) + vectors.shape[1], targets.shape[1]

        def loss(flat: Any) -> tuple[float, Any]:
            weights = flat.reshape(shape)
            logs = special.log_softmax(rows.logits + _product(features, vectors, weights), axis=1)
            errors = np.exp(logs) * targets.sum(1, keepdims=True) - targets
            slope = np.concatenate([features.T @ errors, vectors.T @ errors.astype(np.float32)])
            return stiffness * (flat * flat).sum() / 2 - (
                targets * logs
            ).sum(), stiffness * flat + slope.ravel()

        start = np.zeros(shape).ravel()
        best = optimize.minimize(loss, start, method="L-BFGS-B", jac=True, options={"maxiter": _MOST_STEPS})
        return cls(columns, best.x.reshape(shape).astype(np.float32))

    def logits(self, rows: Rows) -> Any:
        return rows.logits + _product(_matrix(rows.features, self.columns), rows.vectors, self.weights)


def save(stages: Sequence[Mapping[str, Regression]], folder: Path) -> None:
    weights = {f"{n} {name}": own.weights for n, stage in enumerate(stages) for name, own in stage.items()}
    (folder / "weights.safetensors").write_bytes(safetensors.numpy.save(weights))
    columns = [{name: list(own.columns) for name, own in stage.items()} for stage in stages]
    (folder / "features.json").write_text(json.dumps(columns))


def load(folder: Path) -> list[Mapping[str, Regression]]:
    weights = safetensors.numpy.load((folder / "weights.safetensors").read_bytes())
    return [
        {name: Regression(_numbered(columns), weights[f"{n} {name}"]) for name, columns in stage.items()}
        for n, stage in enumerate(json.loads((folder / "features.json").read_bytes()))
    ]


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: n for n, name in enumerate(names)}


def _product(features: Any, vectors: Any, weights: Any) -> Any:
    named = features.shape[1]
    return features @ weights[:named] + vectors @ weights[named:].astype(np.float32)


def _matrix(features: Sequence[Mapping[str, float]], columns: Mapping[str, int]) -> Any:
    cells = [(n, columns[k], v) for n, own in enumerate(features) for k, v in own.items() if k in columns]
    rows, places, values = np.array(cells, float).reshape(-1, 3).T
    return sparse.csr_array((values, (rows.astype(int), places.astype(int))), (len(features), len(columns)))
