"""Who "I" and "we" are, where the text says so."""

from collections.abc import Iterator, Mapping

from kbpop.plugin import Analysis

from .lexicon import ORG, PER, SAYINGS
from .narrators import Narrators
from .referents import Referent

FIRST_PERSON = dict.fromkeys(("i", "me", "my"), PER) | dict.fromkeys(("we", "us", "our"), ORG)
_INTRODUCING = (("my", "name", "is"), ("i", "am"), ("i", "'m"), ("i", ","), ("we", "are"), ("we", "at"))


class Speakers:
    """A quotation belongs to whoever is said to speak it. The rest belongs to the document's narrators."""

    def __init__(self, analysis: Analysis, at: Mapping[int | None, Referent], narrators: Narrators) -> None:
        self._tokens, self._at = analysis.tokens, at
        self._narrators = {PER: narrators.person, ORG: narrators.firm}
        self._paragraphs = {analysis.tokens.covering(block).start for block in analysis.document.prose}
        self._speaker: Referent | None = None
        """Who is being quoted, as long as the quotation goes on."""
        self._waiting: list[int] = []
        """The pronouns of a quotation whose speaker is still to be named."""
        self._open = False
        self.paragraph = 0
        """The first token of the paragraph that is being read."""
        self.quoted: range | set[int] = range(0)
        """The tokens of the sentence that stand within quotation marks."""

    def enter(self, sentence: range) -> None:
        """Go on to the next sentence."""
        if sentence.start in self._paragraphs:
            self.paragraph = sentence.start
            self._speaker = self._speaker if self._open else None
            self._open, self._waiting = False, []
        self.quoted = self._quoted(sentence)

    def read(self, sentence: range, pronouns: list[int]) -> Iterator[tuple[int, Referent]]:
        """First-person pronouns, as their referents become known, once the sentence has been read."""
        quoted = self.quoted
        if not quoted:
            self._speaker, self._waiting = None, []
        elif saying := self._saying(sentence, quoted):
            self._speaker = self._at.get(saying[0])
        elif sentence.start not in quoted and sentence.start + 1 not in quoted:
            self._speaker = None
        for token in pronouns:
            if token in quoted:
                self._waiting.append(token)
            else:
                self._introduce(token)
                if narrator := self._narrators[self._sort(token)]:
                    yield token, narrator
        if speaker := self._speaker:
            yield from ((token, speaker) for token in self._waiting if self._sort(token) == speaker.sort)
        if speaker or not self._open:
            self._waiting = []

    def _sort(self, pronoun: int) -> str:
        return FIRST_PERSON[self._tokens.words[pronoun].lower()]

    def _quoted(self, sentence: range) -> range | set[int]:
        """The tokens within quotation marks. A mark opens if it leans on the word after it."""
        words = self._tokens.words
        if '"' not in words[sentence.start : sentence.stop]:
            return sentence if self._open else range(0)
        spaced, quoted = self._tokens.spaced, set()
        for token in sentence:
            if words[token] == '"':
                before = spaced[token] or words[token - 1] == "("
                after = token + 1 == len(words) or spaced[token + 1]
                self._open = (
                    before if before != after else not self._open and words[token + 1 : token + 2] != (")",)
                )
            elif self._open:
                quoted.add(token)
        return quoted

    def _saying(self, sentence: range, quoted: range | set[int]) -> list[int]:
        """The subjects of the verb that reports the quotation. In "said X", X may be parsed as its object."""
        tokens = self._tokens
        for verb in sentence:
            if tokens.words[verb] in SAYINGS and verb not in quoted:
                own = [t for t in tokens.children[verb] if t not in quoted]
                subjects = [t for t in own if tokens.deps[t] == "nsubj"]
                return subjects or [
                    t for t in own if tokens.deps[t] == "dobj" and tokens.words[verb] == "said"
                ]
        return []

    def _introduce(self, pronoun: int) -> None:
        """Note "my name is X", "I am X", "we at X" and "at X, we"."""
        tokens = self._tokens
        ahead = tuple(word.lower() for word in tokens.words[pronoun : pronoun + 3])
        starts = {pronoun + len(cue) for cue in _INTRODUCING if ahead[: len(cue)] == cue}
        sort = FIRST_PERSON[ahead[0]]
        if (sort == ORG and self._narrators[ORG]) or not (starts or ahead[0] == "we"):
            return
        for head in range(pronoun - 2, pronoun + 8):
            referent = self._at.get(head)
            if not referent or referent.sort != sort or tokens.deps[head] == "poss":
                continue
            for name in referent.names[:2]:
                fronted = ahead[0] == "we" and tokens.words[name.tokens.start - 1] == "At"
                if name.head == head and (name.tokens.start in starts or (fronted and head < pronoun)):
                    self._narrators[sort] = referent
