"""Choose each referent's entity in the KB, or none: a wrong link is worse than a new entity."""

import math
import re
from collections.abc import Iterator, Sequence

from kbpop.plugin import Knowledge, KnownEntity, Tokens

from .candidates import Candidate, candidates
from .lexicon import COMMON_NAMES, EVERYDAY_JOBS, GIVEN_NAMES, KIN, LOC, PER, PERSON_NOUNS, Country
from .places import region_of
from .referents import Name, Referent, words_of

WEIGHTS = {
    # which spelling found it
    "with region": 1.8,
    "label": 0.4,
    "other name": -0.8,
    "shortened": -1.7,
    # how the names compare
    "one word": -0.9,
    "bare name": -1.7,
    "respelt": -0.6,
    "one word respelt": -1.6,
    "form dropped": -2.7,
    "qualified": -2.2,
    # type
    "title": 0.1,
    "near type": -0.3,
    "other type": 0.0,
    "other type, one word": -0.2,
    # prominence
    "prominence": 0.3,
    "prominence, if qualified": 0.2,
    "share": 0.9,
    "no rival": 1.1,
    # setting
    "qualifier nearby": 2.3,
    "club in sport": 2.4,
    "in the region": 0.1,
    "not known in the region": -1.2,
    "qualified otherwise": -1.3,
    "neighbours": 1.2,
    "hub neighbour": 0.1,
    "notable company": 0.9,
}
"""What each piece of evidence adds to a candidate's log odds against an entity that the KB lacks.

They are those of a conditional logit on the links of 330 Wikipedia articles, rounded."""
_SURE = 0.7
_WINDOW = 10
"""The referents on either side that may be a candidate's neighbours. The document's first always may."""
_HUB = 300
"""A neighbour with this many facts, such as a country, is next to too much to prove a lot."""
_FAMOUS = 50
_PUBLIC = PERSON_NOUNS.keys() - EVERYDAY_JOBS - KIN - {"man", "woman"}
_AGE_AND_TOWN = re.compile(r", \d\d , of [A-Z]")


def link_to_kb(referents: Sequence[Referent], tokens: Tokens, kb: Knowledge) -> None:
    for referent, options in weigh(referents, tokens, kb):
        odds = [math.exp(_score(option)) for option in options]
        best = options[odds.index(max(odds))]
        if max(odds) >= _SURE * (1 + sum(odds)) and not _may_be_namesake(referent, best, tokens, kb):
            referent.identify(best.entity)


def weigh(
    referents: Sequence[Referent], tokens: Tokens, kb: Knowledge
) -> Iterator[tuple[Referent, list[Candidate]]]:
    """Each referent that is still to be linked, with its candidates and all the evidence for them."""
    places = {name.tokens.start: name for r in referents if r.sort == LOC for name in r.names}
    named = (name for referent in referents if referent.sort != PER for name in referent.names[2::-1])
    regions = {name.referent: region for name in named if (region := region_of(name, places, tokens))}
    options: dict[Referent, list[Candidate]] = {}
    likeliest: dict[Referent, KnownEntity] = {}
    for referent in referents:
        if known := _settled(referent, kb):
            referent.identify(known)
            likeliest[referent] = known
        elif not referent.iri and (found := candidates(referent, regions.get(referent), tokens, kb)):
            options[referent], likeliest[referent] = found, max(found, key=_score).entity
    notable = _notable_company(referents, options)
    order = list(likeliest)
    for n, referent in enumerate(order):
        if referent not in options:
            continue
        others = (order[0], *order[max(0, n - _WINDOW) : n + _WINDOW + 1])
        around = {likeliest[other].iri: likeliest[other] for other in others if other is not referent}
        for option in options[referent]:
            near = [
                around[iri] for iri in kb.neighbours(option.entity.iri, around) if iri != option.entity.iri
            ]
            option.evidence["neighbours"] = math.log1p(sum(other.prominence < _HUB for other in near))
            option.evidence["hub neighbour"] = any(other.prominence >= _HUB for other in near)
            option.evidence["notable company"] = referent in notable
            if (
                (region := regions.get(referent))
                and referent.sort == LOC
                and "with region" not in option.evidence
            ):
                option.evidence[_placing(option, region, likeliest.get(region.referent), kb)] = 1.0
        yield referent, options[referent]


def _score(candidate: Candidate) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in candidate.evidence.items())


def _settled(referent: Referent, kb: Knowledge) -> KnownEntity | None:
    if referent.iri:
        return kb.entity(referent.iri)
    return _country(referent.country, kb) if referent.country else None


def _country(country: Country, kb: Knowledge) -> KnownEntity | None:
    """A KB may know it by an older or longer name, or by two."""
    titles = (country.page, *(name for name in country.names[1:] if not name.isupper()))
    found = [entity for entity in map(kb.page, titles) if entity and kb.ontology.compatible(entity.type, LOC)]
    return max(found, key=lambda entity: entity.prominence, default=None)


def _placing(option: Candidate, region: Name, known: KnownEntity | None, kb: Knowledge) -> str:
    if not option.qualifier.isdisjoint(region.words) or (
        known and kb.neighbours(option.entity.iri, [known.iri])
    ):
        return "in the region"
    return "qualified otherwise" if option.qualifier else "not known in the region"


def _notable_company(
    referents: Sequence[Referent], options: dict[Referent, list[Candidate]]
) -> set[Referent]:
    """The people who are named among others that the KB knows."""
    people = [referent for referent in referents if referent.sort == PER]
    known = [not r.local and any(not option.qualifier for option in options.get(r, ())) for r in people]
    windows = (known[max(0, n - 4) : n] + known[n + 1 : n + 5] for n in range(len(people)))
    return {r for r, others in zip(people, windows, strict=True) if sum(others) >= max(2, len(others) / 3)}


def _may_be_namesake(referent: Referent, best: Candidate, tokens: Tokens, kb: Knowledge) -> bool:
    """Whether there is cause for doubt, such as a common name, and nothing vouches for the KB's entity.

    Wikipedia, which the weights come from, writes of the notable John Smith. Other texts seldom do.
    """
    entity, qualifier, evidence = best
    if evidence["neighbours"] or evidence.get("qualifier nearby", 0) > 0.5:
        return False
    if referent.sort == PER and _is_private(referent, tokens):
        return True
    if "other type, one word" in evidence:
        return not evidence.get("club in sport")
    if "other type" in evidence:
        return not evidence["notable company"] and entity.prominence < _FAMOUS
    first, *rest = words_of(entity.label)
    vouched = entity.prominence >= _FAMOUS or evidence["notable company"]
    if referent.local:
        return not vouched or first in GIVEN_NAMES or _is_common(first, "", kb)
    if referent.sort != PER or vouched:
        return False
    return bool(qualifier) or (len(rest) == 1 and first in GIVEN_NAMES and _is_common(rest[0], first, kb))


def _is_private(person: Referent, tokens: Tokens) -> bool:
    """Whether the text brings in a member of the public: "a dental nurse", or "X, 34, of Leeds"."""
    stop = person.names[0].tokens.stop
    everyday = not EVERYDAY_JOBS.isdisjoint(person.nouns) and person.nouns.isdisjoint(_PUBLIC)
    return everyday or bool(_AGE_AND_TOWN.match(" ".join(tokens.words[stop : stop + 5])))


def _is_common(surname: str, but: str, kb: Knowledge) -> bool:
    return sum(bool(kb.named(f"{given} {surname}")) for given in COMMON_NAMES if given != but) > 2
