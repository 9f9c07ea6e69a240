"""A batch of documents as arrays, with an item for each token.

*Attributes* are keys that describe a token. *Pointers* lead from a token to another in its document.
Both end with two more items, for EDGE and NOWHERE, so that any pointer can index them.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kbpop.plugin import Analysis, Mention, name_key

from . import hashing
from .hashing import Keys, code_points, hash_lines, hashed, lines
from .scheme import Ints

EDGE, NOWHERE = -2, -1
"""Beyond the sentence, which is worth a feature, and no token, which is not."""

Mask = NDArray[np.bool_]

NOUNS = ("NN", "NNS")
_NAME_TAGS = (*NOUNS, "NNP", "NNPS", "JJ", "FW")
_SMALL_TAGS = ("IN", "DT", "CC", "TO", "POS", "HYPH", "FW", "NNP", "PRP$")
_JOINERS = ("of", "de", "-", "&", "for", "van", "von", "der", "la", "du", "di", "da", "del", "'s", "the")

word_key = lru_cache(1 << 15)(name_key)


class Text:
    def __init__(self, batch: Sequence[Analysis], lower_case: bool = False) -> None:
        self.batch = batch
        self.lower_case = lower_case
        """Whether common nouns may be names."""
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
        self._shifted: dict[int, Ints] = {}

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

    @cached_property
    def name_keys(self) -> list[str]:
        return list(map(word_key, self.words))

    @property
    def stretches(self) -> Iterable[range]:
        """Those worth looking up in the KB: runs, with the capitals, numbers and small words beside them."""
        named = self.in_run | self.initial("a")
        wanted = np.flatnonzero(named | self.capital | self.initial("9"))
        others = np.cumsum(~self.among("tag", *_SMALL_TAGS))
        apart = (others[wanted[1:] - 1] > others[wanted[:-1]]) | (np.diff(self.sentence[wanted]) != 0)
        firsts, lasts = np.append(wanted[:1], wanted[1:][apart]), np.append(wanted[:-1][apart], wanted[-1:])
        kept = np.logical_or.reduceat(named, firsts)
        return map(range, firsts[kept].tolist(), (lasts[kept] + 1).tolist())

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
    def _cased_lines(self) -> Keys:
        return _case_table().take(code_points(self._lines), mode="clip")

    @cached_property
    def _letter_cases(self) -> Keys:
        return self.keys(hash_lines(self._cased_lines, self.size))

    @cached_property
    def case(self) -> Keys:
        """That of the first character."""
        starts = np.flatnonzero(np.append(True, self._cased_lines == ord("\n")))[:-1]
        return self.keys(self._cased_lines[starts])

    @cached_property
    def tag(self) -> Keys:
        return self.keys(hashed(list(chain.from_iterable(a.tokens.tags for a in self.batch))))

    @cached_property
    def bias(self) -> Keys:
        return self.keys(np.ones(self.size))

    def keys(self, values: NDArray[np.generic]) -> Keys:
        """An attribute, or rows of them, from a value for each token."""
        padded = np.empty((*values.shape[:-1], self.size + 2), np.uint32)
        padded[..., :EDGE], padded[..., EDGE:] = values, (1, 0)
        return padded

    # Masks

    def among(self, attribute: str, *values: str) -> Mask:
        return np.isin(self.attribute(attribute), _constants(values))

    def initial(self, case: str) -> Mask:
        found: Mask = self.case == ord(case)
        return found

    @cached_property
    def capital(self) -> Mask:
        return self.initial("X")

    @cached_property
    def proper(self) -> Mask:
        """Capitalised, and not just because it opens a sentence."""
        proper: Mask = self.capital & ((self.shifted(-1) >= 0) | self.among("tag", *_NAME_TAGS))
        return proper

    @cached_property
    def in_run(self) -> Mask:
        """Runs are capitalised words and the small words between them: a first guess at the names."""
        before, after = self.shifted(-1), self.shifted(1)
        named = self.proper | self.among("tag", *_NAME_TAGS) if self.lower_case else self.proper
        joiner = self.among("word", *_JOINERS)
        joins = joiner & ~self.among("word", "the", "'s") & named[before]
        joins &= self.capital[before]
        joins &= named[after] | (joiner[after] & named[after[after]])
        runs: Mask = named | joins | (joins[before] & ~named)
        return runs

    # Pointers

    def pointer(self, name: str) -> Ints:
        pointer: Ints = self.shifted(int(name)) if name[-1].isdigit() else getattr(self, name)
        return pointer

    def shifted(self, offset: int) -> Ints:
        if offset not in self._shifted:
            to = self.here[:EDGE] + offset
            within = (to >= self.bounds[self.sentence]) & (to < self.bounds[self.sentence + 1])
            self._shifted[offset] = self._pointer(np.where(within, to, EDGE))
        return self._shifted[offset]

    @cached_property
    def start(self) -> Ints:
        """The first token of the run."""
        opens = self.in_run & ~self.in_run[self.shifted(-1)]
        return np.where(self.in_run, np.maximum.accumulate(np.where(opens, self.here, 0)), NOWHERE)

    @cached_property
    def end(self) -> Ints:
        return self._last_in_run(self.in_run)

    def _pointer(self, targets: NDArray[np.integer]) -> Ints:
        return np.concatenate([targets, (NOWHERE, NOWHERE)], dtype=np.int32)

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
