"""Pronouns and descriptions, resolved in one pass over the document.

Unnamed things compete too: after "Norvik built a drill", "it" may be the drill, and is left out.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from kbpop.plugin import Analysis, Mention

from .descriptions import BE, answers_to, modifiers
from .lexicon import CONTRASTING, FEMALE, LOC, MALE, NOUN_SORT, ORG, PER, PERSON_NOUNS
from .referents import Referent
from .salience import Salience
from .speakers import FIRST_PERSON, Speakers

_GENDER = dict.fromkeys(("he", "him", "his"), MALE) | dict.fromkeys(("she", "her"), FEMALE)
_THIRD_PERSON = frozenset({*_GENDER, "it", "its", "they", "their"})
_SUBJECTS = ("nsubj", "nsubjpass")
_WEIGHTS = dict.fromkeys(_SUBJECTS, 6.0) | {"poss": 3.0, "dobj": 2.5, "attr": 2.0}
_WEIGHTS |= {"compound": 0.3, "nmod": 0.3, "amod": 0.1}
_PLURAL = "(plural)"


class References:
    def __init__(self, analysis: Analysis, referents: Sequence[Referent]) -> None:
        self._tokens = tokens = analysis.tokens
        self._at = {name.head: referent for referent in referents for name in referent.names}
        self._taken = {token for mention in analysis.mentions for token in tokens.covering(mention)}
        self._nouns = set(NOUN_SORT).union(*(referent.nouns for referent in referents))
        self._salience = Salience(self._topic(referents))

    def resolve(self) -> None:
        """Give each referent its references."""
        words, tags, deps = self._tokens.words, self._tokens.tags, self._tokens.deps
        speakers = Speakers(self._tokens, self._at)
        for sentence in self._tokens.sentences:
            self._salience.fade()
            first_person = []
            for token in sentence:
                if token in self._taken:
                    if token in self._at:
                        self._notice(self._at[token], token)
                elif tags[token] in ("PRP", "PRP$"):
                    word = words[token].lower()
                    if word in FIRST_PERSON:
                        first_person.append(token)
                    elif word in _THIRD_PERSON and (referent := self._pronoun(token, word)):
                        self._refer(referent, token, token, "pronoun")
                elif tags[token] in ("NN", "NNS") and deps[token] in ("pobj", "dobj", "poss", *_SUBJECTS):
                    self._noun(token)
            for token, referent in speakers.read(sentence, first_person):
                if token not in self._taken:
                    self._refer(referent, token, token, "pronoun")

    def _topic(self, referents: Sequence[Referent]) -> Referent | None:
        """The name that the document opens with, if it goes on to define it or to return to it."""
        tokens = self._tokens
        for referent in referents[:4]:
            name = referent.names[0]
            if tokens.sentence_at(name.mention.start) > 1:
                break
            if tokens.deps[name.head] in _SUBJECTS or (name.tokens.start < 2 and not referent.country):
                if len(referent.names) == 1 and tokens.words[tokens.ancestors(name.head)[-1]] not in BE:
                    continue
                genders = Counter(_GENDER.get(word.lower()) for word in tokens.words[:300])
                if referent.sort == PER and not referent.gender and not (genders[MALE] and genders[FEMALE]):
                    referent.gender = MALE if genders[MALE] > 2 else FEMALE if genders[FEMALE] > 2 else ""
                return referent
        return None

    def _notice(self, referent: Referent, token: int, factor: float = 1.0) -> None:
        deps, heads = self._tokens.deps, self._tokens.heads
        role = heads[token] if deps[token] == "appos" and heads[token] not in self._at else token
        if deps[role] in _SUBJECTS and deps[heads[role]] != "ROOT":
            factor *= 0.7
        elif deps[role] == "conj" and deps[heads[role]] in _SUBJECTS:
            role = heads[role]  # after "Tom and Sam met", "he" is unclear
        self._salience.notice(referent, factor * _WEIGHTS.get(deps[role], 1.0))

    def _refer(
        self, referent: Referent, first: int, head: int, kind: Literal["pronoun", "description"]
    ) -> None:
        referent.references.append(Mention(self._tokens.starts[first], self._tokens.ends[head], kind=kind))
        self._taken.update(range(first, head + 1))
        self._at[head] = referent
        self._notice(referent, head)

    def _subject(self, token: int) -> Referent | None:
        """The subject of the nearest clause, other than the phrase that holds the token."""
        tokens = self._tokens
        line = tokens.ancestors(token)
        for ancestor in line[1:]:
            for child in tokens.children[ancestor]:
                if tokens.deps[child] in _SUBJECTS:
                    if tokens.deps[ancestor] == "relcl" and tokens.tags[child] in ("WP", "WDT"):
                        child = tokens.heads[ancestor]
                    return None if child in line[:2] else self._at.get(child)
        return None

    def _others_in_clause(self, token: int) -> set[Referent]:
        """Those whom a subject or object cannot be: in "Smith met him", "him" is not Smith."""
        tokens = self._tokens
        if tokens.deps[token] == "poss":
            return set()
        if tokens.deps[token] not in _SUBJECTS:
            subject = self._subject(token)
            depth = 1 if tokens.deps[token] == "dobj" else 2
            direct = tokens.tags[tokens.ancestors(token)[: depth + 1][-1]].startswith("VB")
            return {subject} if subject and direct else set()
        around = tokens.children[tokens.heads[token]]
        objects = [t for t in around if tokens.deps[t] == "dobj"]
        objects += (
            t
            for p in around
            if p > token and tokens.deps[p] in ("prep", "agent") and tokens.words[p] != "as"
            for t in tokens.children[p]
        )
        return {self._at[t] for t in objects if t in self._at}

    def _pronoun(self, token: int, word: str) -> Referent | None:
        tokens = self._tokens
        if word == "it" and self._is_empty(token):
            return None
        found = self._bound(token)
        if not found or _agreement(word, found) < 0.7:
            found = self._salience.best(lambda r: _agreement(word, r), self._others_in_clause(token))
        if found and word in ("they", "their") and found.sort != ORG:
            return None
        if found and word in _GENDER and tokens.deps[token] in _SUBJECTS:
            found.gender = _GENDER[word]
        return found

    def _bound(self, token: int) -> Referent | None:
        """Whom the syntax points to: "X and his wife", "X sold his house", "after he left, X"."""
        tokens = self._tokens
        parent = tokens.heads[token]
        if tokens.tags[token] == "PRP$":
            partner = self._at.get(tokens.heads[parent]) if tokens.deps[parent] == "conj" else None
            return partner or self._subject(token)
        if (
            tokens.deps[token] in _SUBJECTS
            and tokens.deps[parent] == "advcl"
            and parent < tokens.heads[parent]
        ):
            return self._subject(parent)
        return None

    def _is_empty(self, token: int) -> bool:
        """As in "it is clear that", "it is hard to", "it was in Lyon that", "made it possible"."""
        tokens = self._tokens
        verb = tokens.heads[token]
        if tokens.deps[token] not in _SUBJECTS:
            return False
        if tokens.deps[verb] == "ccomp" and tokens.tags[verb] == "JJ":
            return True
        deps = {tokens.deps[child] for child in tokens.children[verb] if child > verb}
        impersonal = tokens.deps[token] == "nsubjpass" or tokens.words[verb] in (*BE, "seems", "appears")
        return (impersonal and "ccomp" in deps) or {"acomp", "xcomp"} <= deps

    def _noun(self, token: int) -> None:
        """Take a common noun as a description of a named thing, or else as an unnamed one."""
        tokens = self._tokens
        words, deps, noun = tokens.words, tokens.deps, tokens.words[token]
        if noun not in self._nouns and deps[token] in ("pobj", "poss"):
            return
        children = tokens.children[token]
        if token + 1 in self._at or any(deps[t] == "appos" and t in self._at for t in children):
            return
        first = next((t for t in children if deps[t] == "det" and t < token), token)
        determiner = words[first].lower()
        if noun in self._nouns and determiner in ("the", "this") and not any(map(self._narrows, children)):
            traits = modifiers(token, tokens)
            found = self._salience.best(lambda r: answers_to(r, noun, traits), self._others_in_clause(token))
            if found:
                self._refer(
                    found,
                    first if self._taken.isdisjoint(range(first, token)) else token,
                    token,
                    "description",
                )
                return
        unnamed = Referent(sort=PER if noun in PERSON_NOUNS else "", gender=PERSON_NOUNS.get(noun, ""))
        unnamed.nouns.add(_PLURAL if tokens.tags[token] == "NNS" else noun)
        self._at[token] = unnamed
        brought_in = determiner in ("a", "an") and deps[token] == "dobj"
        self._notice(unnamed, token, 2.0 if brought_in else 1.0 if unnamed.sort else 0.6)

    def _narrows(self, token: int) -> bool:
        """Whether a modifier picks out a thing of its own: "the company that", "the oldest company"."""
        tokens = self._tokens
        if tokens.deps[token] == "relcl":
            return "," not in tokens.words[tokens.heads[token] : tokens.heads[token] + 2]
        word = tokens.words[token]
        return (
            word == "of"
            or word in CONTRASTING
            or tokens.tags[token] == "JJS"
            or (word[0].isdigit() and word.endswith("th"))
        )


def _agreement(pronoun: str, referent: Referent) -> float:
    if gender := _GENDER.get(pronoun):
        if referent.sort == PER:
            return 1.0 if referent.gender == gender else 0.0 if referent.gender else 0.7
        return 0.5 if not referent.sort and not referent.nouns else 0.0
    if pronoun in ("it", "its"):
        return float(referent.sort != PER and _PLURAL not in referent.nouns)
    if not referent.names:
        return 2.0 * (_PLURAL in referent.nouns)
    return 0.0 if referent.sort == LOC else 1.0 if referent.sort == ORG else 0.5
