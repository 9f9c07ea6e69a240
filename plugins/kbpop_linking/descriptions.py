"""What the text calls each referent, and so which descriptions fit it."""

from collections.abc import Iterator

from kbpop.plugin import Tokens

from .lexicon import DEMONYMS, LOC, NOUN_SORT, ORG, PER, PERSON_NOUNS, SYNONYMS
from .people import gender_of
from .referents import Name, Referent
from .syntax import BE, dependents

_TOWNS = ("city", "town", "village")
_NAMES_READ = 5


def describe(referent: Referent, tokens: Tokens) -> None:
    """Fill in a referent's nouns and traits, and from them its sort and gender."""
    nouns = referent.nouns
    for name in referent.names[:_NAMES_READ]:
        for noun in _nouns_for(name, tokens):
            if tokens.tags[noun] == "NN":
                nouns.add(tokens.words[noun])
                referent.traits |= modifiers(noun, tokens) | modifiers(name.head, tokens)
        if referent.sort == PER:
            referent.gender = referent.gender or gender_of(name)
        elif len(name.words) > 1:
            last = name.words[name.words.index("of") - 1] if "of" in name.words else name.words[-1]
            if referent.sort in (ORG, LOC) or NOUN_SORT.get(last) == referent.sort:
                nouns.add(last)
    if referent.country:
        nouns.add("country")
    if not nouns:
        return
    sorts = {NOUN_SORT[noun] for noun in nouns if noun in NOUN_SORT}
    if not referent.sort and len(sorts) == 1:
        (referent.sort,) = sorts
    genders = {PERSON_NOUNS[noun] for noun in nouns if PERSON_NOUNS.get(noun)}
    if len(genders) == 1:
        (referent.gender,) = genders


def _nouns_for(name: Name, tokens: Tokens) -> Iterator[int]:
    """As in "X is a town", "the band X", "X, a chemist and writer", "the city of X"."""
    words, deps, head, parent = tokens.words, tokens.deps, name.head, tokens.heads[name.head]
    found = [t for t in dependents(head, tokens, "appos", "compound") if t not in name.tokens]
    if deps[head] == "nsubj" and words[parent] in BE:
        found += dependents(parent, tokens, "attr")
    elif deps[head] == "appos":
        found.append(parent)
    elif words[parent] == "of" and words[owner := tokens.heads[parent]] in (*_TOWNS, "state"):
        found.append(owner)
    for noun in found:
        yield noun
        yield from (t for t in dependents(noun, tokens, "conj") if words[t] in PERSON_NOUNS)


def modifiers(noun: int, tokens: Tokens) -> set[str]:
    return {tokens.words[t].lower() for t in dependents(noun, tokens, "amod", "compound", "nmod")}


def answers_to(referent: Referent, noun: str, traits: set[str]) -> float:
    """How well "the <traits> <noun>" fits a referent."""
    if referent.gender and PERSON_NOUNS.get(noun, "") not in ("", referent.gender):
        return 0.0
    if noun in referent.nouns or noun == referent.type.lower():
        fit = 5.0
    elif not referent.names or noun not in SYNONYMS:
        return float(not referent.names and not referent.nouns)
    elif not SYNONYMS[noun].isdisjoint(referent.nouns):
        fit = 2.0
    else:
        undescribed = referent.sort == NOUN_SORT[noun] and referent.nouns.isdisjoint(NOUN_SORT)
        fit = 1.5 * (undescribed and (referent.sort != LOC or noun in _TOWNS))
    if not traits.isdisjoint(referent.traits):
        return 4 * fit
    return 0.0 if DEMONYMS.keys() & traits and DEMONYMS.keys() & referent.traits else fit
