"""A batch of documents as arrays, with an item for each token.

*Attributes* are keys that describe a token. *Pointers* lead from a token to another in its document.
Both end with two more items, for EDGE and NOWHERE, so that any pointer can index them.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kbpop.plugin import Analysis, Mention

from . import hashing
from .hashing import Keys, code_points, hash_lines, hashed, lines
from .scheme import Ints

EDGE, NOWHERE = -2, -1
"""Beyond the sentence, which is worth a feature, and no token, which is not."""

Mask = NDArray[np.bool_]

_NOUNS = ("NN", "NNS")
_NAME_TAGS = (*_NOUNS, "NNP", "NNPS", "JJ", "FW")
_JOINERS = ("of", "de", "-", "&", "for", "van", "von", "der", "la", "du", "di", "da", "del", "'s", "the")


class Text:
    def __init__(self, batch: Sequence[Analysis]) -> None:
        self.batch = batch
        self.words = list(chain.from_iterable(a.tokens.words for a in batch))
        self.size = len(self.words)
        self.firsts = np.cumsum([0, *(len(a.tokens) for a in batch)])
        """Each document's first token, then the number of tokens."""
        self.document = np.repeat(np.arange(len(batch)), np.diff(self.firsts))
        starts = (
            first + bound
            for first, a in zip(self.firsts.tolist(), batch, strict=False)
            for bound in a.tokens.bounds[:-1]
        )
        self.bounds = np.array([*starts, self.size], np.int32)
        self.sentence = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))
        self.here = self._pointer(np.arange(self.size))

    def mentions(self, found: Iterable[tuple[int, int, str]]) -> list[list[Mention]]:
        """Each document's mentions, from first tokens, last tokens and types."""
        mentions: list[list[Mention]] = [[] for _ in self.batch]
        firsts, documents = self.firsts.tolist(), self.document.tolist()
        for first, last, type_ in found:
            n = documents[first]
            tokens = self.batch[n].tokens
            mentions[n].append(
                Mention(tokens.starts[first - firsts[n]], tokens.ends[last - firsts[n]], type_)
            )
        return mentions

    # Attributes

    def attribute(self, name: str) -> Keys:
        if name in _SPELLINGS:
            source, part = _SPELLINGS[name]
            spelling: Keys = getattr(self, source)[part]
            return spelling
        values: Keys = getattr(self, name)
        return values

    @cached_property
    def _lines(self) -> str:
        return lines(self.words)

    @cached_property
    def _lower(self) -> Keys:
        return self.keys(hash_lines(code_points(self._lines.lower()), self.size))

    @cached_property
    def _letter_cases(self) -> Keys:
        codes = code_points(self._lines)
        table = _case_table()
        return self.keys(hash_lines(table[np.minimum(codes, len(table) - 1)], self.size))

    @cached_property
    def tag(self) -> Keys:
        return self.keys(hashed(list(chain.from_iterable(a.tokens.tags for a in self.batch))))

    @cached_property
    def dep(self) -> Keys:
        return self.keys(hashed(list(chain.from_iterable(a.tokens.deps for a in self.batch))))

    @cached_property
    def bias(self) -> Keys:
        return self.keys(np.ones(self.size))

    @cached_property
    def extent(self) -> Keys:
        """How many tokens of its run stand before a token, and how many after."""
        before, after = self.here - self.start, self.end - self.here
        return self.keys(
            np.where(self.in_run, 2 + 4 * np.minimum(before, 3) + np.minimum(after, 3), 0)[:EDGE]
        )

    @cached_property
    def phrase(self) -> Keys:
        """The words of a token's run."""
        sums = np.cumsum(self.attribute("word"), dtype=np.uint32)
        return np.where(
            self.in_run, sums[self.end] - sums[self.start] + self.attribute("word")[self.start], 0
        )

    @cached_property
    def usage(self) -> Keys:
        """Whether the document has the word in lower case, capitalised within a sentence, and as a whole run."""
        word = self._word_numbers
        inside = self.capital & (self.shifted(-1) >= 0)
        uses = (self.initial("x"), inside, self.in_run & (self.start == self.end))
        others = (np.bincount(word, use[:EDGE])[word] > use[:EDGE] for use in uses)
        return self.keys(2 + sum(other << bit for bit, other in enumerate(others)))

    def keys(self, values: NDArray[np.generic]) -> Keys:
        """An attribute, or rows of them, from a value for each token."""
        padded = np.empty((*values.shape[:-1], self.size + 2), np.uint32)
        padded[..., :EDGE], padded[..., EDGE:] = values, (1, 0)
        return padded

    # Masks

    def among(self, attribute: str, *values: str) -> Mask:
        keys = self.attribute(attribute)
        found: Mask = np.logical_or.reduce([keys == key for key in _constants(values)])
        return found

    def initial(self, case: str) -> Mask:
        return self.among("case", case)

    @cached_property
    def capital(self) -> Mask:
        return self.initial("X")

    @cached_property
    def in_run(self) -> Mask:
        """Runs are capitalised words and the small words between them: a first guess at the names."""
        before, after = self.shifted(-1), self.shifted(1)
        named = self.capital & ((before >= 0) | self.among("tag", *_NAME_TAGS))
        joiner = self.among("word", *_JOINERS)
        joins = joiner & ~self.among("word", "the", "'s") & named[before]
        joins &= named[after] | (joiner[after] & named[after[after]])
        runs: Mask = named | joins | (joins[before] & ~named)
        return runs

    @cached_property
    def _common_noun(self) -> Mask:
        return self.among("tag", *_NOUNS) & ~self.capital

    # Pointers

    def pointer(self, name: str) -> Ints:
        if name[-1].isdigit():
            return self.shifted(int(name))
        pointer: Ints = getattr(self, name)
        return pointer

    def shifted(self, offset: int) -> Ints:
        to = self.here[:EDGE] + offset
        within = (to >= self.bounds[self.sentence]) & (to < self.bounds[self.sentence + 1])
        return self._pointer(np.where(within, to, EDGE))

    @cached_property
    def head(self) -> Ints:
        heads = np.fromiter(chain.from_iterable(a.tokens.heads for a in self.batch), np.int32, self.size)
        heads += self.firsts[self.document]
        return self._pointer(np.where(heads == self.here[:EDGE], EDGE, heads))

    @cached_property
    def named(self) -> Ints:
        """The token itself, if it is in a run."""
        return np.where(self.in_run, self.here, NOWHERE)

    @cached_property
    def start(self) -> Ints:
        """The first token of the run."""
        opens = self.in_run & ~self.in_run[self.shifted(-1)]
        return np.where(self.in_run, np.maximum.accumulate(np.where(opens, self.here, 0)), NOWHERE)

    @cached_property
    def end(self) -> Ints:
        return self._last_in_run(self.in_run)

    @cached_property
    def top(self) -> Ints:
        """The token through which the run hangs in the sentence or, in a list, the list's first item."""
        top = self._last_in_run(self.in_run & (self.start[self.head] != self.start))
        up = np.where(self.among("dep", "conj"), self.head, self.here)
        for _ in range(3):
            up = up[up]
        return up[top]

    @cached_property
    def kind(self) -> Ints:
        """The noun that says what a run is: "X is a film", "the film X", "X, a film"."""
        subject, predicate = self.among("dep", "nsubj", "nsubjpass"), self.among("dep", "attr")
        apposed, noun = self.among("dep", "appos"), self._common_noun
        kind = self._child(noun & self.among("dep", "compound", "nmod"))
        for applies, candidate in (
            (predicate, self._child(subject)[self.head]),
            (noun | ~noun, self._child(apposed)),
            (apposed, self.head),
            (subject, self._child(predicate)[self.head]),
        ):
            kind = np.where(applies & noun[candidate], candidate, kind)
        return kind[self.top]

    @cached_property
    def pronoun(self) -> Ints:
        """For a run that is a subject, the first personal pronoun in this sentence's rest or the next."""
        pronouns = np.append(
            np.flatnonzero(self.among("word", "he", "she", "his", "her", "it", "its", "they")), NOWHERE
        )
        following = pronouns[np.searchsorted(pronouns[:-1], self.here[:EDGE])]
        near = (self.sentence[following] <= self.sentence + 1) & (self.document[following] == self.document)
        subject = self.among("dep", "nsubj", "nsubjpass")[self.top[:EDGE]]
        return self._pointer(np.where(near & subject, following, NOWHERE))

    @cached_property
    def first(self) -> Ints:
        """The word's first use in a run. For an acronym, the run that it follows in brackets, if any."""
        first = np.full(self.size, NOWHERE, np.int32)
        backwards = np.flatnonzero(self.in_run)[::-1]
        first[self._word_numbers[backwards]] = backwards
        bracketed = self.among("word", "(")[self.shifted(-1)] & self.among("pattern", "X")
        spelt_out = self.named[self.shifted(-2)]
        meant = np.where(bracketed & (spelt_out >= 0), spelt_out, self.here)
        return np.where(self.in_run, meant[self._pointer(first[self._word_numbers])], NOWHERE)

    @cached_property
    def next(self) -> Ints:
        """The word's next use in a run, going round to the first."""
        tokens = np.flatnonzero(self.in_run)
        tokens = tokens[np.argsort(self._word_numbers[tokens], kind="stable")]
        same = self._word_numbers[tokens[1:]] == self._word_numbers[tokens[:-1]]
        following = np.where(self.first == self.here, NOWHERE, self.first)
        following[tokens[:-1][same]] = tokens[1:][same]
        return following

    @cached_property
    def _word_numbers(self) -> NDArray[np.intp]:
        """The same for the same word in the same document."""
        return np.unique(self.document << 32 | self.attribute("word")[:EDGE], return_inverse=True)[1]

    def _pointer(self, targets: NDArray[np.integer]) -> Ints:
        return np.concatenate([targets, (NOWHERE, NOWHERE)], dtype=np.int32)

    def _child(self, wanted: Mask) -> Ints:
        child = np.full(self.size + 2, NOWHERE, np.int32)
        child[self.head[wanted]] = self.here[wanted]
        child[EDGE:] = NOWHERE
        return child

    def _last_in_run(self, wanted: Mask) -> Ints:
        last = np.full(self.size + 2, NOWHERE, np.int32)
        np.maximum.at(last, self.start[wanted], self.here[wanted])
        return last[self.start]


_SPELLINGS = {
    "word": ("_lower", hashing.WHOLE),
    "prefix3": ("_lower", hashing.PREFIX3),
    "suffix2": ("_lower", hashing.SUFFIX2),
    "suffix3": ("_lower", hashing.SUFFIX3),
    "suffix4": ("_lower", hashing.SUFFIX4),
    "cases": ("_letter_cases", hashing.WHOLE),
    "pattern": ("_letter_cases", hashing.SQUEEZED),
    "case": ("_letter_cases", hashing.PREFIX1),
}


@cache
def _constants(values: tuple[str, ...]) -> Keys:
    return hashed(values)


@cache
def _case_table() -> Keys:
    """By code point: X, x or 9, a for a letter without case, or the character itself."""
    codes = np.arange(0xD800, dtype=np.uint32)
    characters = codes.view("U1")
    tests = (np.strings.isupper, np.strings.islower, np.strings.isdigit, np.strings.isalpha)
    return np.select([test(characters) for test in tests], list(code_points("Xx9a")), codes)
