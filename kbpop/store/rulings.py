"""Finding what the verdicts in force say about a document."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kbpop.plugin import Span, name_key

from .findings import Argument, Findings, Reading, Thing, passage_number
from .journal import Quoted, Verdict, in_force


class Ruled(NamedTuple):
    """A document's findings, with its links corrected and its claims judged."""

    extracted: list[Thing]
    things: list[Thing]
    readings: list[tuple[Reading, Verdict | None]]


class Rulings:
    """A verdict on a claim holds in the claim's document, and wherever the same passage is read."""

    def __init__(self, verdicts: list[Verdict], symmetric: Collection[str], base: str) -> None:
        self._symmetric = symmetric
        self.base = base
        self._about: dict[str | int, list[Verdict]] = defaultdict(list)
        self._merged: dict[str, Thing] = {}
        for verdict in in_force(verdicts):
            if verdict.claim:
                self._about[verdict.claim.document].append(verdict)
                self._about[passage_number(verdict.claim.quote)].append(verdict)
            elif verdict.entity and verdict.target:
                given_up, kept = self.merged(verdict.entity), self.merged(verdict.target)
                if self.iri(given_up) != self.iri(kept):
                    self._merged[self.iri(given_up)] = kept

    def iri(self, thing: Thing) -> str:
        return self.base + thing.term if thing.minted else thing.term

    def merged(self, thing: Thing) -> Thing:
        while self._merged and (kept := self._merged.get(self.iri(thing))):
            thing = kept
        return thing

    def apply(self, key: str, text: str, findings: Findings) -> Ruled:
        marks: set[str | int] = {key, *(reading.passage for reading in findings.readings)}
        verdicts = {v.id: v for mark in marks for v in self._about.get(mark, ())}
        extracted, readings = list(findings.things), list(findings.readings)
        links: dict[int, Thing] = {}
        judged: dict[int, Verdict] = {}
        lost: dict[Quoted, Verdict] = {}
        for _, verdict in sorted(verdicts.items()):
            if verdict.claim and verdict.decision != "link":
                found = list(self._matching(verdict, verdict.claim, text, findings))
                judged |= dict.fromkeys(found, verdict)
                if not found and verdict.claim.document == key:
                    lost = {c: v for c, v in lost.items() if not _one_claim(c, verdict.claim)}
                    lost[verdict.claim] = verdict
        for claim, verdict in lost.items():
            if verdict.decision == "accept" and (reading := _revive(claim, text, extracted)):
                judged[len(readings)] = verdict
                readings.append(reading)
        for _, verdict in sorted(verdicts.items()):
            if verdict.entity and verdict.target:
                for n, thing in enumerate(extracted):
                    if _same(verdict.entity, thing) or name_key(thing.label) == name_key(
                        verdict.entity.label
                    ):
                        links[n] = verdict.target
        things = [links.get(n, thing) for n, thing in enumerate(extracted)]
        return Ruled(extracted, things, [(reading, judged.get(n)) for n, reading in enumerate(readings)])

    def _matching(self, verdict: Verdict, claim: Quoted, text: str, findings: Findings) -> Iterator[int]:
        def is_meant(thing: Thing, name: str, argument: Argument) -> bool:
            # A rejection holds whatever the name is linked to later. An acceptance does not pass to
            # another KB entity, which the person never saw.
            by_name = verdict.decision == "reject" or thing.minted
            same_name = name_key(name) == name_key(text[argument.start : argument.end])
            return _same(thing, findings.things[argument.thing]) or (by_name and same_name)

        quote = f" {name_key(claim.quote)} "
        for n, reading in enumerate(findings.readings):
            if reading.predicate != claim.predicate:
                continue
            orders = [(reading.subject, reading.object), (reading.object, reading.subject)]
            if any(
                is_meant(claim.subject, claim.subject_text, one)
                and is_meant(claim.object, claim.object_text, other)
                for one, other in orders[: 1 + (claim.predicate in self._symmetric)]
            ):
                passage = f" {name_key(text[reading.start : reading.end])} "
                if quote in passage or passage in quote:
                    yield n


def _same(judged: Thing, found: Thing) -> bool:
    return judged.term == found.term or (judged.minted and name_key(judged.label) == name_key(found.label))


def _one_claim(one: Quoted, other: Quoted) -> bool:
    return len({(c.subject_text, c.predicate, c.object_text, name_key(c.quote)) for c in (one, other)}) == 1


def _revive(claim: Quoted, text: str, things: list[Thing]) -> Reading | None:
    """A confirmed claim that the model no longer finds, if the text still has its passage and names."""
    passage = next(_occurrences(claim.quote, text), None)
    if passage is None:
        return None
    arguments = []
    for thing, name in ((claim.subject, claim.subject_text), (claim.object, claim.object_text)):
        spans = sorted(
            _occurrences(name, text),
            key=lambda span: (
                not span.overlaps(passage),
                span.start > passage.start,
                abs(span.start - passage.start),
            ),
        )
        if not spans:
            return None
        number = next((n for n, found in enumerate(things) if _same(thing, found)), len(things))
        if number == len(things):
            things.append(thing)
        arguments.append(Argument(number, spans[0].start, spans[0].end, spans[0].start, spans[0].end))
    where = (passage.start, passage.end, passage_number(claim.quote))
    return Reading(arguments[0], claim.predicate, arguments[1], *where, claim.confidence, claim.extractors)


def _occurrences(quote: str, text: str) -> Iterator[Span]:
    return (Span(*found.span()) for found in re.finditer(r"\s+".join(map(re.escape, quote.split())), text))
