"""The traits of mentions and pairs from which the context features are made.

A trait is a code, or a bag of codes, for each mention or each pair.
"""

import numpy as np

from .arrays import Array, Ragged, code, codes, mix
from .table import SUBJECTS, Table

Traits = dict[str, Array | Ragged]

_LISTED = codes(["conj", "appos"])
_VERBS = codes(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])
_MODIFIERS = codes(["compound", "amod", "nmod", "prt", "neg"])
_ARTICLES = codes(["the", "a", "an", '"'])
_STEPS = np.array([1, 2, 3, 4, 6, 9, 13, 20, 30])
_WINDOW = 25
"""How far from a mention its sentence is read."""
_MAX_CHILDREN = 8


def _step(counts: Array) -> Array:
    return np.searchsorted(_STEPS, counts, side="right")


def _climb(heads: Array, goes_on: Array) -> Array:
    """For each token, the first of itself and its ancestors at which `goes_on` is false."""
    reached = np.where(goes_on, heads, np.arange(len(heads)))
    while not np.array_equal(higher := reached[reached], reached):
        reached = higher
    return reached


class Reading:
    """A table's sentences as plain words: stems without articles, and a type in place of each mention."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.tokens = np.arange(len(table.head))
        self.unnamed = table.mention_at < 0
        self.plain, self.classes = table.stem.copy(), table.narrow.copy()
        self.plain[table.top] = self.classes[table.top] = table.type
        self.shown = (table.node == self.tokens) & ~(self.unnamed & np.isin(table.stem, _ARTICLES))
        self.sentences = self.words(*(table.sentence_bounds[table.sentence + end] for end in (0, 1)))
        self.is_subject = np.isin(table.dep, SUBJECTS)
        self.is_listed = np.isin(table.dep, _LISTED)
        self.modifier = self.from_child(np.isin(table.dep, _MODIFIERS) & self.shown, self.plain)

    def words(self, starts: Array, stops: Array) -> Ragged:
        return Ragged(self.plain, starts, stops).where(self.shown)

    def from_child(self, chosen: Array, column: Array) -> Array:
        """For each token, the code of its last chosen child, or 0."""
        last = np.full(len(column), -1)
        np.maximum.at(last, self.table.head[chosen], self.tokens[chosen])
        return np.where(last >= 0, column[last], 0)

    def beside(self, positions: Array) -> Array:
        """For each mention, the plain word at a position, or 0 outside its sentence."""
        words, starts, stops = self.sentences
        return np.where((starts <= positions) & (positions < stops), words.take(positions, mode="clip"), 0)

    def of_mentions(self) -> Traits:
        return self._names() | self._surroundings() | self._grammar()

    def _names(self) -> Traits:
        """What a mention's entity is called, and how it stands in the document."""
        table = self.table
        here = np.arange(len(table.start))
        named = table.kind == code("name")
        # A pronoun or description borrows the words of its entity's first name.
        first_name = np.full(len(table.types), len(here))
        np.minimum.at(first_name, table.entity[named], here[named])
        name = np.where(named | (first_name[table.entity] == len(here)), here, first_name[table.entity])
        words = Ragged(table.stem, table.start[name], table.stop[name])
        years = np.zeros(len(here), np.int64)
        np.maximum.at(years, table.mention_at[~self.unnamed], table.year[~self.unnamed])
        earliest = np.full(len(table.topic), 10_000)
        np.minimum.at(earliest, table.document[years > 0], years[years > 0])
        return {
            "type": table.type,
            "kind": np.where(named, 0, table.stem[table.top]),
            "name": words.folded(),
            "words": words,
            "endings": words.of(table.suffix),
            "classes": words.of(table.narrow),
            "fields": words.of(table.broad),
            "field": table.broad[words.stops - 1],
            "first": table.stem[words.starts],
            "last": table.stem[words.stops - 1],
            "ending": table.suffix[words.stops - 1],
            "shape": words.of(table.shape).folded(),
            "tag": table.tag[table.top],
            "topic": table.is_topic.astype(np.int64),
            "mentions": _step(np.bincount(table.entity)[table.entity]),
            "place": _step(table.place),
            "rank": _step(here - np.searchsorted(table.sentence, table.sentence)),
            "age": np.where(years > 0, _step(years - earliest[table.document]), -1),
        }

    def _surroundings(self) -> Traits:
        table = self.table
        _, starts, stops = self.words(table.start, table.stop)
        words, first, last = self.sentences
        # The members of a list share the words before its first.
        leader = table.mention_at[_climb(table.head, self.is_listed)[table.top]]
        led = np.where(leader >= 0, starts[leader], starts)
        classes = self.classes[self.shown]
        return {
            **{f"left{letter}": self.beside(starts - 1 - n) for n, letter in enumerate("abc")},
            **{f"right{letter}": self.beside(stops + n) for n, letter in enumerate("abc")},
            **{f"lead{letter}": self.beside(led - 1 - n) for n, letter in enumerate("ab")},
            "article": np.where(self.shown[table.start - 1], 0, table.stem[table.start - 1])
            * (starts > first),
            "before": Ragged(classes, np.maximum(first, starts - _WINDOW), starts),
            "after": Ragged(classes, stops, np.minimum(last, stops + _WINDOW)),
            "near": Ragged(words, np.maximum(first, starts - 5), np.minimum(last, stops + 4)),
            "nearclasses": Ragged(classes, np.maximum(first, starts - 3), np.minimum(last, stops + 2)),
        }

    def _grammar(self) -> Traits:
        table, head, top = self.table, self.table.head, self.table.top
        leader = _climb(head, self.is_listed)[top]
        verb = _climb(head, ~np.isin(table.tag, _VERBS))[top]
        subject = self.from_child(self.is_subject, self.tokens + 1)
        subject = subject[_climb(head, subject == 0)[top]] - 1
        dependents = np.flatnonzero(self.shown & (head != self.tokens))
        dependents = dependents[np.argsort(head[dependents], kind="stable")]
        starts, stops = (np.searchsorted(head[dependents], top, side=side) for side in ("left", "right"))
        children = mix(table.dep, self.plain)[dependents]
        # The noun that says what an entity is: "X is a poet", "X, a poet", "the poet X".
        noun = self.from_child(np.isin(table.dep, codes(["attr", "oprd"])), self.tokens + 1)[head[top]] - 1
        noun[~self.is_subject[top]] = -1
        for other in (
            self.from_child((table.dep == code("appos")) & self.unnamed, self.tokens + 1)[top] - 1,
            np.where(table.dep[leader] == code("appos"), head[leader], -1),
            np.where(
                np.isin(table.dep[top], _LISTED), head[_climb(head, table.dep == code("conj"))[top]], -1
            ),
            self.from_child((table.dep == code("compound")) & self.unnamed, self.tokens + 1)[top] - 1,
        ):
            noun = np.where((noun < 0) & (other >= 0) & self.unnamed[other], other, noun)
        first_noun = np.full(len(table.types), len(head))
        np.minimum.at(first_noun, table.entity[noun >= 0], noun[noun >= 0])
        return {
            "dep": table.dep[top],
            "role": table.dep[leader],
            "head": self.plain[head[leader]],
            "grandhead": self.plain[head[head[leader]]],
            "verb": self.plain[verb],
            "subject": np.where(subject >= 0, self.plain[subject], 0),
            "children": Ragged(children, starts, np.minimum(stops, starts + _MAX_CHILDREN)),
            "noun": np.append(table.stem, 0)[first_noun[table.entity]],
            "nounclass": np.append(table.narrow, 0)[first_noun[table.entity]],
            "nounfield": np.append(table.broad, 0)[first_noun[table.entity]],
            "verbclass": self.classes[verb],
            "adjunct": np.append(self.modifier, 0)[first_noun[table.entity]],
        }

    def of_pairs(self) -> Traits:
        return self._gap() | self._path()

    def _gap(self) -> Traits:
        """What stands between the mentions. For a remote pair, what stands before the second."""
        table, first, second = self.table, self.table.first, self.table.second
        opening = np.maximum(table.sentence_bounds[table.sentence[second]], table.start[second] - _WINDOW)
        gap = self.words(np.where(table.remote, opening, table.stop[first]), table.start[second])
        others = Ragged(table.type, np.where(table.remote, second, first + 1), second).compact()
        owner = np.repeat(np.arange(len(table)), others.lengths)

        def rivals(side: Array) -> Array:
            return np.minimum(
                np.bincount(owner[others.values == table.type[side][owner]], minlength=len(table)), 2
            )

        ends = [(table.word[table.start[side]], table.word[table.stop[side] - 1]) for side in (first, second)]
        shared = [one == other for one in ends[0] for other in ends[1]]
        return {
            "gap": gap,
            "gapclasses": gap.of(self.classes[self.shown]),
            "gappairs": gap.bigrams(),
            "phrase": np.where(gap.lengths <= 6, gap.folded(), 1),
            "distance": _step(gap.lengths),
            "apart": _step(table.sentence[second] - table.sentence[first]),
            "others": _step(others.lengths),
            "rivals": mix(rivals(first), rivals(second)),
            "shared": np.packbits(shared, axis=0)[0].astype(np.int64),
        }

    def _path(self) -> Traits:
        """The dependency path as edges. Its core leaves out those of coordination and apposition."""
        table, path = self.table, self.table.path.compact()
        tokens = path.values
        summit = np.repeat(table.summit, path.lengths)
        rising = table.head[tokens] == np.roll(tokens, -1)
        rising[path.stops - 1] = False
        arrows = mix(table.dep[tokens], rising)
        # A subject's verb is left out, since "X left and died in Y" says nothing of leaving Y.
        governor = np.where(self.is_subject[tokens] & (table.head[tokens] == summit), -1, table.head[tokens])
        words, classes, modifiers = (
            np.append(c, 0)[governor] for c in (self.plain, self.classes, self.modifier)
        )
        is_edge = tokens != summit
        in_core = is_edge & ~self.is_listed[tokens]
        edges = path.of(mix(arrows, words))
        core, core_arrows = edges.where(in_core), path.of(arrows).where(in_core)
        return {
            "path": edges.where(is_edge).folded(),
            "arrows": path.of(arrows).where(is_edge).folded(),
            "core": core.folded(),
            "corearrows": core_arrows.folded(),
            "length": _step(core.lengths),
            "summit": self.plain[table.summit],
            "classcore": path.of(mix(arrows, classes)).where(in_core).folded(),
            "classedges": path.of(mix(arrows, classes)).where(in_core).bigrams(),
            "edges": edges.where(is_edge),
            "edgepairs": core.bigrams(),
            "arrowtriples": core_arrows.bigrams().bigrams(),
            "steps": path.of(classes).where(in_core & np.append(self.unnamed, False)[governor]),
            "modifiers": path.of(modifiers).where(in_core & (modifiers != 0)),
        }
