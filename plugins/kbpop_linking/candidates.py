"""The KB's entities that a referent could be, and what its name, type and setting say of each."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from kbpop.plugin import Knowledge, KnownEntity, Tokens

from .lexicon import GENERIC_WORDS, LOC, MISC, ORG, PER, PLACING, SMALL_WORDS, SPORT
from .people import QUOTED, person_name
from .referents import Name, Referent, words_of
from .short_forms import without_legal_form

_QUALIFIER = re.compile(r"_\((.+)\)$")
"""As in the IRI of Mercury_(planet)."""
_MOST = 8
_SETTING = 20
"""The tokens on either side of a first mention that make up its setting."""


class Candidate(NamedTuple):
    entity: KnownEntity
    qualifier: frozenset[str]
    """The words that the KB adds to the name, to tell its bearers apart."""
    evidence: dict[str, float]
    """By the names in `choice.WEIGHTS`."""


def candidates(referent: Referent, region: Name | None, tokens: Tokens, kb: Knowledge) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for spelling, how in _spellings(referent, region):
        for entity in kb.named(spelling)[:_MOST]:
            if entity.iri not in found:
                candidate = found[entity.iri] = Candidate(entity, _qualifier(entity, spelling), {how: 1.0})
                candidate.evidence.update(dict.fromkeys(_by_name(referent, candidate, spelling, kb), 1.0))
    if not found:
        return []
    facts = sum(candidate.entity.prominence + 1 for candidate in found.values())
    for entity, qualifier, evidence in found.values():
        evidence["prominence"] = math.log1p(entity.prominence)
        evidence["share"] = (entity.prominence + 1) / facts
        evidence["no rival"] = len(found) == 1 and not qualifier
        if qualifier:
            evidence["prominence, if qualified"] = evidence["prominence"]
            evidence["qualifier nearby"] = len(qualifier & _setting(referent, tokens)) / len(qualifier)
        elif "form dropped" in evidence and referent.names[0].before not in PLACING - {"at", "from"}:
            evidence["club in sport"] = not SPORT.isdisjoint(_setting(referent, tokens))
    return list(found.values())


def _spellings(referent: Referent, region: Name | None) -> Iterator[tuple[str, str]]:
    label, words = referent.label, words_of(referent.label)
    if region:
        yield f"{label}, {region.text}", "with region"
    yield label, "label"
    for text in dict.fromkeys(name.text for name in referent.names if name.text != label):
        if text.isupper() or (" " in text and not person_name(words_of(text)).bare):
            yield text, "other name"
        yield from ((f"{nickname} {words[-1]}", "other name") for nickname in QUOTED.findall(text))
    if referent.sort == PER:
        person = person_name(words)
        if len(person.parts) > 2 and not person.generation:
            yield f"{person.parts[0]} {person.parts[-1]}", "shortened"
    elif words[-2:] == ("football", "club"):
        yield " ".join((*words[:-2], "f c")), "other name"
    elif (core := without_legal_form(words)) != words:
        yield " ".join(core), "other name"
    elif label.startswith("The "):
        yield label[4:], "shortened"
    elif referent.names[0].before == "the":
        yield f"The {label}", "shortened"


def _qualifier(entity: KnownEntity, spelling: str) -> frozenset[str]:
    spelt = words_of(spelling)
    words = set(words_of(entity.label))
    if not words.issuperset(spelt) or ("," not in entity.label and " of " not in entity.label):
        words = set()
    if found := _QUALIFIER.search(entity.iri):
        words.update(words_of(unquote(found[1])))
    return frozenset(words.difference(spelt, GENERIC_WORDS, SMALL_WORDS))


def _setting(referent: Referent, tokens: Tokens) -> set[str]:
    head = referent.names[0].head
    return set(map(str.lower, tokens.words[max(0, head - _SETTING) : head + _SETTING])) | referent.nouns


def _by_name(referent: Referent, candidate: Candidate, spelling: str, kb: Knowledge) -> Iterator[str]:
    entity, spelt = candidate.entity, words_of(spelling)
    known, single = words_of(entity.label), len(spelt) == 1
    if single:
        yield "bare name" if referent.local else "one word"
    if candidate.qualifier:
        yield "qualified"
    elif set(spelt) < set(known) and (referent.sort == LOC or without_legal_form(known) != spelt):
        yield "form dropped"  # "Cambridge University" is seldom Cambridge University A.F.C.
    if (
        known == spelt
        and entity.label.lower() != spelling.lower()
        and not entity.type == referent.type == LOC
    ):
        yield "one word respelt" if single else "respelt"
    if not kb.ontology.compatible(entity.type, referent.type):
        # Recognisers take clubs for towns and titles for people, and a museum is both place and body.
        near = {entity.type, referent.type} == {LOC, ORG} or MISC in (entity.type, referent.type)
        yield "other type, one word" if single else "near type" if near else "other type"
    if referent.sort == MISC:
        yield "title"
