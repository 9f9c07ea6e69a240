"""Pronouns and descriptions, resolved by salience in one pass over the document."""

from collections import Counter
from collections.abc import Callable, Sequence

from kbpop.plugin import Analysis, Mention, Tokens

from .lexicon import FEMALE, LOC, MALE, NOUN_SORT, ORG, PER, PERSON_NOUNS, SYNONYMS
from .people import gender_of
from .referents import Referent

_GENDER = dict.fromkeys(("he", "him", "his"), MALE) | dict.fromkeys(("she", "her"), FEMALE)
_PRONOUNS = {*_GENDER, "it", "its", "they", "their", "i", "my", "we", "our"}
_SUBJECTS = ("nsubj", "nsubjpass")
_WEIGHT = {
    "nsubj": 6.0,
    "nsubjpass": 6.0,
    "poss": 3.0,
    "dobj": 2.5,
    "attr": 2.0,
    "compound": 0.3,
    "amod": 0.1,
    "nmod": 0.3,
}
_BE = frozenset({"is", "was", "are", "were", "became", "remains"})
_SAYS = frozenset({"said", "says", "told", "added", "wrote", "recalled", "explained"})
_FADING = 0.4
"""The share of its salience that a referent keeps from one sentence to the next."""
_TOPIC = 1.5
_MARGIN = 1.25
"""How far the best candidate must be ahead of the next."""
_REMEMBERED = 40


def add_references(analysis: Analysis, referents: Sequence[Referent]) -> None:
    for referent in referents:
        _describe(referent, analysis.tokens)
    _Discourse(analysis, referents).read()


def _describe(referent: Referent, tokens: Tokens) -> None:
    """Note what the text calls a referent: "X is a town", "the band X", "X, a chemist", "X University"."""
    words, deps, heads = tokens.words, tokens.deps, tokens.heads
    nouns = referent.nouns
    for name in referent.names[:5]:
        head, parent = name.head, heads[name.head]
        found = [
            t for t in tokens.children[head] if deps[t] in ("appos", "compound") and t not in name.tokens
        ]
        if deps[head] == "nsubj" and words[parent] in _BE:
            found += [t for t in tokens.children[parent] if deps[t] == "attr"]
        elif deps[head] == "appos":
            found.append(parent)
        elif words[parent] == "of" and NOUN_SORT.get(words[heads[parent]]) == LOC == referent.sort:
            found += [heads[parent]] * (words[heads[parent]] != "capital")
        found += [
            c for t in found for c in tokens.children[t] if deps[c] == "conj" and words[t] in PERSON_NOUNS
        ]
        nouns.update(words[t] for t in found if tokens.tags[t] == "NN")
        if referent.sort == PER:
            referent.gender = referent.gender or gender_of(name, tokens)
        else:
            nouns.update(word for word in name.words if NOUN_SORT.get(word, PER) != PER)
    if referent.country:
        nouns.add("country")
    sorts = {NOUN_SORT[noun] for noun in nouns if noun in NOUN_SORT}
    if not referent.sort and len(sorts) == 1:
        (referent.sort,) = sorts
    genders = {PERSON_NOUNS.get(noun) or "" for noun in nouns} - {""}
    if len(genders) == 1 and not referent.gender:
        (referent.gender,) = genders
    if referent.type not in ("", referent.sort):
        nouns.add(referent.type.lower())


class _Discourse:
    """Who is in the reader's mind. Unnamed things take part too, and a reference that one wins is left out."""

    def __init__(self, analysis: Analysis, referents: Sequence[Referent]) -> None:
        self.tokens = tokens = analysis.tokens
        self.at = {name.head: referent for referent in referents for name in referent.names}
        self.taken = {token for mention in analysis.mentions for token in tokens.covering(mention)}
        self.nouns = set(NOUN_SORT).union(*(referent.nouns for referent in referents))
        self.salience: dict[Referent, float] = {}
        self.topic = self._topic()

    def _topic(self) -> Referent | None:
        """The name that the document opens with as a subject, if it goes on to define it or return to it."""
        tokens = self.tokens
        for head in sorted(self.at)[:4]:
            verb = tokens.heads[head]
            if tokens.sentence_at(tokens.starts[head]) > 1:
                break
            if tokens.deps[head] in _SUBJECTS or self.at[head].names[0].tokens.start < 2:
                defined = tokens.words[verb] in _BE or tokens.words[tokens.ancestors(head)[-1]] in _BE
                if (defined or len(self.at[head].names) > 1) and not self.at[head].country:
                    self._guess_gender(self.at[head])
                    return self.at[head]
        return None

    def _guess_gender(self, topic: Referent) -> None:
        counts = Counter(_GENDER[word] for word in map(str.lower, self.tokens.words[:300]) if word in _GENDER)
        if topic.sort == PER and not topic.gender and counts:
            (gender, count), *_ = counts.most_common()
            topic.gender = gender if count >= 3 and count > 0.75 * counts.total() else ""

    def read(self) -> None:
        words, tags, deps = self.tokens.words, self.tokens.tags, self.tokens.deps
        for sentence in self.tokens.sentences:
            self.salience = {r: s * _FADING for r, s in self.salience.items() if s > 0.15}
            for token in sentence:
                if token in self.taken:
                    if token in self.at:
                        self._notice(self.at[token], token)
                elif tags[token] in ("PRP", "PRP$"):
                    if words[token].lower() in _PRONOUNS:
                        self._refer(self._pronoun(token, sentence), token, token)
                elif tags[token] in ("NN", "NNS") and (
                    deps[token] in _SUBJECTS or words[token] in self.nouns or deps[token] == "dobj"
                ):
                    self._noun(token)

    def _notice(self, referent: Referent, token: int) -> None:
        deps, heads = self.tokens.deps, self.tokens.heads
        role = heads[token] if deps[token] == "appos" and heads[token] not in self.at else token
        weight = _WEIGHT.get(deps[role], 1.0)
        if deps[role] in _SUBJECTS and deps[heads[role]] != "ROOT":
            weight *= 0.7
        self.salience[referent] = min(self.salience.pop(referent, 0.0) + weight, 10.0)
        if len(self.salience) > _REMEMBERED:
            del self.salience[next(iter(self.salience))]

    def _refer(self, referent: Referent | None, first: int, head: int) -> None:
        if referent:
            kind = "pronoun" if self.tokens.tags[head].startswith("PRP") else "description"
            referent.references.append(Mention(self.tokens.starts[first], self.tokens.ends[head], kind=kind))  # type: ignore[arg-type]
            self.at[head] = referent
            self._notice(referent, head)

    def _best(self, fit: Callable[[Referent], float]) -> Referent | None:
        """The most salient referent that fits, if it is well ahead."""
        salience = self.salience
        if self.topic:
            salience = salience | {self.topic: salience.get(self.topic, 0.0) + _TOPIC}
        best, first, second = None, 0.0, 0.0
        for referent, weight in salience.items():
            score = weight * fit(referent)
            if score > first:
                best, first, second = referent, score, first
            elif score > second:
                second = score
        return best if first > 0.1 and first >= _MARGIN * second else None

    def _subject(self, verb: int) -> int | None:
        """A verb's subject, which may be shared with an earlier verb."""
        tokens = self.tokens
        for token in tokens.ancestors(verb):
            for child in tokens.children[token]:
                if tokens.deps[child] in _SUBJECTS:
                    return child
        return None

    def _pronoun(self, token: int, sentence: range) -> Referent | None:
        tokens = self.tokens
        word, dep = tokens.words[token].lower(), tokens.deps[token]
        if word in ("i", "my", "we", "our"):
            return self._speaker(word, token, sentence)
        if word == "it" and self._is_empty(token):
            return None
        gender = _GENDER.get(word)
        subject = self._subject(tokens.heads[token])
        agent = self.at.get(subject) if subject not in (None, token) else None  # type: ignore[arg-type]
        possessive = tokens.tags[token] == "PRP$"

        def agrees(referent: Referent) -> float:
            if gender:
                if referent.sort == PER:
                    return 1.0 if referent.gender == gender else 0.0 if referent.gender else 0.7
                return 0.5 if not referent.sort and referent.names and not referent.nouns else 0.0
            if word in ("they", "their"):
                if not referent.names:
                    return float("plural" in referent.nouns)
                return 0.0 if referent.sort == LOC else 1.0 if referent.sort == ORG else 0.5
            return float(referent.sort != PER and "plural" not in referent.nouns)

        if possessive and agent and agrees(agent) >= 0.7:
            found: Referent | None = agent
        else:
            found = self._best(lambda r: 0.0 if r is agent and not possessive else agrees(r))
        if found and word in ("they", "their") and found.names and found.sort != ORG:
            return None
        if found and gender and dep in _SUBJECTS:
            found.gender = gender
        return found

    def _is_empty(self, token: int) -> bool:
        """ "It is clear that", "it took years to", "it was in Lyon that", "made it possible"."""
        tokens = self.tokens
        verb = tokens.heads[token]
        if tokens.deps[token] not in _SUBJECTS:
            return False
        if tokens.deps[verb] == "ccomp" and tokens.tags[verb] == "JJ":
            return True
        deps = {tokens.deps[child] for child in tokens.children[verb] if child > verb}
        impersonal = tokens.deps[token] == "nsubjpass" or tokens.words[verb] in (
            *_BE,
            "'s",
            "be",
            "seems",
            "appears",
        )
        return (impersonal and "ccomp" in deps) or {"acomp", "xcomp"} <= deps

    def _speaker(self, word: str, token: int, sentence: range) -> Referent | None:
        """Whoever is said, in the same sentence, to speak the quotation that holds "I"."""
        tokens = self.tokens
        if word in ("we", "our") or not tokens.words[sentence.start : token].count('"') % 2:
            return None
        for verb in sentence:
            if tokens.words[verb] in _SAYS and not tokens.words[sentence.start : verb].count('"') % 2:
                speaker = self.at.get(self._subject(verb) or 0) if self._subject(verb) is not None else None
                return speaker if speaker and speaker.sort == PER else None
        return None

    def _noun(self, token: int) -> None:
        tokens = self.tokens
        words, deps, noun = tokens.words, tokens.deps, tokens.words[token]
        if deps[token] in ("compound", "attr", "appos", "nmod", "conj"):
            return
        first, definite = token, False
        for child in tokens.children[token]:
            if deps[child] == "appos" and child in self.taken:
                return
            if deps[child] == "det":
                first, definite = child, words[child].lower() in ("the", "this")
            elif (
                deps[child] == "relcl"
                or words[child] == "of"
                or (deps[child] in ("amod", "nummod") and words[child] in _CONTRASTING)
            ):
                definite = False
        if definite and noun in self.nouns and token + 1 not in self.taken:
            found = self._best(lambda referent: _answers_to(referent, noun))
            if found:
                self._refer(found, first if self.taken.isdisjoint(range(first, token)) else token, token)
                return
        unnamed = Referent(sort=PER if noun in PERSON_NOUNS else "", gender=PERSON_NOUNS.get(noun, ""))
        unnamed.nouns.add("plural" if tokens.tags[token] == "NNS" else noun)
        self.at[token] = unnamed
        self._notice(unnamed, token)


_CONTRASTING = frozenset(
    {
        "first",
        "second",
        "third",
        "last",
        "next",
        "other",
        "previous",
        "only",
        "former",
        "latter",
        "original",
        "national",
        "largest",
        "best",
        "following",
        "rival",
        "neighbouring",
        "neighboring",
        "nearby",
    }
)


def _answers_to(referent: Referent, noun: str) -> float:
    """How well "the <noun>" fits a referent."""
    if noun in referent.nouns:
        return 3.0
    if not referent.names or noun not in SYNONYMS:
        return 0.0
    if not SYNONYMS[noun].isdisjoint(referent.nouns):
        return 1.5
    undescribed = referent.nouns.isdisjoint(NOUN_SORT)
    return float(
        undescribed
        and referent.sort == NOUN_SORT[noun]
        and (referent.sort != LOC or noun in ("city", "town", "village"))
    )
