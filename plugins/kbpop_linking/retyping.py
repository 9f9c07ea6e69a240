"""Put right the type of a name that the text itself explains. Recognisers take unknown firms for towns."""

from kbpop.plugin import Tokens

from .languages import is_language
from .lexicon import BUSINESS_FRAMES, FULL_NAMES, GIVEN_NAMES, LEGAL_FORMS, LOC, MISC, NOUN_SORT, ORG, PER
from .referents import NEAREST, Name, Referent
from .syntax import BE, SUBJECTS, dependents, frame

_CLEAR_NOUNS = {
    ORG: "airline band company corporation firm insurer manufacturer retailer startup subsidiary",
    LOC: "city municipality river town village",
    MISC: "album film novel song",
}
_DEFINABLE = (*SUBJECTS, "dobj")
_CLEAR = {noun: sort for sort, nouns in _CLEAR_NOUNS.items() for noun in nouns.split()}


def evident_sort(referent: Referent, tokens: Tokens) -> str:
    """ORG, LOC or MISC where the text leaves no doubt. Else the sort that the referent has."""
    names = referent.names[:NEAREST]
    for name in names:
        if tokens.deps[name.head] in _DEFINABLE and (sort := _defined_as(name, tokens)):
            return sort
    first = names[0].words
    if first[-1] == "team" or (first[-1] == "party" and " ".join(first) in FULL_NAMES):
        return ORG
    if referent.sort != PER and is_language(names[0], tokens):
        return MISC
    if referent.sort not in (PER, LOC) or (len(first) > 1 and first[0] in GIVEN_NAMES):
        return referent.sort
    if len(first) > 1 and first[-1] in LEGAL_FORMS and len(first[-1]) > 2:
        return ORG
    placed = any(name.before in ("in", "near") for name in names) or NOUN_SORT.get(first[-1]) == LOC
    return (
        ORG
        if not placed and any(frame(name.head, tokens) in BUSINESS_FRAMES for name in names)
        else referent.sort
    )


def _defined_as(name: Name, tokens: Tokens) -> str | None:
    """From "X is a town", or "X, a firm" as a subject or object."""
    head, parent = name.head, tokens.heads[name.head]
    nouns = dependents(head, tokens, "appos")
    if tokens.deps[head] == "nsubj" and tokens.words[parent] in BE:
        nouns += dependents(parent, tokens, "attr")
    for noun in nouns:
        if any(tokens.words[t] in ("a", "an") for t in dependents(noun, tokens, "det")):
            return _CLEAR.get(tokens.words[noun])
    return None
