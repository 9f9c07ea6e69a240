"""Fit the linker's weights for pronouns and descriptions, on labels that give entities' `references`."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

import kbpop_linking
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Example
from kbpop.training.labelled import read_labelled
from kbpop_linking.antecedents import Anaphor, Chooser, Features, Options
from kbpop_linking.linker import entities_of
from kbpop_linking.referents import Referent

KINDS = ("person", "thing", "description")
_ROUNDS = 3
"""Each choice changes what is salient for the next, so the weights are fitted again on their own choices."""
_PENALTY = 1.0
_UNLABELLED = 0.5

Choice = list[tuple[Features, bool]]
"""Each option of one anaphor, and whether it is right."""


@dataclass
class Recorder(Chooser):
    """Chooses as the linker does, or by the labels while it has no weights, and notes what was right."""

    entity_at: dict[int, int] = field(default_factory=dict)
    """The labelled entity of each token."""
    choices: defaultdict[str, list[Choice]] = field(default_factory=lambda: defaultdict(list))

    def choose(self, anaphor: Anaphor, options: Options) -> Referent | None:
        entity = self.entity_at.get(anaphor.token)
        right = [
            entity is not None and entity in (self.entity_at.get(name.head) for name in names)
            for names in (referent.names if referent else () for referent, _ in options)
        ]
        if not any(right):
            right = [not (referent and referent.names) for referent, _ in options]
        self.choices[anaphor.kind].append([(f, ok) for (_, f), ok in zip(options, right, strict=True)])
        return super().choose(anaphor, options) if self.weights else options[right.index(True)][0]


def fit(examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    kb = empty_knowledge()
    weights: dict[str, dict[str, float]] = {}
    for _ in range(_ROUNDS):
        recorder = Recorder(weights)
        for example in examples:
            analysis = example.analysis
            numbers = analysis.entity_number.items()
            recorder.entity_at = {t: n for mention, n in numbers for t in analysis.tokens.covering(mention)}
            entities_of(analysis, kb, recorder)
        weights = {kind: _conditional_logit(recorder.choices[kind]) for kind in KINDS}
    return weights


def _conditional_logit(choices: Sequence[Choice]) -> dict[str, float]:
    """The weights that make a right option most likely. Several may be right, if the thing has no name."""
    columns = DictVectorizer()
    features = columns.fit_transform([features for choice in choices for features, _ in choice])
    right = np.array([ok for choice in choices for _, ok in choice])
    group = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])

    # The labels leave out many true references, so one that they lack counts for less.
    trust = np.array([_UNLABELLED if choice[-1][1] else 1.0 for choice in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(features @ weights)
        total, good = np.bincount(group, odds), np.bincount(group, odds * right)
        gradient = features.T @ (trust[group] * (odds / total[group] - odds * right / good[group]))
        return trust @ np.log(total / good) + _PENALTY * weights @ weights, gradient + 2 * _PENALTY * weights

    found = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(columns.feature_names_, found.round(2).tolist(), strict=True))


def table(weights: dict[str, dict[str, float]]) -> str:
    names = sorted(set().union(*weights.values()))
    rows = ["\t".join([name, *(f"{weights[kind].get(name, 0):z.2f}" for kind in KINDS)]) for name in names]
    header = ["# Made by `python -m recipe.antecedents`.", "\t".join(["# feature", *KINDS])]
    return "\n".join([*header, *rows, ""])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m recipe.antecedents", description=__doc__)
    parser.add_argument("labelled", type=Path, nargs="+")
    ontology = empty_knowledge().ontology
    fitted = fit([e for file in parser.parse_args().labelled for e in read_labelled(file, ontology)])
    Path(kbpop_linking.__file__).with_name("antecedents.tsv").write_text(table(fitted), encoding="utf-8")
