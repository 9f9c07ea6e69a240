"""What examples say of each token, and the mentions that a path stands for."""

from collections.abc import Sequence

import numpy as np

from kbpop.plugin import LITERAL_TYPES, UNTYPED, Example, KbpopError, Mention

from .scheme import BEGIN, CONTINUE, END, OTHER, UNIQUE, UNKNOWN, Ints, Scheme
from .text import Text


def name_types(examples: Sequence[Example]) -> list[str]:
    types = {mention.type for example in examples for mention in example.analysis.mentions} - LITERAL_TYPES
    if not types:
        raise KbpopError(
            "the recogniser has no names to learn from. Give it labelled documents, "
            "or text that mentions the entities of the loaded KB."
        )
    return sorted(types - {UNTYPED}) or [UNTYPED]


def answers(example: Example, types: Sequence[str], longest: int) -> Ints:
    """By token, a row of `Scheme.agrees`. A name that no path could give is left unknown."""
    tokens = example.analysis.tokens
    known = np.full(len(tokens), OTHER, np.int32)
    for span in example.unmarked:
        inside = tokens.covering(span)
        known[inside.start : inside.stop] = UNKNOWN
    taken = 0
    for mention in example.analysis.mentions:
        inside = tokens.covering(mention)
        first, stop = max(inside.start, taken), inside.stop
        if first >= stop:
            continue
        taken = stop
        whole = tokens.sentence_at(mention.start) == tokens.sentence_at(mention.end - 1)
        if mention.type in LITERAL_TYPES:
            known[first:stop] = OTHER
        elif first > inside.start or stop - first > longest or not whole:
            known[first:stop] = UNKNOWN
        else:
            type_ = 4 * (1 + (types.index(mention.type) if mention.type in types else len(types)))
            known[first:stop] = type_ + CONTINUE
            known[first] = type_ + BEGIN
            known[stop - 1] = type_ + (END if stop - first > 1 else UNIQUE)
    return known


def names_on(path: Ints, scheme: Scheme, text: Text) -> tuple[Ints, Ints, Ints]:
    """The first token, the last token and the type of each name."""
    types = scheme.types[path]
    breaks = np.ones(len(path) + 1, np.bool_)
    breaks[1:-1] = scheme.opens[path[1:]] | (types[1:] != types[:-1])
    breaks[text.bounds] = True
    firsts = np.flatnonzero(breaks[:-1] & (types > 0))
    return firsts, np.flatnonzero(breaks[1:] & (types > 0)), types[firsts]


def mentions_on(path: Ints, scheme: Scheme, text: Text, types: Sequence[str]) -> list[list[Mention]]:
    firsts, lasts, found = (column.tolist() for column in names_on(path, scheme, text))
    return text.mentions(zip(firsts, lasts, (types[n - 1] for n in found), strict=True))
