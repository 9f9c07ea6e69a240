"""The small networks around the encoder's layers.

They use only what numpy's arrays and torch's tensors have in common, so one text serves training and use.
"""

from typing import Any, NamedTuple

from kbpop_transformer.inputs import rows
from kbpop_transformer.network import Weights

from .pairs import CLIMB, LINK_COLUMNS, LINKS, ROLES, Pairs
from .windows import DEPS, TRAITS

OUTSIDE, BEGINS, CONTINUES = range(3)
_HIDDEN, _CLUE, _LINK, _DEEP = 256, 128, 16, 192


class Labels(NamedTuple):
    """What the heads' outputs stand for."""

    types: list[str]
    relations: list[str]
    literals: list[str]
    """The literal types that an object may have."""


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """The weights whose shapes do not depend on the labels. A matrix has a row for each input."""
    linear = {
        "boundary": (width, 3),
        "previous": (width, 3),
        "mention": (width, 4 * _HIDDEN),
        "entity": (width, 4 * _HIDDEN),
        "clue": (width, 2 * _CLUE),
        **dict.fromkeys(("up", "down", "apex", "gap"), (_CLUE, _HIDDEN)),
        "link": (LINK_COLUMNS * _LINK, _HIDDEN),
        "deep_sum": (_HIDDEN, _DEEP),
        "deep_product": (_HIDDEN, _DEEP),
    }
    return {
        "traits.table": (TRAITS, width),
        "roles.table": (ROLES, width),
        "deps.table": (len(DEPS), _CLUE),
        "steps.table": (CLIMB, _CLUE),
        "links.table": (LINKS, _LINK),
        **{f"{name}.weight": shape for name, shape in linear.items()},
        **{f"{name}.bias": shape[1:] for name, shape in linear.items()},
    }


def labelled_inputs(width: int) -> dict[str, dict[str, int]]:
    """The layers that have an output for each type, or each relation, with their numbers of inputs."""
    return {"types": {"type": width}, "relations": {"sum": _HIDDEN, "product": _HIDDEN, "deep": _DEEP}}


def boundary_logits(weights: Weights, words: Any, previous: Any) -> Any:
    """Whether each word is outside a name, begins one or continues one. `previous` indexes the words."""
    return _linear(weights, "boundary", words) + rows(_linear(weights, "previous", words), previous)


def type_logits(weights: Weights, words: Any) -> Any:
    return _linear(weights, "type", words)


def relation_logits(weights: Weights, words: Any, pairs: Pairs) -> Any:
    """A row for each pair of mentions, and a column for each relation."""
    mentions = rows(words, pairs.anchors).mean(1) + rows(weights["roles.table"], pairs.roles).sum(1)
    entities = ((pairs.owners[:, None] == pairs.owners) * pairs.shares) @ mentions
    sides = _linear(weights, "mention", mentions) + _linear(weights, "entity", entities)
    as_subject = rows(sides[:, : 2 * _HIDDEN], pairs.subjects)
    as_object = rows(sides[:, 2 * _HIDDEN :], pairs.objects)
    summed = _relu(as_subject[:, :_HIDDEN] + as_object[:, :_HIDDEN] + _joining(weights, words, pairs))
    product = as_subject[:, _HIDDEN:].clip(-3, 3) * as_object[:, _HIDDEN:].clip(-3, 3) / 2
    deep = _relu(_linear(weights, "deep_sum", summed) + _linear(weights, "deep_product", product))
    return (
        _linear(weights, "sum", summed)
        + _linear(weights, "product", product)
        + _linear(weights, "deep", deep)
    )


def _joining(weights: Weights, words: Any, pairs: Pairs) -> Any:
    """What joins each pair: both halves of its dependency path, their apex, the words between, distances."""
    clues = _linear(weights, "clue", words)
    on_path, in_gap = clues[:, :_CLUE], _relu(clues[:, _CLUE:])
    steps = (
        rows(on_path, pairs.chains) + rows(weights["deps.table"], pairs.chain_deps) + weights["steps.table"]
    )
    paths = _relu(steps).cumsum(1).reshape(-1, _CLUE) / 2
    before = in_gap.T.cumsum(1).T - in_gap  # a GPU sums along rows far faster
    start, stop = pairs.gaps[:, 0], pairs.gaps[:, 1]
    return (
        _linear(weights, "up", rows(paths, pairs.subjects * CLIMB + pairs.climbs[:, 0]))
        + _linear(weights, "down", rows(paths, pairs.objects * CLIMB + pairs.climbs[:, 1]))
        + _linear(weights, "apex", rows(on_path, pairs.apex))
        + _linear(weights, "gap", (rows(before, stop) - rows(before, start)) * pairs.gap_weights)
        + _linear(weights, "link", rows(weights["links.table"], pairs.links).reshape(len(start), -1))
    )


def _linear(weights: Weights, name: str, inputs: Any) -> Any:
    return inputs @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def _relu(values: Any) -> Any:
    return values.clip(min=0)
