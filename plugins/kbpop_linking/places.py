"""The region that a text gives for a place, which tells it from its namesakes."""

from collections.abc import Mapping, Sequence

from kbpop.plugin import Tokens

from .lexicon import COUNTRIES, FULL_NAMES, LOC
from .referents import Name, words_of

_SMALL_TOWNS = ("town", "village", "borough", "township", "hamlet", "suburb")
_TOWNS = (*_SMALL_TOWNS, "city")
_US_STATES = frozenset(words_of(full.name) for full in FULL_NAMES.values() if full.kind == "state")
_STATES = _US_STATES | {tuple(key.split()) for key in COUNTRIES}


def region_of(name: Name, places: Mapping[int, Name], tokens: Tokens) -> Name | None:
    """The "Texas" of "Paris, Texas", "the Texas town of Paris" and "Paris, a town in Texas".

    `places` are by their first token. Two that stand in a list are not town and region.
    """
    words, start, stop = tokens.words, name.tokens.start, name.tokens.stop
    region = places.get(stop + 1)
    if region and region.before == "," and name.before != ",":
        after = range(region.tokens.stop, min(region.tokens.stop + 4, len(tokens)))
        return None if any(words[t] in ("and", "or") and t + 1 in places for t in after) else region
    if name.before == "of" and words[start - 2] in _TOWNS:
        before = (places[t] for t in range(start - 5, start - 2) if t in places)
        return next((place for place in before if place.tokens.stop == start - 2), None)
    if words[stop : stop + 2] in ((",", "a"), ("is", "a")):
        links = (
            t for t in range(stop + 3, stop + 6) if words[t : t + 1] == ("in",) and words[t - 1] in _TOWNS
        )
        return places.get(next(links, -2) + 1)
    return None


def name_towns_after_states(names: Sequence[Name], tokens: Tokens) -> None:
    """A town that bears a country's or a US state's name goes by its region too: "Lebanon, Ohio"."""
    places = {name.tokens.start: name for name in names if name.mention.type == LOC}
    states = [name for name in places.values() if name.words in _STATES and not name.mention.iri]
    towns = {name.words: label for name in states if (label := _town(name, places, tokens))}
    for name in states if towns else ():
        is_region = name.before == "," or tokens.words[name.tokens.start - 2] == "state"
        if name.words in towns and (not is_region or _town(name, places, tokens)):
            name.text = towns[name.words]
            name.words = words_of(name.text)


def _town(name: Name, places: Mapping[int, Name], tokens: Tokens) -> str:
    region = region_of(name, places, tokens)
    if name.before == "of" and tokens.words[name.tokens.start - 2] in _SMALL_TOWNS:
        return f"{name.text}, {region.text}" if region else f"{name.text} (town)"
    if not region or region.words == name.words or region.words not in _US_STATES:
        return ""
    after = tokens.words[region.tokens.stop : region.tokens.stop + 2]
    listed = after[:1] == (",",) and region.tokens.stop + 1 in places
    in_phrase = tokens.deps[region.head] in ("compound", "poss", "nsubj", "nsubjpass", "nmod")
    in_phrase = in_phrase and region.head > name.head and after[:1] != (",",)  # "In Lebanon, Ohio farmers"
    return "" if listed or in_phrase else f"{name.text}, {region.text}"
