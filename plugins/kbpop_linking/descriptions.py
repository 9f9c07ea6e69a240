"""What the text calls each referent, and so which descriptions fit it."""

from itertools import pairwise

from kbpop.plugin import Tokens

from .lexicon import DEMONYMS, FULL_NAMES, LOC, NOUN_SORT, ORG, PER, PERSON_NOUNS, SYNONYMS
from .people import gender_of
from .referents import Name, Referent
from .syntax import BE, dependents

_TOWNS = ("city", "town", "village")
_ABBREVIATED = {"sen": "senator", "gov": "governor", "rep": "representative", "prof": "professor"}
_LINKS = ("of", "on", "for")
_NAMES_READ = 5


def describe(referent: Referent, tokens: Tokens) -> None:
    """Fill in a referent's nouns and traits, and from them its sort and gender."""
    nouns = referent.nouns
    for name in referent.names[:_NAMES_READ]:
        for noun in _nouns_for(name, tokens):
            word = tokens.words[noun].lower()
            if tokens.tags[noun] == "NN" or (referent.sort == PER and word in PERSON_NOUNS):
                nouns.add(word)
                referent.traits |= modifiers(noun, tokens) | modifiers(name.head, tokens)
        if referent.sort == PER:
            referent.gender = referent.gender or gender_of(name)
            if title := _ABBREVIATED.get(name.before.rstrip(".")):
                nouns.add(title)
        elif len(name.words) > 1:
            last = next((word for word, link in pairwise(name.words) if link in _LINKS), name.words[-1])
            last = name.words[-1] if name.words[-1] in NOUN_SORT and last not in NOUN_SORT else last
            if referent.sort in (ORG, LOC) or NOUN_SORT.get(last) == referent.sort:
                nouns.add(last)
    if referent.country:
        nouns.add("country")
    elif referent.sort == LOC and (full := FULL_NAMES.get(" ".join(referent.names[0].words))):
        nouns.add(full.kind)
    if not nouns:
        return
    sorts = {NOUN_SORT[noun] for noun in nouns if noun in NOUN_SORT}
    if not referent.sort and len(sorts) == 1:
        (referent.sort,) = sorts
    genders = {PERSON_NOUNS[noun] for noun in nouns if PERSON_NOUNS.get(noun)}
    if len(genders) == 1:
        (referent.gender,) = genders


def _nouns_for(name: Name, tokens: Tokens) -> list[int]:
    """As in "X is a town", "the band X", "X, a chemist and writer", "the city of X"."""
    words, deps, head, parent = tokens.words, tokens.deps, name.head, tokens.heads[name.head]
    found = [t for t in tokens.children[head] if t not in name.tokens and deps[t] in ("appos", "compound")]
    if deps[head] == "nsubj" and words[parent] in BE:
        found += dependents(parent, tokens, "attr")
    elif deps[head] == "appos":
        found.append(parent)
    elif name.before in ("named", "called") and name.tokens.start > 1:
        found.append(name.tokens.start - 2)
    elif deps[head] == "nsubj" and words[parent : parent + 2] in (("works", "as"), ("worked", "as")):
        found += dependents(parent + 1, tokens, "pobj")
    elif words[parent] == "of" and words[owner := tokens.heads[parent]] in (*_TOWNS, "state"):
        found.append(owner)
    return found and found + [
        t for noun in found for t in dependents(noun, tokens, "conj") if words[t] in PERSON_NOUNS
    ]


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
