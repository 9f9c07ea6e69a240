"""A verifier of finer types than the ontology's: countries, continents, US states and capitals."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from kbpop.plugin import Analysis, Claim, Mention, Ontology, Relation, Verifier

from .lexicon import (
    CAPITALS,
    COUNTRIES,
    DEMONYMS,
    FORMER_STATES,
    FULL_NAMES,
    STATE_FORMS,
    WIDE_REGIONS,
    Country,
)
from .referents import words_of

_YAGO, _SCHEMA = "http://yago-knowledge.org/resource/", "http://schema.org/"
_UNIONS = {
    "United Kingdom": ("England", "Northern Ireland", "Scotland", "Wales", "Bermuda", "Ireland"),
    "Denmark": ("Faroe Islands", "Greenland"),
    "United States": ("Puerto Rico",),
    "Germany": ("Prussia", "East Germany", "West Germany"),
    "Korea": ("North Korea", "South Korea"),
}
_PARTS = {part: whole for whole, parts in _UNIONS.items() for part in parts}
_FORMER_UNIONS = frozenset({"Czechoslovakia", "Ottoman Empire", "Prussia", "Soviet Union", "Yugoslavia"})
"""They held what are now other countries, and their capitals."""
_CALLED_A_COUNTRY = re.compile(
    r"\b(?:citizens?|national|subject|(?:republic|kingdom|country|nation)) of (?:the )?_"
    r"|_ (?:citizen|passport)"
    r"|_ national(?:ity)?\b(?! [a-z])|_(?: is| was| ,) an? (?:\w+ ){0,3}(?:country|nation|kingdom|republic)\b"
)


class Place(NamedTuple):
    """A claim's subject or object, with what its label shows of it."""

    analysis: Analysis
    mention: Mention
    key: str
    country: Country | None = None

    @property
    def kind(self) -> str:
        return FULL_NAMES[self.key].kind if self.key in FULL_NAMES else ""

    @property
    def is_state(self) -> bool:
        """Whether it is or was a sovereign state, by its name or because the text says so."""
        if (
            self.country
            or not FORMER_STATES.isdisjoint((self.key, self.key.removesuffix("n")))
            or not STATE_FORMS.isdisjoint(self.key.split())
        ):
            return True
        return (
            not self.kind
            and self.key not in CAPITALS
            and any(map(_CALLED_A_COUNTRY.search, self._settings()))
        )

    def _settings(self) -> list[str]:
        tokens = self.analysis.tokens
        mentions = (self.mention, *self.analysis.entity(self.mention).mentions[:3])
        return [
            " ".join(
                (
                    *tokens.words[max(0, own.start - 3) : own.start],
                    "_",
                    *tokens.words[own.stop : own.stop + 7],
                )
            )
            for own in map(tokens.covering, mentions)
        ]


def _lies_in(inner: Place, outer: Place) -> bool:
    if inner.kind == "continent":
        return outer.key in ("americas", "eurasia") or "hemisphere" in outer.key
    around = outer.country and outer.country.page
    if around in _FORMER_UNIONS or (not around and not STATE_FORMS.isdisjoint(outer.key.split())):
        return True
    if inner.country:
        wide = not around and outer.kind != "state" and not WIDE_REGIONS.isdisjoint(outer.key.split())
        united = around or ("United Kingdom" if outer.key == "great britain" else "")
        return wide or _PARTS.get(inner.country.page) == united or _is_address(inner, outer, "state")
    home = CAPITALS.get(inner.key)
    if around and home and home.page not in (around, _PARTS.get(around)) and _PARTS.get(home.page) != around:
        return _is_address(inner, outer)
    return not (around and inner.kind == "state" and around != "United States" and inner.key != "georgia")


def _is_address(inner: Place, outer: Place, kind: str = "") -> bool:
    """Whether the text has "London, Canada": a namesake of the well-known place."""
    between = inner.analysis.document.text[inner.mention.end : outer.mention.start]
    return bool(re.fullmatch(r",\s*(?:[A-Z][\w ]+,\s*)?", between)) and kind in ("", outer.kind)


def _has_capital(state: Place, city: Place) -> bool:
    if state.kind == "continent" or city.kind == "continent" or (city.country and city.key != state.key):
        return False
    return not (state.country and city.key in CAPITALS) or _lies_in(city, state)


def _is_held(_: Place, held: Place) -> bool:
    return held.kind != "continent" and not held.country


def _is_governed(_: Place, place: Place) -> bool:
    return place.kind != "continent"


Rule = Callable[[Place, Place], bool]
_RULES: Mapping[str, Rule] = {
    _YAGO + "isCitizenOf": lambda _, place: place.is_state,
    _SCHEMA + "nationality": lambda _, place: place.is_state,
    _SCHEMA + "countryOfOrigin": lambda _, place: place.is_state,
    _YAGO + "isLocatedIn": _lies_in,
    _YAGO + "hasCapital": _has_capital,
    _YAGO + "hasNeighbor": lambda one, other: (one.kind == "continent") == (other.kind == "continent"),
    _YAGO + "isLeaderOf": _is_governed,
    _YAGO + "isPoliticianOf": _is_governed,
    _YAGO + "legislature": lambda place, _: place.kind != "continent",
    _YAGO + "owns": _is_held,
}
"""Whether a subject and an object could stand in a relation."""


@dataclass
class CommonSense(Verifier):
    """Drops the absurd: a citizen of Europe, a country within another, Brussels in Ukraine."""

    name: ClassVar[str] = "common-sense"
    automatic: ClassVar[bool] = True

    def verify(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Claim]]:
        return [
            [
                claim
                for claim in analysis.claims
                if _holds(analysis, claim, ontology.relations[claim.relation])
            ]
            for analysis in batch
        ]


def _holds(analysis: Analysis, claim: Claim, relation: Relation) -> bool:
    forward = (_RULES[iri] for iri in (relation.iri, *relation.equivalents) if iri in _RULES)
    rules = [(rule, claim.subject, claim.object) for rule in forward]
    rules += ((_RULES[iri], claim.object, claim.subject) for iri in relation.inverses if iri in _RULES)
    return all(rule(_place(analysis, one), _place(analysis, other)) for rule, one, other in rules)


def _place(analysis: Analysis, mention: Mention) -> Place:
    """Another linker, or a labelled file, may leave an adjective or an uncommon name as the label."""
    entity = analysis.entity(mention)
    spellings = entity.label, analysis.text(analysis.name_for(mention))
    keys = [" ".join(words_of(spelling)) for spelling in spellings]
    for key in keys:
        if known := COUNTRIES.get(key) or DEMONYMS.get(key):
            return Place(analysis, mention, " ".join(words_of(known.names[0])), known)
        if key in FULL_NAMES:
            return Place(analysis, mention, " ".join(words_of(FULL_NAMES[key].name)))
        if "," in entity.label:  # "Lebanon, Ohio"
            break
    return Place(analysis, mention, keys[0])
