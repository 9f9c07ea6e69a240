"""Pronouns and descriptions, resolved in one pass over the document.

Unnamed things compete too: after "Norvik built a drill", "it" may be the drill, and is left out.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count
from typing import Literal

from kbpop.plugin import LITERAL_TYPES, Analysis, Mention, Tokens

from . import syntax
from .antecedents import Anaphor, Chooser, options
from .descriptions import answers_to, modifiers
from .lexicon import DEATHS, FEMALE, LOC, MALE, NOUN_SORT, ORG, PER, PERSON_NOUNS
from .narrators import Narrators
from .referents import Referent
from .salience import Rival, Salience
from .speakers import FIRST_PERSON, Speakers
from .syntax import BE, SUBJECTS

_GENDER = dict.fromkeys(("he", "him", "his"), MALE) | dict.fromkeys(("she", "her"), FEMALE)
_THIRD_PERSON = frozenset({*_GENDER, "it", "its", "they", "their"})
_WEIGHTS = {
    "nsubj": 6,
    "nsubjpass": 6,
    "poss": 3,
    "dobj": 2.5,
    "attr": 2,
    "compound": 0.3,
    "nmod": 0.3,
    "amod": 0.1,
}
_PRONOUNS_FOR = {
    "NN": frozenset({"it", "It", "its", "Its"}),
    "NNS": frozenset({"they", "They", "their", "Their"}),
    "NNP": frozenset({*_THIRD_PERSON, *map(str.title, _THIRD_PERSON), "the", "The"}),
}
"""A noun that describes no name matters only if one of these follows within `_AWAITED` sentences."""
_AWAITED = 2
_TELLING_TAGS = frozenset({*_PRONOUNS_FOR, "PRP", "PRP$"})
_AHEAD, _FAR_AHEAD = 2.0, 4.0
_DIVISIONS = ("business", "brand", "subsidiary", "supplier", "operator", "manufacturer", "chain")
"""A firm that says "we" means another by these."""
_PLURAL = "(plural)"
_AGE = ("-", "year", "-", "old")


class References:
    def __init__(
        self, analysis: Analysis, referents: Sequence[Referent], narrators: Narrators, chooser: Chooser
    ) -> None:
        self._terms, self._firm, self._chooser = narrators.terms, narrators.firm, chooser
        self._tokens = tokens = analysis.tokens
        self._at: dict[int | None, Referent] = {name.head: r for r in referents for name in r.names}
        literals = (tokens.covering(m) for m in analysis.mentions if m.type in LITERAL_TYPES)
        self._taken = set().union(*literals, *(name.tokens for r in referents for name in r.names))
        types = {referent.type.lower() for referent in referents}
        self._nouns = types.union(NOUN_SORT, *(referent.nouns for referent in referents))
        self._salience = Salience(*_topic(referents, tokens))
        self._speakers = Speakers(analysis, self._at, narrators)

    def resolve(self) -> None:
        """Give each referent its references."""
        tokens = self._tokens
        words, tags, bounds = tokens.words, tokens.tags, tokens.bounds
        # Most tokens are passed over without a step in Python.
        telling = set(compress(count(), map(_TELLING_TAGS.__contains__, tags)))
        telling.update(compress(count(), map({"there", "old", *self._terms}.__contains__, words)))
        stops = sorted((telling - self._taken).union(name for name in self._at if name is not None))
        for number, sentence in enumerate(tokens.sentences):
            self._salience.fade()
            self._speakers.enter(sentence)
            ahead = words[sentence.start : bounds[min(number + _AWAITED, len(bounds) - 1)]]
            awaited = {tag: not pronouns.isdisjoint(ahead) for tag, pronouns in _PRONOUNS_FOR.items()}
            first_person = []
            for token in stops[bisect_left(stops, sentence.start) : bisect_left(stops, sentence.stop)]:
                word, tag = words[token], tags[token]
                if token in self._taken:
                    if token in self._at:
                        self._notice(self._at[token], token)
                elif word in self._terms and words[token - 1].lower() in ("the", "our"):
                    self._refer(self._terms[word], token - 1, token, "description")
                elif tag in awaited:
                    if (awaited[tag] or word.lower() in self._nouns) and syntax.heads_phrase(token, tokens):
                        self._noun(token)
                elif tag in ("PRP", "PRP$"):
                    if word.lower() in FIRST_PERSON:
                        first_person.append(token)
                    elif word.lower() in _THIRD_PERSON:
                        self._refer(self._pronoun(token, word.lower()), token, token, "pronoun")
                elif word == "there" and tokens.deps[token] == "advmod":
                    self._refer(self._place(token), token, token, "pronoun")
                elif word == "old":
                    self._age(token)
            for token, referent in self._speakers.read(sentence, first_person):
                if token not in self._taken:
                    self._refer(referent, token, token, "pronoun")

    def _notice(self, referent: Referent, token: int, factor: float = 1.0) -> None:
        deps, heads = self._tokens.deps, self._tokens.heads
        role = heads[token] if deps[token] == "appos" and heads[token] not in self._at else token
        if deps[role] in SUBJECTS and deps[heads[role]] != "ROOT":
            factor *= 0.7
        elif referent.sort == LOC and (deps[role] == "appos" or self._tokens.words[token - 1] == ","):
            factor *= 0.3  # the "France" of "Lyon, France"
        elif deps[role] == "conj" and deps[heads[role]] in SUBJECTS:
            role = heads[role]  # after "Tom and Sam met", "he" is unclear
        leads = deps[role] in SUBJECTS and deps[heads[role]] == "ROOT"
        self._salience.notice(referent, token, factor * _WEIGHTS.get(deps[role], 1.0), leads)

    def _refer(
        self, referent: Referent | None, first: int, head: int, kind: Literal["pronoun", "description"]
    ) -> None:
        if referent:
            sentence = self._tokens.sentences[self._tokens.sentence_at(self._tokens.starts[head])]
            first = first if first in sentence and self._taken.isdisjoint(range(first, head)) else head
            referent.references.append(
                Mention(self._tokens.starts[first], self._tokens.ends[head], referent.type, kind)
            )
            self._taken.update(range(first, head + 1))
            self._at[head] = referent
            self._notice(referent, head)

    def _barred(self, token: int) -> set[Referent]:
        return {self._at[other] for other in syntax.others(token, self._tokens) if other in self._at}

    def _antecedent(
        self, token: int, kind: str, fit: Callable[[Referent], float], binder: Referent | None = None
    ) -> Referent | None:
        barred = self._barred(token)
        ranked = self._salience.ranked(fit, barred)
        fits = {rival.referent: rival.fit for rival in ranked}
        if binder and binder not in barred and fit(binder):
            if syntax.is_firmly_bound(token, self._tokens) and fit(binder) >= 0.7:
                return binder
            fits[binder] = fit(binder)
        elif not ranked or self._is_open(ranked):
            return None
        if not any(referent.names for referent in fits):
            return next(iter(fits))
        anaphor = Anaphor(token, kind, token in self._speakers.quoted, self._speakers.paragraph, binder)
        if ranked and self._is_obvious(anaphor, ranked):
            return ranked[0].referent
        return self._chooser.choose(anaphor, options(anaphor, fits, self._salience, self._tokens))

    def _is_obvious(self, anaphor: Anaphor, ranked: Sequence[Rival]) -> bool:
        """Whether one person is so far ahead that weighing the evidence would only cost time."""
        first = ranked[0]
        if anaphor.kind != "person" or anaphor.quoted or anaphor.binder not in (None, first.referent):
            return False
        return first.fit == 1 and first.score > max(1, _FAR_AHEAD * ranked[1].score if ranked[1:] else 0)

    def _is_open(self, ranked: Sequence[Rival]) -> bool:
        """Whether a reader could not tell: after "Tom and Sam met", or after "Norvik built a drill"."""
        if len(ranked) < 2 or ranked[0].score > _AHEAD * ranked[1].score:
            return ranked[0].referent.brought_in and len(ranked) > 1
        first, second = sorted(self._salience.trace(rival.referent).token for rival in ranked[:2])
        listed = self._tokens.deps[second] == "conj" and self._tokens.heads[second] == first
        return listed or ranked[0].referent.brought_in or ranked[1].referent.brought_in

    def _place(self, token: int) -> Referent | None:
        """Resolve "there", to a place that is well ahead of any other."""
        if self._tokens.words[token - 1] in ("out", "up", "down", "over"):
            return None
        ranked = self._salience.ranked(_is_place, self._barred(token))
        first, second = ([rival.score for rival in ranked] + [0.0, 0.0])[:2]
        return ranked[0].referent if first > 0.1 and first >= _AHEAD * second else None

    def _pronoun(self, token: int, word: str) -> Referent | None:
        tokens = self._tokens
        if word == "it" and syntax.is_empty_it(token, tokens):
            return None
        binder = self._at.get(syntax.binder(token, tokens))
        kind = "person" if word in _GENDER else "thing"
        found = self._antecedent(token, kind, _AGREEMENT[word], binder)
        if found and word in ("they", "their") and found.sort != ORG:
            return None
        if found and word in _GENDER and tokens.deps[token] in SUBJECTS:
            found.gender = _GENDER[word]
        return found

    def _age(self, token: int) -> None:
        """Resolve "the 24-year-old"."""
        words = self._tokens.words
        alone = self._tokens.tags[token + 1 : token + 2] not in (("NN",), ("NNP",), ("JJ",))
        if token > 4 and words[token - 5].lower() == "the" and words[token - 3 : token + 1] == _AGE and alone:
            found = self._antecedent(token, "person", lambda referent: referent.sort == PER)
            self._refer(found, token - 5, token, "description")

    def _noun(self, token: int) -> None:
        """Take a noun as a description of a named thing, or else as an unnamed one."""
        tokens = self._tokens
        noun, dep, tag = tokens.words[token].lower(), tokens.deps[token], tokens.tags[token]
        if (noun not in self._nouns and dep in ("pobj", "poss", "appos")) or token + 1 in self._at:
            return
        apposed = [tokens.heads[token]] if dep == "appos" else syntax.dependents(token, tokens, "appos")
        if named := [self._at[other] for other in apposed if other in self._at]:
            named[0].nouns.add(noun)
            return
        first = syntax.phrase_start(token, tokens)
        determiner = tokens.words[first].lower()
        definite = determiner in ("the", "this") and (tag != "NNP" or first == token - 1)
        if noun in self._nouns and definite and not syntax.is_singled_out(token, tokens):
            traits = modifiers(token, tokens)
            other = self._firm if noun in _DIVISIONS else None
            if found := self._antecedent(
                token, "description", lambda r: r is not other and answers_to(r, noun, traits)
            ):
                self._refer(found, first, token, "description")
                return
        unnamed = self._at[token] = Referent(
            sort=PER if noun in PERSON_NOUNS else "", gender=PERSON_NOUNS.get(noun, "")
        )
        # Any other proper noun is a name that the recogniser missed, which could be anything.
        if tag != "NNP" or (definite and noun in NOUN_SORT):
            unnamed.nouns.add(_PLURAL if tag == "NNS" else noun)
        unnamed.brought_in = determiner in ("a", "an") and dep in ("dobj", *SUBJECTS)
        factor = 2.0 if unnamed.brought_in and dep == "dobj" else 1.0 if unnamed.sort or tag == "NNP" else 0.6
        self._notice(unnamed, token, factor)


def _topic(referents: Sequence[Referent], tokens: Tokens) -> tuple[Referent | None, bool]:
    """The name that the document opens with, if it returns to it or defines it, and whether it defines it."""
    for referent in referents[:4]:
        name = referent.names[0]
        if tokens.sentence_at(name.mention.start) > 1:
            break
        opens = tokens.deps[name.head] in SUBJECTS or (name.tokens.start < 2 and not referent.country)
        root = tokens.ancestors(name.head)[-1]
        defined = tokens.words[root] in BE or "born" in tokens.words[name.head : root + 1]
        if referent.sort == PER and (opens or name.before == ":"):  # an obituary
            dead = syntax.sentence_has(name.head, tokens, DEATHS)
            opens, defined = opens or dead, defined or dead
        if opens and (defined or len(referent.names) > 1):
            if referent.sort == PER and not referent.gender:
                genders = Counter(filter(None, map(_GENDER.get, map(str.lower, tokens.words[:300]))))
                if len(genders) == 1 and genders.total() > 2:
                    (referent.gender,) = genders
            return referent, defined
    return None, False


def _is_place(referent: Referent) -> float:
    return 1.0 if referent.sort == LOC else 0.35 if referent.sort == ORG else 0.0


def _is_gendered(gender: str, referent: Referent) -> float:
    if referent.sort == PER:
        return 1.0 if referent.gender == gender else 0.0 if referent.gender else 0.7
    return 0.0 if referent.sort or referent.nouns else 0.5


def _is_thing(referent: Referent) -> float:
    return referent.sort != PER and _PLURAL not in referent.nouns


def _is_plural(referent: Referent) -> float:
    if not referent.names:
        return 4.0 * (_PLURAL in referent.nouns)
    if referent.sort == ORG:
        return 1.0 if referent.nouns.isdisjoint(("band", "club", "duo", "group", "team")) else 3.0
    return 0.0 if referent.sort == LOC else 0.6


_AGREEMENT: dict[str, Callable[[Referent], float]] = {
    **{pronoun: partial(_is_gendered, gender) for pronoun, gender in _GENDER.items()},
    **dict.fromkeys(("it", "its"), _is_thing),
    **dict.fromkeys(("they", "their"), _is_plural),
}
"""How well a referent agrees with each pronoun."""
