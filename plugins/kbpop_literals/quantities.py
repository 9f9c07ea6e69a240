"""The rule-based extractor of heights, populations, page counts and other quantities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kbpop.plugin import NUM, Analysis, Claim, Extractor, Mention, Ontology

from .forms import DASH, YAGO, words
from .measures import MEASURES, MONEY, Measure
from .numbers import ISBN
from .owners import BE, Owners

_HAS_ISBN = YAGO + "hasISBN"
_HAS_PEOPLE = YAGO + "hasNumberOfPeople"
_CONFIDENCE = 0.9
"""A fixed figure, as rules have no score."""

_BOUND = re.compile(
    r"(?:\b(?:than|over|under|above|below|up to|least|most|nearly|almost|between|from|by|another|"
    rf"additional|further|extra|no|first|last)|\d\S* (?:to|and|or|by|x|×)|\d ?{DASH}|[<>]) ?$"
)
_NOT_WHOLE = re.compile(
    rf"(?:{DASH}|to|or|by|x|×) \d|(?:more|less|fewer|longer|taller|higher|shorter|each|per|above|below|from|"
    r"away|apart|wide|deep|up|(?:north|south)(?:east|west)?|east|west)\b|a (?:day|week|month|head)\b"
)
_LINKS = BE | words("stands stood reached reaches totals totalled totaled rose fell grew estimated amounted")
_LINKS |= words(
    "increased decreased declined climbed dropped jumped slipped came consisted consists numbered"
)
_HARMLESS = words("total overall estimated official annual current approximate census gross nominal net full")
_HARMLESS |= words("global worldwide consolidated yearly year fiscal record group")
_PEOPLE = words("people inhabitants residents employees staff workers persons individuals associates members")
_ALL_STAFF = re.compile(
    r"(?:(?:full(?: -)? ?time(?: and part(?: -)? time)?|equivalent|permanent|regular|total|active|team) )*"
)
"""What may stand between a number and the people whom it counts."""
_AND_OTHERS = re.compile(
    r"(?:[^\d,(]* )?(?:and|plus) (?:[a-z]+ ){0,4}\d[\d,]* (?:[\w-]+ ){0,4}(?:employees|staff)"
)
_PART_OF_YEAR = words(
    "quarter quarters quarterly q1 q2 q3 q4 half month months monthly week weeks weekly day"
)
_PART_OF_FIRM = words("segment segments division divisions unit units region")
_WHOLE_YEAR = words("year fiscal")
_NARROWING = words("of in at on about with aged outside within under primarily mainly mostly")
_REPORTED = words("revenue revenues turnover sales")
_FIELD = re.compile(r"— (?:number of |total )?([a-z ]+) :")
_FIELD_END = re.compile(r"[a-z]*(?: ?\( [^()]*\d{4}[^()]* \))?")
_SMALLEST_SUM = 10_000
"""A smaller revenue or budget is in thousands or millions, by a note that was not found."""


@dataclass(frozen=True)
class Quantities(Extractor):
    """Heights, lengths, areas, weights, durations, populations, page counts, ISBNs and sums, by rules."""

    name = "quantities"
    automatic = True

    @property
    def relations(self) -> list[str]:
        return [_HAS_ISBN, *(measure.relation for measure in MEASURES)]

    def extract(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Claim]]:
        return [
            [
                Claim(owner, relation, mention, _CONFIDENCE)
                for mention in analysis.mentions
                if mention.type == NUM and mention.value
                for relation, owner in _Quantity(analysis, mention).readings(mention.value.datatype)
                if owner and relation in ontology.relations and ontology.allows(owner.type, relation, NUM)
            ]
            for analysis in batch
        ]


class _Quantity:
    """A number in its sentence."""

    def __init__(self, analysis: Analysis, mention: Mention) -> None:
        self.mention, self.tokens, self.owners = mention, analysis.tokens, Owners(analysis)
        self.own = self.tokens.covering(mention)
        self.number = self.tokens.sentence_at(mention.start)
        self.sentence = self.tokens.sentences[self.number]
        self.after = self._following()
        self.head = self.tokens.head(mention)

    def readings(self, datatype: str) -> Iterator[tuple[str, Mention | None]]:
        if datatype == ISBN:
            yield _HAS_ISBN, self._book()
        for measure in MEASURES:
            if datatype in measure.datatypes:
                owner = self._by_trailer(measure) or self._by_noun(measure) or self._by_verb(measure)
                owner = owner or self._by_field(measure)
                if owner and self._is_exact() and self._is_whole(measure):
                    yield measure.relation, owner

    def _following(self) -> list[int]:
        """The next few tokens, past a conversion in brackets and a hyphen."""
        after = list(range(self.own.stop, min(self.own.stop + 14, self.sentence.stop)))
        texts = [self.tokens.words[token] for token in after]
        if texts[:1] == ["("] and ")" in texts:
            return after[texts.index(")") + 1 :]
        if staff := _ALL_STAFF.match(" ".join(texts)):
            skipped = len(staff[0].split())
            if skipped and not _PEOPLE.isdisjoint(texts[skipped : skipped + 1]):
                return after[skipped:]
        return after[1:] if texts[:1] == ["-"] and texts[1:] and texts[1].isalpha() else after

    def _text(self, tokens: Sequence[int]) -> str:
        return " ".join(map(self.owners.word, tokens))

    def _is_exact(self) -> bool:
        """Whether it is no bound, range, difference, rate or distance."""
        before = range(max(self.sentence.start, self.own.start - 4), self.own.start)
        return not _BOUND.search(self._text(before)) and not _NOT_WHOLE.match(self._text(self.after))

    def _is_whole(self, measure: Measure) -> bool:
        """Whether it counts all of the people, or a sum is the whole body's for a whole year."""
        if measure.datatypes == MONEY:
            recent = range(self.tokens.bounds[max(0, self.number - 1)], self.sentence.stop)
            if not _PART_OF_YEAR.isdisjoint(map(self.owners.word, recent)):
                return False
            source = self._text(self.after[:3]).split()[:1] in (
                ["from"],
                ["in"],
                ["for"],
                ["at"],
                ["on"],
                ["to"],
            )
            dated = any(
                word[:4].isdigit() or word in _WHOLE_YEAR for word in self._text(self.after[:4]).split()
            )
            small = float(self.mention.value.lexical if self.mention.value else 0) < _SMALLEST_SUM
            whole = _PART_OF_FIRM.isdisjoint(map(self.owners.word, self.sentence))
            return (
                whole
                and not small
                and (dated or not source or self._text(self.after[1:2]) in measure.trailers)
            )
        if measure.relation == _HAS_PEOPLE:
            return not _AND_OTHERS.match(self._text(self.after))
        return True

    def _by_trailer(self, measure: Measure) -> Mention | None:
        """3 m tall, 3 m in height, 300 pages."""
        after = self.after[1:] if self._text(self.after[:1]) == "in" else self.after
        if not after or self.owners.word(after[0]) not in measure.trailers:
            return None
        if _NOT_WHOLE.match(self._text(after[1:])) or self._is_narrowed(after):
            return None
        phrase = range(self.own.start, after[0] + 1 + (self._text(after[1:2]) == "long"))
        head = self.tokens.head(self.tokens.span(phrase))
        if self.tokens.deps[head] == "prep" and head > phrase.start:  # the inches of "6 ft 1 in tall"
            head = self.tokens.head(self.tokens.span(range(phrase.start, head)))
        if self.owners.word(after[0]) == "people" and self.tokens.deps[head] != "pobj":
            return None  # "has 12 people" seldom counts them all
        return self.owners.of_phrase(head)

    def _is_narrowed(self, after: Sequence[int]) -> bool:
        """As in "40 employees in Lyon" and "30 pages of notes", but not "900 residents in 2010"."""
        if len(after) < 3 or self.tokens.tags[after[0]] not in ("NN", "NNS"):
            return False
        if self.owners.word(after[1]) == "who" or self.tokens.tags[after[1]] in ("VBG", "VBN"):
            return True
        if "who" in self._text(after[1:12]).split() and "of whom" not in self._text(after):
            return True
        dated = any(self.tokens.words[token][:4].isdigit() for token in after[2:6])  # or "in 36 countries"
        return self.owners.word(after[1]) in _NARROWING and not dated

    def _phrase_head(self) -> int | None:
        """The quantity's head, or the "people" that it counts. None if it counts anything else."""
        if self.tokens.deps[self.head] not in ("nummod", "compound"):
            return self.head
        counted = self.tokens.heads[self.head]
        return counted if self.owners.word(counted) in _PEOPLE and [counted] == self.after[:1] else None

    def _by_noun(self, measure: Measure) -> Mention | None:
        """A height of 3 m, its height is 3 m."""
        if not measure.nouns or (head := self._phrase_head()) is None:
            return None
        governor = self.tokens.heads[head]
        if self.tokens.deps[head] == "pobj" and self.owners.word(governor) in ("of", "at", "to"):
            link, governor = governor, self.tokens.heads[governor]
            if self.owners.word(link) == "of" and self.owners.word(governor) not in _LINKS:
                return self._attribute(measure, governor, head)
        subjects = (
            self.owners.below(governor, "nsubj", "nsubjpass") if self.owners.word(governor) in _LINKS else []
        )
        return self._attribute(measure, subjects[0], head) if subjects else None

    def _attribute(self, measure: Measure, noun: int, head: int) -> Mention | None:
        name = self.owners.word(noun)
        modifiers = {self.owners.word(t) for t in self.owners.below(noun, "amod", "compound", "nmod")}
        compound = f"{self.owners.word(noun - 1)}-{name}"
        if compound in measure.nouns:
            modifiers.discard(self.owners.word(noun - 1))
        elif name not in measure.nouns:
            return None
        if any(word not in _HARMLESS and not word.isdigit() for word in modifiers):
            return None  # a student population is not the population
        if "per" in map(self.owners.word, self.owners.below(noun, "prep")):
            return None
        owner = self.owners.of_attribute(noun, {head, *self.own})
        is_bare = self.tokens.deps[noun] == "nsubj" and not self.owners.below(noun, "poss", "prep")
        if is_bare and name == "population" and (topic := self.owners.topic(noun)) and topic.type == "LOC":
            return topic
        return owner or (self.owners.reporter(noun) if is_bare and name in _REPORTED else None)

    def _by_verb(self, measure: Measure) -> Mention | None:
        """Weighs 3 kg, runs for 90 minutes."""
        if not measure.verbs or (head := self._phrase_head()) is None or self._text(self.after[:1]) == "of":
            return None
        verb = self.tokens.heads[head]
        if self._text(range(verb - 1, verb + 1)) == "total of":
            verb = self.tokens.heads[verb - 1]
        elif self.owners.word(verb) in ("for", "at"):
            verb = self.tokens.heads[verb]
        if self.owners.word(verb) not in measure.verbs or (
            head not in self.own and self._is_narrowed(self.after)
        ):
            return None
        alone = self._text(self.after[:1]) in (".", ",", "") and self.own.start - verb <= 2
        if measure.relation == _HAS_PEOPLE and head in self.own and not alone:
            return None  # "employs 900 in sales"
        owner = self.owners.subject(verb)
        return owner if owner and measure.verb_subject in ("", owner.type) else None

    def _by_field(self, measure: Measure) -> Mention | None:
        """A label-value field, as the readers write it: "Harlow — Population: 900"."""
        first = self.owners.analysis.by_sentence[self.number][0]
        name = self.tokens.covering(first)
        label = _FIELD.fullmatch(self._text(range(name.stop, min(self.own.start, name.stop + 8))))
        if not label or name.start != self.sentence.start or first.value:
            return None
        noun = label[1].replace(" ", "-")
        named = noun in measure.nouns or (noun in _PEOPLE and noun in measure.trailers)
        return (
            first
            if named and _FIELD_END.fullmatch(self._text(range(self.own.stop, self.sentence.stop)))
            else None
        )

    def _book(self) -> Mention | None:
        """The one work named in the sentence since any earlier ISBN."""
        analysis = self.owners.analysis
        works: dict[int, Mention] = {}
        for mention in analysis.by_sentence[self.number]:
            if mention == self.mention:
                break
            if mention.value and mention.value.datatype == ISBN:
                works.clear()
            elif mention.type == "MISC" and not analysis.text(mention).upper().startswith("ISBN"):
                works[analysis.entity_number[mention]] = mention
        return works.popitem()[1] if len(works) == 1 else None
