"""A batch of documents as columns of codes, and the pairs of mentions that could state a fact."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import chain
from operator import attrgetter

import numpy as np

from kbpop.plugin import LITERAL_TYPES, Analysis, Mention

from .arrays import Array, Ragged, code, codes, compiled, offsets
from .words import Words

# These bound the work on a sentence, however long it is, and however many mentions it has.
MAX_GAP = 70
"""Tokens between the mentions of a pair."""
MAX_PARTNERS = 20
"""Later mentions that one is paired with."""
MAX_PATH = 30
"""Tokens on the dependency path of a pair."""
MAX_MENTION = 20
"""Tokens of a mention that are read."""
TOPIC_SENTENCES = 15
"""How far into a document its topic is paired with mentions in other sentences."""

SUBJECTS = codes(["nsubj", "nsubjpass", "csubj", "expl"])
_BE = codes(["is", "was", "are", "were"])


def _column(rows: Iterable[Iterable[int]]) -> Array:
    return np.fromiter(chain.from_iterable(rows), np.int64)


class Table:
    """Tokens, mentions and pairs are each numbered through the whole batch.

    A pair's `first` mention stands before its `second`. Either they share a sentence, or the pair is
    `remote`: the first is the document's topic, and the second stands in a sentence that does not mention it.
    """

    first: Array
    second: Array
    remote: Array
    path: Ragged
    """The tokens from the first mention, or a remote pair's sentence's root, to the second."""
    summit: Array
    """The highest token of the path."""

    def __init__(self, batch: Sequence[Analysis], topic_pairs: bool) -> None:
        self._read_tokens(batch)
        self._read_mentions(batch)
        self._hang_mentions()
        self._find_topics(len(batch))
        self._pair(topic_pairs)

    def __len__(self) -> int:
        return len(self.first)

    def keep(self, pairs: Array) -> None:
        """Drop the other pairs."""
        self.first, self.second, self.remote = self.first[pairs], self.second[pairs], self.remote[pairs]
        self.path, self.summit = self.path.take(pairs), self.summit[pairs]

    def slices(self, size: int) -> Iterator["Table"]:
        """Tables with so many of the pairs each."""
        for first in range(0, len(self), size):
            part = copy(self)
            part.keep(np.arange(first, min(first + size, len(self))))
            yield part

    def _read_tokens(self, batch: Sequence[Analysis]) -> None:
        tokens = [analysis.tokens for analysis in batch]
        sizes = np.array([len(t) for t in tokens], np.int64)
        self.token_bounds = offsets(sizes)
        words = Words.of(chain.from_iterable(t.words for t in tokens))
        self.word, self.stem, self.shape, self.suffix, self.narrow, self.broad, self.year = words
        self.tag = codes(chain.from_iterable(t.tags for t in tokens))
        self.dep = codes(chain.from_iterable(t.deps for t in tokens))
        self.head = _column(t.heads for t in tokens) + np.repeat(self.token_bounds[:-1], sizes)
        self.sentence_bounds = offsets(_column(map(len, t.sentences) for t in tokens))
        self.first_sentence = np.searchsorted(self.sentence_bounds, self.token_bounds[:-1])
        self.roots = np.flatnonzero(self.head == np.arange(len(self.head)))

    def _read_mentions(self, batch: Sequence[Analysis]) -> None:
        self.mentions: list[Mention] = []
        self.types: list[str] = []
        """Each entity's type."""
        entity_counts, rows = [], []
        for document, (analysis, base) in enumerate(zip(batch, self.token_bounds.tolist(), strict=False)):
            found = []
            for number, entity in enumerate(analysis.entities, len(self.types)):
                literal = entity.type in LITERAL_TYPES
                for mention in entity.mentions:
                    if inside := analysis.tokens.covering(mention):
                        stop = min(inside.stop, inside.start + MAX_MENTION)
                        found.append((base + inside.start, base + stop, number, document, literal, mention))
            found.sort(key=lambda row: row[0])
            rows += [row[:-1] for row in found]
            self.mentions += [row[-1] for row in found]
            self.types += [entity.type for entity in analysis.entities]
            entity_counts.append(len(analysis.entities))
        self.entity_bounds = offsets(np.array(entity_counts, np.int64))
        self.start, self.stop, self.entity, self.document, flags = _column(rows).reshape(-1, 5).T.copy()
        self.literal = flags > 0
        self.type = codes(self.types)[self.entity]
        self.kind = codes(map(attrgetter("kind"), self.mentions))
        self.sentence = np.searchsorted(self.sentence_bounds, self.start, side="right") - 1
        self.stop = np.minimum(self.stop, self.sentence_bounds[self.sentence + 1])

    def _hang_mentions(self) -> None:
        """Make each mention one node of its sentence's tree: all that hung from it hangs from its `top`."""
        inside = Ragged(np.arange(len(self.head)), self.start, self.stop).compact()
        owner = np.repeat(np.arange(len(self.start)), inside.lengths)
        tokens = inside.values
        rank = 2 * _depths(self.head)[tokens] + (self.dep[tokens] == code("punct"))
        self.top = tokens[np.lexsort((-tokens, rank, owner))[inside.starts]]
        self.mention_at = np.full(len(self.head), -1)
        self.mention_at[tokens] = owner
        self.node = np.arange(len(self.head))
        """The top of each token's mention, or else the token."""
        self.node[tokens] = self.top[owner]
        self.node[self.top] = self.top
        self.head = np.where(self.node == np.arange(len(self.head)), self.node[self.head], self.node)
        self.depth = _depths(self.head)

    def _find_topics(self, documents: int) -> None:
        """A document has a topic if it opens by defining it: "X is a ...", perhaps under a heading."""
        self.place = self.sentence - self.first_sentence[self.document]
        """Which sentence of its document a mention is in."""
        root = self.roots[self.sentence]
        opens = np.diff(self.sentence, prepend=-1) > 0
        defined = (
            opens & (self.place < 2) & ~self.literal & (self.start < root) & np.isin(self.word[root], _BE)
        )
        self.topic = np.full(documents, -1)
        for mention in np.flatnonzero(defined)[::-1]:
            self.topic[self.document[mention]] = self.entity[mention]
        self.is_topic = self.entity == self.topic[self.document]

    def _pair(self, topic_pairs: bool) -> None:
        here = np.arange(len(self.start))
        stops = np.minimum(
            np.searchsorted(self.sentence, self.sentence, side="right"), here + 1 + MAX_PARTNERS
        )
        later = Ragged(here, here + 1, stops).compact()
        first, second = np.repeat(here, later.lengths), later.values
        gap = self.start[second] - self.stop[first]
        keep = (gap >= 0) & (gap <= MAX_GAP) & (self.entity[first] != self.entity[second])
        keep &= ~(self.literal[first] & self.literal[second])
        first, second = first[keep], second[keep]
        if topic_pairs:
            latest = np.maximum.accumulate(np.where(self.is_topic, here, -1))
            apart = (latest >= 0) & (self.document[latest] == self.document) & (self.place < TOPIC_SENTENCES)
            apart &= ~np.isin(self.sentence, self.sentence[self.is_topic])
            first, second = np.append(first, latest[apart]), np.append(second, here[apart])
        self.first, self.second = first, second
        self.remote = self.sentence[first] != self.sentence[second]
        source = np.where(self.remote, self.roots[self.sentence[second]], self.top[first])
        tokens, bounds, summits = _paths(self.head, self.depth, source, self.top[second])
        self.path, self.summit = Ragged.cut(tokens, bounds), summits
        self.keep(self.path.lengths > 0)


@compiled
def _depths(heads: Array) -> Array:
    depths = np.zeros(len(heads), np.int64)
    for token in range(len(heads)):
        known, climbed = token, 0
        while depths[known] == 0 and heads[known] != known:
            known, climbed = heads[known], climbed + 1
        for height in range(climbed, 0, -1):
            depths[token] = depths[known] + height
            token = heads[token]
    return depths


@compiled
def _paths(heads: Array, depths: Array, sources: Array, targets: Array) -> tuple[Array, Array, Array]:
    """A path that is too long is left empty."""
    tokens = np.empty(len(sources) * MAX_PATH, np.int64)
    bounds = np.zeros(len(sources) + 1, np.int64)
    summits = np.empty(len(sources), np.int64)
    for pair in range(len(sources)):
        left, right, up, down = sources[pair], targets[pair], 0, 0
        while left != right and up + down < MAX_PATH - 1:
            if depths[left] > depths[right]:
                left, up = heads[left], up + 1
            else:
                right, down = heads[right], down + 1
        summits[pair] = left
        at = bounds[pair + 1] = bounds[pair]
        if left == right:
            left, right = sources[pair], targets[pair]
            for step in range(up + 1):
                tokens[at + step], left = left, heads[left]
            for step in range(down):
                tokens[at + up + down - step], right = right, heads[right]
            bounds[pair + 1] += up + down + 1
    return tokens[: bounds[-1]].copy(), bounds, summits
