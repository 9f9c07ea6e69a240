"""What examples say of each token, and the mentions that a path stands for."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from kbpop.plugin import LITERAL_TYPES, UNTYPED, Example, KbpopError, Mention

from .features import token_keys
from .scheme import OTHER, UNKNOWN, Ints, Scheme, places
from .text import Text

_MOST_TYPES = 100
_CONTEXTS = ("word@-1", "word@1", "word@-2 word@-1", "word@head dep", "suffix3")
_NO_NAMES = frozenset({"CD", "PRP", "PRP$", "WP"})
_SUSPECT = 0.5


def name_types(examples: Sequence[Example]) -> list[str]:
    """Each type has its own weights for every feature, so the rarest of very many become UNTYPED."""
    types = Counter(m.type for e in examples for m in e.analysis.mentions if m.type not in LITERAL_TYPES)
    if not types:
        raise KbpopError(
            "the recogniser has no names to learn from. Give it labelled documents, "
            "or text that mentions the entities of the loaded KB."
        )
    del types[UNTYPED]
    common = sorted(type_ for type_, _ in types.most_common(_MOST_TYPES))
    return common if 0 < len(types) <= _MOST_TYPES else [*common, UNTYPED]


def in_lower_case(examples: Sequence[Example]) -> bool:
    """Whether many names, or most of some common type, have no capital."""
    names: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for example in examples:
        for mention in example.analysis.mentions:
            if mention.type not in LITERAL_TYPES:
                names[mention.type] += 1
                lower[mention.type] += example.analysis.document[mention].islower()
    mostly = sum(count for type_, count in lower.items() if 2 * count > names[type_])
    return lower.total() > 0.2 * names.total() or mostly > 0.05 * names.total()


def stages(examples: Sequence[Example], distant_tokens: int) -> list[list[Example]]:
    """An even sample of the distant examples, then the labelled ones, whose conventions must win."""
    distant, labelled = ([e for e in examples if e.distant == d and e.analysis.tokens] for d in (True, False))
    tokens = sum(len(example.analysis.tokens) for example in distant)
    if tokens > distant_tokens:
        count = max(len(distant) * distant_tokens // tokens, not labelled)
        distant = [distant[n * len(distant) // count] for n in range(count)]
    return [stage for stage in (distant, labelled) if stage]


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
        # Among typed names, one without a type may be a relation's argument that is a date or a pronoun.
        doubtful = mention.type not in types and not _NO_NAMES.isdisjoint(tokens.tags[first:stop])
        if mention.type in LITERAL_TYPES:
            known[first:stop] = OTHER
        elif first > inside.start or stop - first > longest or not whole or doubtful:
            known[first:stop] = UNKNOWN
        else:
            own = mention.type if mention.type in types else UNTYPED
            type_ = 4 * (1 + (types.index(own) if own in types else len(types)))
            known[first:stop] = [type_ + place for place in places(stop - first)]
    return known


def unlisted(texts: Iterable[Text], known: Ints) -> Ints:
    """The tokens called "other" that may be lower-case names which the KB lacks.

    A word is suspect if its contexts, when other words fill them, hold names nearly as often as those of
    a typical name's word do.
    """
    keys = np.concatenate([token_keys(text, ["word@named", *_CONTEXTS]) for text in texts])
    tokens = np.flatnonzero((keys[:, 0] != 0) & (known != UNKNOWN))
    named = known[tokens] != OTHER
    word = np.unique(keys[tokens, 0], return_inverse=True)[1]
    likeness = np.zeros(len(tokens))
    for context in keys[tokens, 1:].T:
        everyone, itself = (np.unique(key, return_inverse=True)[1] for key in (context, word << 32 | context))
        names = np.bincount(everyone, named)[everyone] - np.bincount(itself, named)[itself]
        likeness += names / (np.bincount(everyone)[everyone] - np.bincount(itself)[itself] + 1)
    likeness = (np.bincount(word, likeness) / np.bincount(word))[word]
    suspects: Ints = tokens[~named & (likeness > _SUSPECT * likeness[named].sum() / max(named.sum(), 1))]
    return suspects


def mentions_on(path: Ints, scheme: Scheme, text: Text, types: Sequence[str]) -> list[list[Mention]]:
    found = scheme.types[path]
    breaks = np.ones(len(path) + 1, np.bool_)
    breaks[1:-1] = scheme.opens[path[1:]] | (found[1:] != found[:-1])
    breaks[text.bounds] = True
    firsts, lasts = (np.flatnonzero(edges & (found > 0)) for edges in (breaks[:-1], breaks[1:]))
    names = [types[n - 1] for n in found[firsts].tolist()]
    return text.mentions(zip(firsts.tolist(), lasts.tolist(), names, strict=True))
