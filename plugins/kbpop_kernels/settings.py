"""The settings that `ck1` and `csk` share."""

from dataclasses import dataclass
from math import inf
from typing import ClassVar

from kbpop.plugin import KbpopError, Plugin


@dataclass
class Settings(Plugin):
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
    """Whether a labelled fact is learned from its best pair of mentions, rather than from all."""
    relabel: bool = True
    """Whether to set aside a labelled document's weak negatives that the other examples contradict."""
    epochs: int = 6
    weights: int = 1_500_000
    """The most weights that a model keeps. Each takes about three bytes on disk."""
    export: str = ""
    """A file to which training writes its pairs, in SVM-light-TK's format."""

    def __post_init__(self) -> None:
        for names, wanted, suits in (
            (["alpha"], "from 0 to 1", lambda value: 0 <= value <= 1),
            (["decay"], "above 0 and at most 1", lambda value: 0 < value <= 1),
            (["context", "weak_cost", "distant_cost"], "0 or more", lambda value: 0 <= value < inf),
            (["cost", "epochs", "weights"], "above 0", lambda value: 0 < value < inf),
        ):
            for name in names:
                if not suits(value := getattr(self, name)):
                    raise KbpopError(f"{self.name}.{name} must be {wanted}, not {value}.")
