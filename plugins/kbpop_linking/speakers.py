"""Who "I" and "we" are, where the text says so."""

import re
from collections.abc import Iterator, Mapping

from kbpop.plugin import Tokens

from .lexicon import ORG, PER
from .referents import Referent
from .salience import Salience

FIRST_PERSON = dict.fromkeys(("i", "me", "my"), PER) | dict.fromkeys(("we", "our"), ORG)
_SAYS = frozenset({"said", "says", "told", "added", "wrote", "recalled", "recalls", "explained", "explains"})
_INTRODUCING = (("my", "name", "is"), ("i", "am"), ("i", "'m"), ("i", ","), ("we", "are"), ("we", "at"))
_CORPORATE = re.compile(r"our (?:company|firm|founders?|headquarters|ceo)\b|we were (?:founded|established)")


class Speakers:
    """A quotation belongs to whoever is said to speak it. The rest belongs to a narrator who gives a name."""

    def __init__(self, tokens: Tokens, at: Mapping[int | None, Referent], salience: Salience) -> None:
        self._tokens, self._at, self._salience = tokens, at, salience
        self._narrators: dict[str, Referent] = {}
        self._quoted: Referent | None = None
        """The speaker of a quotation that the last sentence left open."""
        self._open = False

    def read(self, sentence: range, pronouns: list[int]) -> Iterator[tuple[int, Referent]]:
        """The referents of a sentence's first-person pronouns. It must be given every sentence in turn."""
        words = self._tokens.words
        if not pronouns and '"' not in words[sentence.start : sentence.stop]:
            return
        inside, quoted = self._open and words[sentence.start] != '"', set()
        for token in sentence:
            if words[token] == '"':
                inside = not inside
            elif inside:
                quoted.add(token)
        speaker = self._speaker(sentence, quoted) or (self._quoted if sentence.start in quoted else None)
        self._open, self._quoted = inside, speaker
        for token in pronouns:
            if token not in quoted:
                self._introduce(token)
            sort = FIRST_PERSON[words[token].lower()]
            referent = speaker if token in quoted else self._narrators.get(sort)
            if referent and referent.sort == sort:
                yield token, referent

    def _speaker(self, sentence: range, quoted: set[int]) -> Referent | None:
        tokens = self._tokens
        for verb in sentence:
            if tokens.words[verb] in _SAYS and verb not in quoted:
                subjects = (t for t in tokens.children[verb] if tokens.deps[t] == "nsubj" and t not in quoted)
                return next((self._at[t] for t in subjects if t in self._at), None)
        return None

    def _introduce(self, pronoun: int) -> None:
        """Note "my name is X", "I am X", "we at X", "at X, we" and a company's "our founder"."""
        tokens = self._tokens
        ahead = tuple(word.lower() for word in tokens.words[pronoun : pronoun + 3])
        if _CORPORATE.match(" ".join(ahead)) and (body := self._salience.best(lambda r: r.sort == ORG)):
            self._narrators.setdefault(ORG, body)
        starts = {pronoun + len(cue) for cue in _INTRODUCING if ahead[: len(cue)] == cue}
        for head in range(pronoun - 2, pronoun + 8):
            referent = self._at.get(head)
            if not referent or referent.sort != FIRST_PERSON[ahead[0]] or tokens.deps[head] == "poss":
                continue
            for name in referent.names[:2]:
                fronted = (
                    ahead[0] == "we" and name.before == "at" and tokens.words[name.tokens.start - 1] == "At"
                )
                if name.head == head and (name.tokens.start in starts or (fronted and head < pronoun)):
                    self._narrators[referent.sort] = referent
