"""Adjectives and abbreviations that stand for a well-known name: "Calif.", "European", "Democrats"."""

from collections.abc import Sequence
from functools import lru_cache

from kbpop.plugin import Tokens

from .lexicon import ABBREVIATIONS, FULL_NAMES, LOC, MISC, ORG, FullName
from .referents import Name, words_of


def spell_out(names: Sequence[Name], tokens: Tokens) -> None:
    """Give each such name its full form. A party is the one of its kind that the document names, if any."""
    parties = {name.words: name.text for name in names if name.words[-1] == "party"}
    for name in names:
        if name.mention.iri or not _is_listed(name.text):
            continue
        full = _adjective(name) or _abbreviation(name, tokens)
        if full and name.words != (words := words_of(full.name)):
            named = [text for spelt, text in parties.items() if spelt[-len(words) :] == words]
            name.text = (
                named[0] if len(named) == 1 and len(words_of(named[0])) < len(words) + 2 else full.name
            )
            name.words = words_of(name.text)


@lru_cache(maxsize=50_000)
def _is_listed(text: str) -> bool:
    return " ".join(words_of(text)) in FULL_NAMES or text.rpartition("-")[2].replace(".", "") in ABBREVIATIONS


def _adjective(name: Name) -> FullName | None:
    full = FULL_NAMES.get(" ".join(name.words))
    if not full or name.text.startswith("The "):  # "The Oregonian" is a newspaper
        return None
    return full if name.mention.type in ((ORG,) if full.kind == "party" else (LOC, MISC)) else None


def _abbreviation(name: Name, tokens: Tokens) -> FullName | None:
    """Two capitals are a state only after a town or a party's letter: "Fresno, CA", "(D-CA)"."""
    party, _, short = name.text.rpartition("-")
    full = ABBREVIATIONS.get(short.replace(".", "")) if party in ("", "D", "R", "I") else None
    if not full:
        return None
    if full.kind == "party":
        return full if name.mention.type == ORG and name.before in ("(", ",") else None
    if short == "WA" and not {"Australia", "Australian", "Perth"}.isdisjoint(
        tokens.words[max(0, name.head - 200) : name.head + 200]
    ):
        return None
    placed = bool(party) or name.before in (",", "-", "(") or "." in short
    return full if name.mention.type == LOC and placed and short != "L.A." else None
