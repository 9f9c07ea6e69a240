"""The pairs of entities that are worth reading, and the words that join them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kbpop.plugin import Analysis, Claim, Entity, Mention, Tokens

_WINDOW = 12
"""How many of the following mentions are tried, so that a long list takes time in proportion to it."""
_PLACES = 2
"""A pair is read in the sentences where its mentions are nearest."""
_PARTNERS, _FARTHEST = {False: 5, True: 3}, {False: 9, True: 4.5}
"""With how many others a mention is paired, and how far away, by whether either is only a common noun."""
_FREE_STEPS = frozenset({"conj", "appos"})


class Place(NamedTuple):
    """Two mentions in one sentence, in the order of the text."""

    first: Mention
    second: Mention
    path: list[int]
    """The tokens from one to the other in the dependency tree."""
    distance: float


class Pair(NamedTuple):
    places: list[Place]
    """The nearest first."""
    meetings: int
    """How often the two entities stand near each other."""
    hints: list[Claim]
    """What other extractors claim of them."""


def pairs(analysis: Analysis, suit: Callable[[Entity, Entity], bool]) -> Iterator[Pair]:
    """Of the entities that some relation would `suit`."""
    found: defaultdict[frozenset[int], list[Place]] = defaultdict(list)
    for mentions in analysis.by_sentence:
        partners: Counter[tuple[Mention, bool]] = Counter()
        for place in sorted(_places(analysis, mentions, suit), key=lambda place: place.distance):
            ends = place.first, place.second
            guessed = _are_guesses(*map(analysis.entity, ends))
            if min(partners[mention, guessed] for mention in ends) < _PARTNERS[guessed]:
                found[frozenset(analysis.entity_number[mention] for mention in ends)].append(place)
                partners.update((mention, guessed) for mention in ends)
    hints: defaultdict[frozenset[int], list[Claim]] = defaultdict(list)
    for claim in analysis.claims:
        hints[frozenset(analysis.entity_number[m] for m in (claim.subject, claim.object))].append(claim)
    for entities, places in found.items():
        places.sort(key=lambda place: place.distance)
        by_sentence = {analysis.tokens.sentence_at(p.first.start): p for p in reversed(places)}
        yield Pair(
            sorted(by_sentence.values(), key=places.index)[:_PLACES], len(by_sentence), hints[entities]
        )


def context(analysis: Analysis, place: Place) -> str:
    """The words of the path, and those that hang on it, without the mentions' own."""
    tokens = analysis.tokens
    near = {*place.path, *(child for token in place.path for child in tokens.children[token])}
    near.difference_update(
        *(
            tokens.covering(m)
            for m in analysis.by_sentence[tokens.sentence_at(place.first.start)]
            if not analysis.text(m).islower()
        )
    )
    near.difference_update(tokens.covering(place.first), tokens.covering(place.second))
    return " ".join(
        tokens.words[t] for t in sorted(near) if tokens.words[t].isalpha() and tokens.tags[t] != "DT"
    )


def _places(
    analysis: Analysis, mentions: list[Mention], suit: Callable[[Entity, Entity], bool]
) -> Iterator[Place]:
    tokens = analysis.tokens
    chains = {mention: tokens.ancestors(tokens.head(mention)) for mention in mentions}
    for n, first in enumerate(mentions):
        for second in mentions[n + 1 : n + 1 + _WINDOW]:
            one, other = analysis.entity(first), analysis.entity(second)
            if one is not other and suit(one, other):
                path, distance = _path(tokens, chains[first], chains[second])
                if distance <= _FARTHEST[_are_guesses(one, other)]:
                    yield Place(first, second, path, distance)


def _are_guesses(*entities: Entity) -> bool:
    return any(entity.label.islower() and not entity.iri for entity in entities)


def _path(tokens: Tokens, up: list[int], down: list[int]) -> tuple[list[int], float]:
    """A step to the next member of a list counts for little."""
    apex = next(token for token in up if token in down)
    up, down = up[: up.index(apex)], down[: down.index(apex)]
    distance = sum(0.25 if tokens.deps[token] in _FREE_STEPS else 1 for token in (*up, *down))
    return [*up, apex, *reversed(down)], distance
