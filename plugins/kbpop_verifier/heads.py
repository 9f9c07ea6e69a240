"""The verifier's outputs. One text serves numpy's arrays and torch's tensors."""

import math
from typing import Any

from kbpop_transformer.network import Weights

TRUE, ENDED = range(2)
SLOTS = ("start", "end", "at", "role")


def claim_logits(weights: Weights, wholes: Any) -> Any:
    """Whether each claim is stated, and whether it has ended."""
    pooled = wholes @ weights["pool.weight"] + weights["pool.bias"]
    squashed = 1 - 2 / (1 + math.e ** (2 * pooled.clip(-9, 9)))  # tanh
    return squashed @ weights["claim.weight"] + weights["claim.bias"]


def slot_logits(weights: Weights, words: Any) -> Any:
    """Whether each word is part of each of `SLOTS`."""
    return words @ weights["slot.weight"] + weights["slot.bias"]
