"""Turning templates into labelled documents."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import name_key

from .cast import KINDS, Cast, Thing, fill
from .templates import Template, templates

DOCUMENTS = 6000

SLOT = re.compile(rf"(?<![\w.&])((?:{'|'.join(KINDS)})\d?)(?:\.([a-z]+))?(?![\w&]|\.[A-Z])")
_LEAD = re.compile(r"([PF])(?:'s)? (?!and |or |of |n?or )[a-z<[]")
_VERB = re.compile(
    r" (?:was|is|ha[sd]|did|does|will|[a-z]+ed|works|lives|owns|plays|won|wrote|took|left|sold) "
)
_DESCRIPTIONS = {"P": "<job>", "F": "<firm kind>", "M": "<kind>", "K": "<book>", "T": "[town/city] of"}
_ASIDES = {"P": "P", "Q": "P", "R": "P", "F": "F", "F2": "F"}
"""The slots that take an aside, and what the asides call them."""
_MENTION_FORMS = frozenset({"", "first", "last", "kin", "adj", "year", "month", "day", "he", "his", "him"})
_NO_ARTICLE = re.compile(r"(?:\b(?:an?|the|his|her|its|their|our|my|former|two|rival|fellow)|['’]s) $", re.I)
_SENTENCE_START = re.compile(r"(?:^|(?<!\bM[rs])(?<!Mrs|.Dr)[.?!]\"? )$")
_HOLDS_FOR_LARGER_PLACE = frozenset(
    {"wasBornIn", "diedIn", "livesIn", "isLocatedIn", "happenedIn", "headquarters", "foundingLocation"}
    | {"workLocation", "isCitizenOf", "isPoliticianOf", "contentLocation"}
)

_Fact = tuple[Thing, str, Thing]


class _Draft:
    """A document that is being written."""

    def __init__(self, random: Random, told: set[str]) -> None:
        self.random = random
        self.told = told
        """The relations that its templates state, which an aside must not contradict."""
        self.text = ""
        self.things: list[Thing] = []
        self.optional: dict[_Fact, bool] = {}
        self.addresses: set[tuple[Thing, Thing]] = set()
        """Places that are written as "Lyon, France"."""

    def append(self, template: Template, cast: Cast) -> None:
        """Add a template's sentences, at times with words before and after that state nothing."""
        text = fill(template.text, self.random)
        if self.text:
            self.text += " "
            text = self._referring_back(text)
        elif text[0] in _DESCRIPTIONS and _VERB.match(text, 1) and self.random.random() < 0.2:
            text = f"The {_DESCRIPTIONS[text[0]]} {text}"
        if SLOT.match(text) and text.endswith("."):
            text = "<opening>, " * (self.random.random() < 0.1) + text
            text = text[:-1] + ", <closing>" * (self.random.random() < 0.1) + "."
        self._write(fill(text, self.random), template, cast, asides=True)

    def _write(self, text: str, template: Template, cast: Cast, asides: bool = False) -> None:
        at = 0
        for slot in SLOT.finditer(text):
            self._add(text[at : slot.start()])
            at = slot.end()
            thing = cast[slot[1]]
            self._word(thing, slot[2] or "")
            alone = slot[0] in ("T", "T2", "T3") and not re.search(rf"\b[SN]{slot[0][1:]}\b", text)
            if alone and text[at : at + 1] in ".,)" and self.random.random() < 0.25:
                self._add(", ")
                self._word(self.random.choice(thing.within), "")
            pause = text[at:] == "." or (slot.start() == 0 and _VERB.match(text, at))
            if asides and pause and slot[0] in _ASIDES and len(thing.mentions) == 1:
                self._aside(thing, _ASIDES[slot[0]], closed=text[at:] != ".")
        self._add(text[at:])
        for subject, relation, object_, optional in template.statements:
            self._state((cast[subject], relation, cast[object_]), optional)

    def _aside(self, thing: Thing, slot: str, closed: bool) -> None:
        aside = self.random.choice(templates("asides/person.txt" if slot == "P" else "asides/firm.txt"))
        if self.random.random() < 0.45 and self.told.isdisjoint(aside.relations):
            cast = Cast(self.random)
            cast[slot] = thing
            self._write(f", {fill(aside.text, self.random)}{',' * closed}", aside, cast)

    def _referring_back(self, text: str) -> str:
        """The text with a pronoun or description for the name that opens it, more often than not."""
        if self.random.random() < 0.35:
            return text
        for name, reference in (
            ("P's", "P.his"),
            ("P", "P.he"),
            ("F's", "Its"),
            ("F", "[It/The company/The firm]"),
        ):
            if text.startswith(f"{name} "):
                return fill(reference, self.random) + text.removeprefix(name)
        return text

    def _add(self, words: str) -> None:
        if self.text.endswith(".") and words.startswith("."):  # Inc. at a sentence's end
            words = words[1:]
        if re.search(r"\b[Aa] $", self.text) and re.match("(?!Uni|Eu|Uk)[AEIOUaeiou]", words):
            self.text = f"{self.text[:-1]}n "
        self.text += re.sub(r"\b([Aa]) (?=[aeio]|un[dn]|MBA|M\.S)", r"\1n ", words)

    def _word(self, thing: Thing, form: str) -> None:
        if thing.type == "TIME" and not form:
            form = self._precision()
        if thing.type == "PER" and not form and thing.mentions:
            form = "last"
            self._add(f"{thing.forms['mr']} " if self.random.random() < 0.2 else "")
        words = thing.forms[form] if form else thing.name
        opening = words[0].upper() + words[1:] if _SENTENCE_START.search(self.text) else words
        if words.startswith("the "):
            bare = _NO_ARTICLE.search(self.text) or (thing.type == "LOC" and self._after_its_part(thing))
            self._add("" if bare else opening[:4])
            opening = words[4:]
        if part := self._after_its_part(thing):
            self.addresses.add((part, thing))
        self._add(opening)
        if form in _MENTION_FORMS:
            thing.mentions.append((len(self.text) - len(opening), len(self.text)))
            if thing not in self.things:
                self.things.append(thing)

    def _after_its_part(self, place: Thing) -> Thing | None:
        parts = (thing for thing in self.things if place in thing.within)
        return next((part for part in parts if self.text[part.mentions[-1][1] :] == ", "), None)

    def _precision(self) -> str:
        """How much of a date to give. A full one follows "on", and any other "in"."""
        if not self.text.endswith((" on ", "On ")):
            return self.random.choice(("year", "year", "year", "month"))
        form = self.random.choice(("day", "day", "day", "month", "year", "year"))
        if form != "day":
            self.text = self.text[:-3] + ("in " if self.text[-3] == "o" else "In ")
        return form

    def _state(self, fact: _Fact, optional: bool) -> None:
        self.optional[fact] = optional and self.optional.get(fact, True)

    def facts(self) -> dict[_Fact, bool]:
        """The stated facts, and what follows from where their places lie."""
        for place in self.things:
            for larger in place.within:
                self._state((place, "isLocatedIn", larger), (place, larger) not in self.addresses)
        for (subject, relation, place), optional in list(self.optional.items()):
            for larger in place.within if relation in _HOLDS_FOR_LARGER_PLACE else ():
                self._state((subject, relation, larger), optional or (place, larger) not in self.addresses)
        return {
            (subject, relation, object_): optional
            for (subject, relation, object_), optional in self.optional.items()
            if subject.mentions and object_.mentions
            if relation != "isCitizenOf" or not object_.within  # only countries have citizens
        }


def _chain(first: Template, sequels: dict[str, list[Template]], random: Random) -> list[Template]:
    """The template, and at times more about the person or firm that it opens with."""
    chain = [first]
    opening = SLOT.search(first.text)
    while opening and opening[0] in sequels and len(chain) < 3 and random.random() < 0.5:
        sequel = random.choice(sequels[opening[0]])
        if all(sequel.relations.isdisjoint(template.relations) for template in chain):
            chain.append(sequel)
    return chain


def _draft(chain: Sequence[Template], random: Random) -> _Draft:
    """Written afresh until no two of its things share a name."""
    while True:
        draft, first = _Draft(random, {r for template in chain for r in template.relations}), Cast(random)
        draft.append(chain[0], first)
        for sequel in chain[1:]:
            cast = Cast(random)
            cast[sequel.text[0]] = first[sequel.text[0]]
            draft.append(sequel, cast)
        names = [{name_key(draft.text[a:b]) for a, b in thing.mentions} for thing in draft.things]
        distinct = [name for own in names for name in own - {"he", "she", "his", "her", "him"}]
        if len(distinct) == len(set(distinct)):
            return draft


def _shuffled(random: Random) -> Iterator[Template]:
    while True:
        yield from random.sample(templates(), len(templates()))


def generate(documents: int = DOCUMENTS, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Records in the labelled format. Every template opens about as many of them."""
    random = Random(seed)
    ontology = bundled_ontology()
    relations = {relation.name: relation for relation in ontology.relations.values()}
    complete = sorted({statement.relation for template in templates() for statement in template.statements})
    sequels = {s: [t for t in templates() if t.text[0] == s and _LEAD.match(t.text)] for s in "PF"}
    for number, template in enumerate(islice(_shuffled(random), documents)):
        draft = _draft(_chain(template, sequels, random), random)
        ids = {thing: f"e{n}" for n, thing in enumerate(draft.things)}
        yield {
            "id": f"prose-{number}",
            "text": draft.text,
            "entities": [{"id": ids[t], "type": t.type, "mentions": t.mentions} for t in draft.things],
            "facts": [
                {"subject": ids[subject], "relation": name, "object": ids[object_]}
                | ({"optional": True} if optional else {})
                for (subject, name, object_), optional in draft.facts().items()
                if not optional or ontology.allows(subject.type, relations[name].iri, object_.type)
            ],
            "complete": complete,
        }
