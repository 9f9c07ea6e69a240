"""What the sentence's structure and the rest of the document say of a token."""

from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from .hashing import Keys, hashed
from .scheme import Ints
from .text import EDGE, NOUNS, NOWHERE, Mask, Text

_TRADE = """
    acquire acquired acquires acquisition analyst analysts bank bankruptcy bid brand brands business buy
    bought CEO chain chairman chief client clients companies company competitor contract customer customers
    deal dividend earnings employee employees employer employs executive executives factory firm firms funding
    headquartered headquarters hire hired industry investment investor investors jobs lawsuit maker makes
    manufacturer manufactures market merge merged merger offices owned owner owns parent partnership payroll
    price prices product products profit profits quarter quarterly regulator regulators retailer revenue rival
    sale sales sell sells service services shareholder shareholders shares software spokesman spokesperson
    spokeswoman staff stake startup stock stores subsidiary supplier suppliers takeover venture workers
""".lower().split()


class Context(Text):
    def disguise(self, share: float) -> None:
        """Respell some words of the runs, differently in each document, so that they seem new."""
        new = (self._word_numbers + self.attribute("word")[:EDGE]) * 0x9E3779B1 % 2**32
        chosen = np.flatnonzero(self.in_run[:EDGE] & (new < share * 2**32))
        self._lower[:, chosen] = new[chosen] | 1

    @cached_property
    def dep(self) -> Keys:
        return self.keys(hashed(list(chain.from_iterable(a.tokens.deps for a in self.batch))))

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
        """Whether the word stands elsewhere in lower case, capitalised within a sentence, or as a run."""
        word = self._word_numbers
        inside = self.capital & (self.shifted(-1) >= 0)
        uses = (self.initial("x"), inside, self.in_run & (self.start == self.end))
        lower, capital, alone = (np.bincount(word, use[:EDGE])[word] > use[:EDGE] for use in uses)
        return self.keys(2 + lower + 2 * capital + 4 * alone)

    @cached_property
    def trade(self) -> Keys:
        """How many words of business stand in the sentence and those beside it, up to three."""
        before = np.append(0, np.cumsum(self.among("word", *_TRADE)))
        bounds = self.bounds.take(self.sentence + np.array([[-1], [2]]), mode="clip")
        first, stop = bounds.clip(self.firsts[self.document], self.firsts[self.document + 1])
        return self.keys(2 + np.minimum(before[stop] - before[first], 3))

    @cached_property
    def genre(self) -> Keys:
        """Whether the document opens with a definition, as an encyclopaedia's article does."""
        opening = self.bounds[self.sentence] == self.firsts[self.document]
        defines = opening & (self.among("dep", "attr") & (self.head[self.head] == EDGE))[:EDGE]
        return self.keys(2 + np.isin(self.document, self.document[defines]))

    @cached_property
    def sequel(self) -> Ints:
        """The next subject, if it is a common noun: "firm" in "X grew. The firm hired"."""
        following = self._after_subject(self._subject)
        return np.where(self._common_noun[following], following, NOWHERE)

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
        subject, predicate = self._subject, self.among("dep", "attr")
        apposed, noun = self.among("dep", "appos"), self._common_noun
        kind = self._child(noun & self.among("dep", "compound", "nmod"))
        for applies, candidate in (
            (predicate, self._child(subject)[self.head]),
            (True, self._child(apposed)),
            (apposed, self.head),
            (subject, self._child(predicate)[self.head]),
        ):
            kind = np.where(applies & noun[candidate], candidate, kind)
        return kind[self.top]

    @cached_property
    def pronoun(self) -> Ints:
        return self._after_subject(self.among("word", "he", "she", "his", "her", "it", "its", "they"))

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
    def _subject(self) -> Mask:
        return self.among("dep", "nsubj", "nsubjpass")

    @cached_property
    def _common_noun(self) -> Mask:
        return self.among("tag", *NOUNS) & ~self.capital

    @cached_property
    def _word_numbers(self) -> NDArray[np.intp]:
        """The same for the same word in the same document."""
        return np.unique(self.document << 32 | self.attribute("word")[:EDGE], return_inverse=True)[1]

    def _after_subject(self, wanted: Mask) -> Ints:
        """For a run that is a subject, the next wanted token in this sentence or the next."""
        candidates, top = np.append(np.flatnonzero(wanted), NOWHERE), self.top[:EDGE]
        following = candidates[np.searchsorted(candidates[:-1], top, "right")]
        near = (self.sentence[following] <= self.sentence + 1) & (self.document[following] == self.document)
        return self._pointer(np.where(near & self._subject[top], following, NOWHERE))

    def _child(self, wanted: Mask) -> Ints:
        child = np.full(self.size + 2, NOWHERE, np.int32)
        child[self.head[wanted]] = self.here[wanted]
        child[EDGE:] = NOWHERE
        return child
