"""Whether a text asserts a claim, or only denies, doubts, supposes, plans or asks it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from typing import ClassVar

from kbpop.plugin import Analysis, Claim, Mention, Ontology, Relation, Verifier

from .bearers import is_of_another
from .cues import CLAUSE_BREAKS, FALLING_SHORT
from .scope import Statement
from .sentence import Sentence, has_cue, stems_in

_MENTIONS_TRIED = 4
_PLAIN_WORDS = frozenset({"has", "was", "the", "for", "from", "with", "date", "place"})


@dataclass
class AssertionRules(Verifier):
    """Drops claims that are denied, doubted, supposed, planned or asked, by cue words and their scope."""

    name: ClassVar[str] = "assertion"
    automatic: ClassVar[bool] = True

    def verify(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Claim]]:
        return [list(_standing(analysis, ontology)) for analysis in batch]


def _standing(analysis: Analysis, ontology: Ontology) -> Iterator[Claim]:
    assertions = Assertions(analysis)
    for claim in analysis.claims:
        relation = ontology.relations[claim.relation]
        if assertions.holds(claim, relation) and not is_of_another(analysis, claim, relation):
            ended = _is_over(analysis, claim)
            yield replace(claim, qualifiers=replace(claim.qualifiers, ended=True)) if ended else claim


def _is_over(analysis: Analysis, claim: Claim) -> bool:
    """Whether "no longer" stands in the clause between the mentions."""
    first, last = sorted(analysis.tokens.covering(m).start for m in (claim.subject, claim.object))
    between = analysis.tokens.words[max(first, last - 12) : last]
    if "longer" not in between:
        return False
    at = between.index("longer")
    return between[at - 1] == "no" and CLAUSE_BREAKS.isdisjoint(between[at:])


class Assertions:
    """Judges one document's claims. Many rest on the same words, so each reading is made once."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._has_cue = cache(partial(has_cue, analysis.tokens))
        self._stems_in = cache(partial(stems_in, analysis.tokens))
        self._sentence = cache(partial(Sentence, analysis))
        self._statement = cache(Statement)

    def holds(self, claim: Claim, relation: Relation) -> bool:
        """False if the words that join the claim's mentions lie in the scope of a cue.

        A cue that is part of the relation's own name ("plans to buy", "rejected") does not count.
        """
        first, last = sorted((claim.subject, claim.object), key=lambda mention: mention.start)
        numbers = {mention: self._analysis.tokens.sentence_at(mention.start) for mention in (first, last)}
        if not any(map(self._has_cue, numbers.values())):
            return True
        stems = _stems(f"{relation.label} {relation.name}")
        for anchor, other in ((last, first), (first, last)):
            if others := self._alongside(other, number := numbers[anchor]):
                sentence = self._read(number, stems)
                pairs = product(self._alongside(anchor, number), others)
                return _any_asserted(sentence, [self._statement(sentence, *p) for p in pairs], anchor, stems)
        return not self._statement(self._read(numbers[claim.object], stems), claim.object, None).is_doubted

    def _read(self, number: int, stems: frozenset[str]) -> Sentence:
        """Relations that a sentence does not name share one reading of it."""
        return self._sentence(number, stems & self._stems_in(number))

    def _alongside(self, mention: Mention, sentence: int) -> list[Mention]:
        """The mentions of the same entity in a sentence, nearest first."""
        entity = self._analysis.entity_number
        same = [m for m in self._analysis.by_sentence[sentence] if entity[m] == entity[mention]]
        return sorted(same, key=lambda m: abs(m.start - mention.start))[:_MENTIONS_TRIED]


@cache
def _stems(names: str) -> frozenset[str]:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]{3,}", names)}
    return frozenset(word[:5] for word in words - _PLAIN_WORDS)


def _any_asserted(
    sentence: Sentence, statements: list[Statement], anchor: Mention, stems: frozenset[str]
) -> bool:
    """The statements that name the relation decide: "met Bo, but never married him". Failing those, the
    claim's own does, from the mention nearest to its anchor: "may have left her husband Bo"."""
    naming = [s for s in statements if any(sentence.names_relation(token) for token in s.path)]
    if naming:
        return not all(statement.is_doubted for statement in naming)
    own = statements[0]
    within = (s for s in statements if anchor in s.mentions and own.first <= s.first and s.last <= own.last)
    statement = min(within, key=lambda s: s.last - s.first)
    short = (words for label, words in FALLING_SHORT.items() if not stems.isdisjoint(label.split()))
    falls_short = any(sentence.word(token) in words for words in short for token in statement.path)
    falls_short = falls_short and sentence.words(sentence.range.stop - 2, sentence.range.stop) != [":", "won"]
    return not falls_short and not statement.is_doubted
