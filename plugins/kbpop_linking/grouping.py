"""Gather a document's names into referents."""

from collections.abc import Sequence
from functools import lru_cache

from kbpop.plugin import Analysis, Knowledge, Tokens

from .aliases import join_acronyms, join_aliases, join_defined_terms
from .languages import is_language
from .lexicon import COUNTRIES, DEMONYMS, FULL_NAMES, LOC, MISC, ORG, PER, PLACING, Country
from .people import join_full_names
from .referents import Name, Referent, Words, words_of
from .short_forms import join_short_forms, without_legal_form


def group(analysis: Analysis, names: Sequence[Name], kb: Knowledge) -> list[Referent]:
    """The referents, in order of first mention, each with its names in order."""
    tokens = analysis.tokens
    _join_spellings(names, tokens)
    join_full_names(_gather(names), tokens, words_of(analysis.document.title.partition(" (")[0]))
    join_aliases(names, tokens)
    join_defined_terms(names, tokens)
    join_acronyms(names, tokens)
    join_short_forms(names, tokens, kb)
    _join_plurals(names)
    return _gather(names)


def _gather(names: Sequence[Name]) -> list[Referent]:
    referents = list(dict.fromkeys(name.referent for name in names))
    for referent in referents:
        referent.names = []
    for name in names:
        name.referent.names.append(name)
    for referent in referents:
        referent.settle_type()
    return referents


def _join_spellings(names: Sequence[Name], tokens: Tokens) -> None:
    """One referent for each spelling and each given IRI. A town's club is not the town."""
    places = {name.words for name in names if name.mention.type == LOC and name.before == "in"}
    spelt: dict[object, Name] = {}
    identified: dict[str, Name] = {}
    for name in names:
        country = _country(name, tokens)
        club = name.mention.type == ORG and name.words in places and name.before not in PLACING
        key = country or (_spelling(name.words, name.mention.type), club)
        iri = name.mention.iri
        twin = spelt.get(key)
        if twin and (not iri or twin.referent.iri in (None, iri)):
            twin.referent.add(name)
        else:
            Referent(country=country).add(name)
        spelt[key] = name
        if iri:
            identified.setdefault(iri, name).referent.join(name.referent)


def _join_plurals(names: Sequence[Name]) -> None:
    """Join "Houthis" and "Houthi", "Muslims" and "Muslim"."""
    spelt = {name.words: name for name in names if name.mention.type in (ORG, MISC)}
    for words, plural in spelt.items():
        one = spelt.get((*words[:-1], words[-1][:-1])) if plural.text.endswith("s") else None
        if one and one.mention.type == plural.mention.type and not one.referent.country:
            one.referent.join(plural.referent)


@lru_cache(maxsize=50_000)
def _spelling(words: Words, type: str) -> Words:
    """What is left without "Inc." or "City of". "Ford Inc." keeps its form, since "Ford" may be a man."""
    if len(words) > 2 and words[:2] in (("city", "of"), ("town", "of")) and words[2] != "london":
        return words[2:]
    if words[:2] == ("state", "of") and " ".join(words[2:]) in FULL_NAMES:
        return words[2:]
    core = words if type == PER else without_legal_form(words)
    return core if len(core) > 1 else words


def _country(name: Name, tokens: Tokens) -> Country | None:
    """The country that a name or a demonym stands for. "French" as a language stands for none."""
    key = " ".join(name.words)
    if name.mention.type == PER or name.text.islower() or name.text == "Us":
        return None
    if key not in DEMONYMS:
        return COUNTRIES.get(key)
    return None if is_language(name, tokens) or name.text.startswith("The ") else DEMONYMS[key]
