"""How the three models label a sentence.

A path gives each token a *step*: `4 * label + place`, where the place is the token's in its segment.
SMM's labels are the types. An HMM is the special case whose segments are one token long.
Type 0 is "other"; the types of names count from 1.
"""

from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbpop.plugin import KbpopError

Kind = Literal["smm", "hmm-vp1", "hmm-vp4"]
Ints = NDArray[np.integer]

UNIQUE, BEGIN, CONTINUE, END = PLACES = range(4)
OTHER, UNKNOWN = 0, 1
"""What may be known of a token, besides `4 * type + place`. One past the last type means any type."""
_MOST_STATES = 2000


class Scheme(NamedTuple):
    longest: int
    columns: Ints
    """By step, the columns of weights that a token's features add to it. Padded with -1."""
    label_columns: Ints
    """By label, the same for a segment's features. Transitions use the first."""
    follows: Ints
    """By state and label, the next state, or -1. A state is the last few labels; 0 is the start."""
    last_label: Ints
    final: NDArray[np.bool_]
    """Whether a sentence may end in each state."""
    agrees: NDArray[np.bool_]
    """By what is known of a token and by step, whether both can be true."""
    types: Ints
    """By step."""
    opens: NDArray[np.bool_]
    """By step, whether it starts a name even straight after one of the same type."""


class _Label(NamedTuple):
    type: int
    place: int | None = None
    """Only HMM-VP(4) has it."""


def scheme(kind: Kind, types: int, order: int, longest: int) -> Scheme:
    own_places = PLACES if kind == "hmm-vp4" else [None]
    labels = [_Label(0), *(_Label(t, place) for t in range(1, types + 1) for place in own_places)]
    steps = list(product(range(len(labels)), PLACES))
    columns = np.full((len(steps), 6), -1, np.int32)
    agrees = np.zeros((4 * (types + 2), len(steps)), np.bool_)
    opens = np.zeros(len(steps), np.bool_)
    for step, (label, place) in enumerate(steps):
        type_, own_place = labels[label]
        segmented = kind == "smm" and type_ > 0
        if place != UNIQUE and not segmented:
            continue
        used = _segment_columns(type_, place, types) if segmented else [label]
        columns[step, : len(used)] = used
        meant = [place] if segmented else PLACES if own_place is None else [own_place]
        known = [4 * t + p for t in (type_, types + 1) for p in meant] if type_ else [OTHER]
        agrees[[UNKNOWN, *known], step] = True
        opens[step] = set(meant) <= {UNIQUE, BEGIN}
    shared = types + 1 if kind == "smm" and types > 1 else -1
    follows, last_label = _states(labels, order)
    return Scheme(
        longest if kind == "smm" else 1,
        columns,
        np.array([(label, shared if label else -1) for label in range(len(labels))], np.int32),
        follows,
        last_label,
        np.array([not _unfinished(labels[label]) for label in last_label]),
        agrees,
        np.array([labels[label].type for label, _ in steps], np.int32),
        opens,
    )


def places(length: int) -> list[int]:
    return [BEGIN, *[CONTINUE] * (length - 2), END] if length > 1 else [UNIQUE]


def width(scheme: Scheme) -> int:
    """The number of columns of weights, rounded up to a multiple of 4."""
    return int(scheme.columns.max()) // 4 * 4 + 4


def _segment_columns(type_: int, place: int, types: int) -> list[int]:
    """The columns for any, the first and the last token of a name: the type's own, then all types'."""
    owners = [type_, types + 1] if types > 1 else [type_]
    roles = [0, *[1] * (place in (UNIQUE, BEGIN)), *[2] * (place in (UNIQUE, END))]
    return [role * (types + len(owners) - 1) + owner for role in roles for owner in owners]


def _unfinished(label: _Label) -> bool:
    return label.place in (BEGIN, CONTINUE)


def _may_follow(before: _Label, label: _Label) -> bool:
    if label.place in (CONTINUE, END):
        return _unfinished(before) and before.type == label.type
    return not _unfinished(before)


def _states(labels: list[_Label], order: int) -> tuple[Ints, Ints]:
    histories = [(0,) * order]
    numbers = {histories[0]: 0}
    follows = []
    for history in histories:  # it grows as states are reached
        row = [-1] * len(labels)
        for number, label in enumerate(labels):
            if _may_follow(labels[history[-1]], label):
                after = (*history[1:], number)
                if after not in numbers:
                    numbers[after] = len(histories)
                    histories.append(after)
                row[number] = numbers[after]
        follows.append(row)
        if len(histories) > _MOST_STATES:
            raise KbpopError(f"order {order} is too high for so many types of name. Set a lower one.")
    return np.array(follows, np.int32), np.array([history[-1] for history in histories], np.int32)
