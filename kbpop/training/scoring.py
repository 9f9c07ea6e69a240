"""Comparing what was extracted with what was labelled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kbpop.extraction.stages import touching
from kbpop.plugin import LITERAL_TYPES, Analysis, Claim, Example, Fact, Mention, Ontology

MACRO_MINIMUM = 10
"""A relation needs this many facts to count towards macro F1."""


class Counts(NamedTuple):
    right: int = 0
    wrong: int = 0
    missed: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.right / max(1, self.right + self.wrong)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(1, self.right + self.missed)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(1, 2 * self.right + self.wrong + self.missed)

    @property
    def n(self) -> int:
        return self.right + self.missed


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


class Judge:
    """Says whether claims about one labelled document are right.

    An argument is the labelled entity that its name overlaps by half or more. A relation is judged where
    the document is complete for it, or where it is among `lenient`.
    """

    def __init__(
        self,
        gold: Example,
        ontology: Ontology,
        lenient: frozenset[str] = frozenset(),
        one_sentence: bool = False,
    ) -> None:
        self._gold, self._ontology = gold, ontology
        self._judged = gold.complete | (lenient & gold.scope)
        self._mentions = sorted(gold.analysis.entity_number, key=lambda mention: mention.start)
        self.required = {
            self.canonical(fact)
            for fact in gold.facts
            if (fact.relation in self._judged or not gold.scope)  # verdicts have none
            and (not one_sentence or self._named_together(fact))
        }
        self._related = {pair for s, _, o in gold.facts for pair in ((s, o), (o, s))}
        self._strangers: dict[str, int] = {}

    def fact(self, analysis: Analysis, claim: Claim) -> Fact:
        """The claim in terms of the labelled entities. Others get negative numbers."""
        subject, object_ = (
            self.entity(analysis, analysis.name_for(m)) for m in (claim.subject, claim.object)
        )
        fact = Fact(subject, claim.relation, object_)
        return self.canonical(self._gold.counts_as.get(fact, fact))

    def verdict(self, fact: Fact) -> bool | None:
        """None where the labels cannot tell."""
        if fact in self.required:
            return True
        if fact in self._gold.facts or fact in self._gold.unsure:
            return None
        if fact in self._gold.doubted or (
            self._gold.distant and (fact.subject, fact.object) in self._related
        ):
            return False
        if self._gold.distant or fact.relation not in self._judged:
            return None
        unmarked = self._gold.unmarked and fact.relation not in self._gold.complete
        return None if unmarked and min(fact.subject, fact.object) < 0 else False

    def entity(self, analysis: Analysis, name: Mention) -> int:
        """The number of the labelled entity that a name stands for."""
        for other in touching(self._mentions, name.start, name.end):
            shared = min(name.end, other.end) - max(name.start, other.start)
            if 2 * shared >= max(name.end, other.end) - min(name.start, other.start):
                return self._gold.analysis.entity_number[other]
        return self._strangers.setdefault(analysis.text(name).casefold(), -1 - len(self._strangers))

    def canonical(self, fact: Fact) -> Fact:
        relation = self._ontology.relations.get(fact.relation)
        if relation and relation.symmetric and fact.subject > fact.object:
            return Fact(fact.object, fact.relation, fact.subject)
        return fact

    def _named_together(self, fact: Fact) -> bool:
        analysis = self._gold.analysis
        one, other = (
            {analysis.tokens.sentence_at(m.start) for m in analysis.entities[n].mentions if m.kind == "name"}
            for n in (fact.subject, fact.object)
        )
        return bool(one & other)


def never_complete(examples: Iterable[Example]) -> frozenset[str]:
    """The relations that were labelled, but nowhere completely. Their precision is an underestimate."""
    scope: set[str] = set()
    complete: set[str] = set()
    for example in examples:
        scope |= example.scope
        complete |= example.complete
    return frozenset(scope - complete)


@dataclass
class Scorecard:
    """Every judged fact with its confidence, so that any threshold can be read off."""

    judged: list[tuple[str, float, bool]] = field(default_factory=list)
    required: Counter[str] = field(default_factory=Counter)
    spans: Counter[str] = field(default_factory=Counter)

    def add(self, judge: Judge, analysis: Analysis) -> None:
        best: dict[Fact, float] = {}
        for claim in sorted(analysis.claims, key=lambda claim: claim.confidence):
            best[judge.fact(analysis, claim)] = claim.confidence
        self.required.update(fact.relation for fact in judge.required)
        for fact, confidence in best.items():
            if (right := judge.verdict(fact)) is not None:
                self.judged.append((fact.relation, confidence, right))

    def add_mentions(self, gold: Example, analysis: Analysis) -> None:
        wanted, found = (
            {(m.start, m.end): m.type for m in a.mentions if m.type not in LITERAL_TYPES}
            for a in (gold.analysis, analysis)
        )
        self.spans.update(
            wanted=len(wanted),
            found=len(found),
            typed=len(wanted.items() & found.items()),
            untyped=len(wanted.keys() & found.keys()),
        )

    def entities(self, typed: bool) -> Counts:
        right = self.spans["typed" if typed else "untyped"]
        return Counts(right, self.spans["found"] - right, self.spans["wanted"] - right)

    def by_relation(self, threshold: float) -> Mapping[str, Counts]:
        tally: defaultdict[str, Counter[bool]] = defaultdict(Counter)
        for relation, confidence, right in self.judged:
            if confidence >= threshold:
                tally[relation][right] += 1
        return {
            relation: Counts(
                tally[relation][True], tally[relation][False], self.required[relation] - tally[relation][True]
            )
            for relation in sorted({*self.required, *tally})
        }

    def overall(self, threshold: float) -> Counts:
        return total(self.by_relation(threshold).values())

    def macro_f1(self, threshold: float) -> float:
        frequent = [counts.f1 for counts in self.by_relation(threshold).values() if counts.n >= MACRO_MINIMUM]
        return sum(frequent) / max(1, len(frequent))

    def calibration_error(self) -> float:
        """Expected calibration error, over ten bins of equal width."""
        excess: defaultdict[int, float] = defaultdict(float)
        for _, confidence, right in self.judged:
            excess[min(9, int(10 * confidence))] += confidence - right
        return sum(map(abs, excess.values())) / max(1, len(self.judged))
