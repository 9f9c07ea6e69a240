"""One parsed sentence, and the cues that hang on each of its words."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise

from kbpop.plugin import TIME, Analysis, Mention, Tokens

from . import cues

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass")
_PAST_YEAR = re.compile(r"1\d{3}|20[01]\d")


def has_cue(tokens: Tokens, number: int) -> bool:
    """A quick look, which clears most sentences."""
    start, stop = tokens.bounds[number : number + 2]
    words = [word.lower() for word in tokens.words[start:stop]]
    if "VB" in tokens.tags[start:stop] or words[0] in ("had", "were") or not cues.ANY.isdisjoint(words):
        return True
    return not cues.FALSEHOODS.isdisjoint(tokens.words[stop : stop + 14])


def stems_in(tokens: Tokens, number: int) -> set[str]:
    start, stop = tokens.bounds[number : number + 2]
    return {stem for word in tokens.words[start:stop] for stem in _stems(word)}


@lru_cache(50_000)
def _stems(word: str) -> tuple[str, str]:
    return word.lower()[:5], word.lower().replace("y", "i")[:5]


class Sentence:
    def __init__(self, analysis: Analysis, number: int, stems: frozenset[str]) -> None:
        self.tokens = tokens = analysis.tokens
        self.range = tokens.sentences[number]
        self._stems = stems
        self._named = {
            token: analysis.entity_number[mention]
            for mention in analysis.by_sentence[number]
            if mention.kind == "name" and mention.type != TIME  # "tomorrow" is a cue
            for token in tokens.covering(mention)
        }
        self._words = {token: self._cue(token) for token in self.range}

    def word(self, token: int) -> str:
        """In lower case. Empty where it can be no cue: in a name ("Never Let Me Go"), or the relation's."""
        return self._words.get(token, "")

    def _cue(self, token: int) -> str:
        if token in self._named or self.names_relation(token):
            return ""
        word = self.tokens.words[token]
        if word == "?":  # part of a title, if the sentence runs on
            after = "".join(self.tokens.words[token + 1 : min(token + 2, self.range.stop)])
            return "" if token - 1 in self._named and (after in (".", ",", "(") or after.islower()) else word
        return "" if word in ("May", "Will") and token > self.range.start else word.lower()

    def words(self, start: int, stop: int) -> list[str]:
        return [self.word(token) for token in range(start, stop)]

    def names_relation(self, token: int) -> bool:
        return token not in self._named and not self._stems.isdisjoint(_stems(self.tokens.words[token]))

    def children(self, token: int, *deps: str) -> list[int]:
        return [child for child in self.tokens.children[token] if self.tokens.deps[child] in deps]

    def has(self, token: int, words: Collection[str]) -> bool:
        """Whether one of the words hangs directly on a token."""
        return any(self.word(child) in words for child in self.tokens.children[token])

    def is_clause(self, token: int) -> bool:
        verb = self.tokens.tags[token].startswith(("VB", "MD")) and token not in self._named
        return verb or bool(self.children(token, *SUBJECTS))

    def is_infinitive(self, token: int) -> bool:
        return any(self.tokens.tags[child] == "TO" for child in self.children(token, "aux"))

    def negates(self, token: int, reach: int) -> bool:
        """Whether a token is a negator that is still in force at a later one.

        It is not in "not only", "not in Lima but in Quito" or "did not move until 1990".
        """
        if self.word(token) not in cues.NEGATORS or self.word(token + 1) in cues.NOT_NEGATING:
            return False
        if "but" in self.words(token, reach):
            return False
        for later in range(token + 1, self.range.stop):
            word = self.word(later)
            if word in ("until", "till"):
                return self.word(token) not in ("not", "n't")
            if later > reach and word in (";", "and", "but", "who", "which"):
                break
        return True

    def refuses(self, verb: int) -> bool:
        word = self.word(verb)
        if word == "offered":
            return bool(self.children(verb, "auxpass"))
        particles = (verb + 1, *self.children(verb, "prt"))
        return word in cues.REFUSING or any(
            (word, self.word(particle)) in cues.UNDOING for particle in particles
        )

    def carries_on(self, verb: int) -> bool:
        return self.word(verb) in cues.CARRYING_ON or self.words(verb, verb + 2) == ["step", "down"]

    def is_modal(self, token: int) -> bool:
        """Whether a token is a modal verb, other than in "would later marry" and "can be found in"."""
        word = self.word(token)
        if word not in cues.MODALS or self.tokens.tags[token] != "MD":
            return False
        ahead = self.words(token + 1, token + 4)
        if word == "can":
            return ahead[0] != "be" and ahead[1] != "be"
        if (
            word != "would"
            or "have" in ahead
            or not cues.CONDITIONS.isdisjoint(self.words(self.range.start, self.range.stop))
        ):
            return True
        verb = self.tokens.heads[token]
        if self.tokens.deps[verb] == "ccomp" and self.tokens.heads[verb] < verb:
            return True
        dated = any(map(_PAST_YEAR.fullmatch, self.tokens.words[self.range.start : self.range.stop]))
        recounts = not cues.RECOUNTING.isdisjoint(ahead) or self.has(verb, cues.RECOUNTING)
        return not (dated or recounts or ahead[:2] == ["go", "on"])

    def is_excluded(self, token: int, reach: int) -> bool:
        """Whether a phrase is ruled out: "not in Lima", "rather than Yale", "no office"."""
        negators = (token, *self.children(token, "det", "preconj"))
        if any(self.word(t) in cues.NOBODY and self.word(t + 1) != "longer" for t in negators):
            return True
        before = min([token, *self.children(token, "det", "compound", "amod", "poss")]) - 1
        if self.word(before) == "not":
            return self.negates(before, reach)
        return (
            self.word(before) in cues.EXCLUDING
            or (self.word(before - 1), self.word(before)) in cues.EXCLUDING_PAIRS
        )

    def is_cleft(self, token: int) -> bool:
        """Whether a phrase is the focus of "it was X who"."""
        opens = any(pair in (("it", "was"), ("it", "is")) for pair in pairwise(self.words(token - 8, token)))
        return opens and not {"who", "that"}.isdisjoint(self.words(token + 1, token + 3))

    def start_of(self, token: int) -> int:
        """The first token of the name that holds a token."""
        while token in self._named and self._named.get(token - 1) == self._named[token]:
            token -= 1
        return token

    def head(self, mention: Mention) -> int:
        return min(self.tokens.head(mention), self.range.stop - 1)

    def is_alternative(self, token: int) -> bool:
        """Whether a phrase is one of two that "or" joins: "born in Lima or Quito"."""
        first = self.tokens.heads[token] if self.tokens.deps[token] == "conj" else token
        if self.is_clause(first) or not self.has(first, ("or",)):
            return False
        if "either" in self.words(first - 4, first):
            return True
        things = {self._named[t] for t in (first, *self.children(first, "conj")) if t in self._named}
        return (
            len(things) > 1
            and self.tokens.deps[first] in ("pobj", "dobj")
            and self.word(self.tokens.heads[first]) != "as"
        )

    def is_qualified(self, verb: int, reach: int) -> bool:
        """Whether a clause's auxiliaries, adverbs or subject negate it, hedge it or make it future."""
        tokens = self.tokens
        for child in tokens.children[verb]:
            word, dep = self.word(child), tokens.deps[child]
            if child < max(verb, reach) and word != "nor" and self.negates(child, max(verb, reach)):
                return True
            if (
                self.is_modal(child)
                or (word in cues.HEDGES and (child < max(verb, reach) or self.word(child + 1) in (".", ",")))
                or (word in cues.ALMOST and child < verb)
                or (dep in SUBJECTS and (word in cues.NOBODY or self.has(child, cues.NOBODY)))
                or (
                    dep == "npadvmod"
                    and tokens.words[child - 1].lower() == "next"
                    and not self.children(child, "det")
                )
            ):
                return True
        return self.is_modal(verb)

    def is_framed(self, verb: int) -> bool:
        """Whether a clause is a condition, rests on one, or is put down to hearsay."""
        tokens = self.tokens
        for child in tokens.children[verb]:
            word, dep = self.word(child), tokens.deps[child]
            if word in cues.CONDITIONS or (word in cues.SUPPOSING and child < verb):
                return True
            if dep == "advcl" and self.has(child, ("if", "unless")):
                return True
            if dep == "parataxis" and (word in cues.DOUBTING or self.is_hearsay(child)):
                return True
            if word == "according" and not cues.HEARSAY.isdisjoint(self.words(child, child + 6)):
                return True
            if word in ("in", "per") and child < verb and self.has(child, cues.TALES):
                return True
        inverted = self.word(self.range.start) in ("had", "were", "should", "nor")
        return inverted and verb in (self.range.start, tokens.heads[self.range.start])

    def is_hearsay(self, verb: int) -> bool:
        """ "Rumour has it", "some say", "it is said"."""
        if self.word(verb) not in cues.SAYING:
            return False
        subjects = self.children(verb, "nsubj")
        if any(self.word(s) in cues.TALES or self.has(s, cues.INVENTED) for s in subjects):
            return True
        passive = self.word(verb) in ("said", "reported", "understood") and self.children(verb, "auxpass")
        if passive and self.word(verb) == "reported":
            passive = self.children(verb, "xcomp")
        return bool(passive) or any(
            self.word(s) in cues.HEARSAY or self.has(s, cues.HEARSAY) for s in subjects
        )

    def is_retracted(self) -> bool:
        """Whether the next sentence takes this one back: "This is a myth", "The report was a hoax"."""
        following = self.tokens.words[self.range.stop : self.range.stop + 14]
        return bool(cues.TAKING_BACK.match(" ".join(following).lower()))

    def is_question(self, after: int) -> bool:
        """Whether the first stop after a token is a question mark."""
        stops = (word for word in self.words(after, self.range.stop) if word in (".", "!", "?", ";", "?!"))
        return next(stops, "").startswith("?")

    def is_command(self, verb: int) -> bool:
        opening = self.words(self.range.start, verb)
        bare = self.tokens.tags[verb] == "VB" and set(opening) <= {"please", "do", '"', ","}
        return bare and self.word(verb) != "" and not self.children(verb, *SUBJECTS)
