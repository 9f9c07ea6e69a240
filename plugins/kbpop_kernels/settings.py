"""The settings that `ck1` and `csk` share."""

from dataclasses import dataclass
from typing import ClassVar

from kbpop.plugin import KbpopError


@dataclass
class Settings:
    with_sequences: ClassVar[bool]

    alpha: float = 0.2
    """α: the weight of the entity kernel, against 1 − α for the tree and for each sequence."""
    decay: float = 0.4
    """λ: how fast a fragment's weight falls with its size."""
    typed_markers: bool = False
    """Whether the markers in trees and sequences carry the entity's type."""
    context: float = 20.0
    """The weight of the linear kernel over context features. The paper has none."""
    topic_pairs: bool = True
    """Whether a document's topic is paired with mentions in sentences that do not mention it."""
    single_winner: bool = False
    """Whether a pair of mentions gets only the relation with the largest margin."""
    exact: bool = False
    """Whether to train an SVM on the exact kernels, which takes the square of the number of pairs."""
    cost: float = 0.3
    """The SVM's C."""
    weak_cost: float = 0.04
    """The share of C for a missing fact that may yet be true."""
    distant_cost: float = 0.3
    """The share of C for distant labels, where there are labelled documents too."""
    multi_instance: bool = True
    """Whether a fact is learned from its best pair of mentions, rather than from all."""
    relabel: bool = True
    """Whether to set aside the weak and distant labels that the other examples contradict."""
    epochs: int = 6
    weights: int = 1_500_000
    """The most weights that a model keeps. Each takes about three bytes on disk."""
    export: str = ""
    """A file to which training writes its pairs, in SVM-light-TK's format."""

    def __post_init__(self) -> None:
        wrong = {
            "alpha must be from 0 to 1": not 0 <= self.alpha <= 1,
            "decay must be above 0 and at most 1": not 0 < self.decay <= 1,
            "context, weak_cost and distant_cost must not be negative": not all(
                0 <= value < float("inf") for value in (self.context, self.weak_cost, self.distant_cost)
            ),
            "cost, epochs and weights must be above 0": not all(
                0 < value < float("inf") for value in (self.cost, self.epochs, self.weights)
            ),
        }
        if any(wrong.values()):
            raise KbpopError(f"{type(self).__name__.lower()}: {next(m for m, bad in wrong.items() if bad)}.")
