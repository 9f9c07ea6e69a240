"""What the paper's kernels compare: a tree, six sequences and two entities for each pair."""

from typing import NamedTuple

import numpy as np

from .arrays import Array, Ragged, code, codes, compiled, mix, offsets
from .table import MAX_GAP, MAX_MENTION, MAX_PATH, SUBJECTS, Table

PHRASES = {
    "NP": "NN NNS NNP NNPS PRP CD WP EX $ FW",
    "VP": "VB VBD VBG VBN VBP VBZ MD",
    "PP": "IN TO",
    "ADJP": "JJ JJR JJS",
    "ADVP": "RB RBR RBS",
    "NML": "",
    "X": "",
}
"""The phrase that a word heads, by its tag."""
_NP, _CLAUSE = code("NP"), code("S")
_MAX_TOKENS = MAX_GAP + 2 * MAX_MENTION + MAX_PATH


class Trees(NamedTuple):
    """The nodes of all trees. A node follows its parent and its elder siblings."""

    labels: Array
    parents: Array
    """-1 for a root."""
    bounds: Array


class Structures(NamedTuple):
    """A remote pair has an empty tree and empty sequences."""

    trees: Trees
    sequences: tuple[Ragged, ...]
    """The leaves as words, tags and grammatical relations, then the dependency path as the same three."""
    entities: Array
    """The type, kind and head word of the first mention, then of the second."""


def marker(position: int, type: str) -> str:
    return f"T{position}-{type}" if type else f"T{position}"


def structures(table: Table, typed: bool, sequences: bool) -> Structures:
    sides = (table.first, table.second)
    markers = np.array(
        [
            codes(marker(position, type * typed) for type in table.types)[table.entity[side]]
            for position, side in enumerate(sides, 1)
        ]
    )
    traits = [trait[side] for side in sides for trait in (table.type, table.kind, table.word[table.top])]
    entities = mix(np.stack(traits, axis=1), np.arange(6) + 6 * table.remote[:, None])
    return Structures(_trees(table, markers), _sequences(table, markers) if sequences else (), entities)


def _sequences(table: Table, markers: Array) -> tuple[Ragged, ...]:
    start, near = table.start[table.first], ~table.remote
    leaves = Ragged(np.arange(len(table.word)), start, np.where(near, table.stop[table.second], start))
    path = table.path._replace(stops=np.where(near, table.path.stops, table.path.starts))
    sequences = []
    for rows, second_at in ((leaves, table.start[table.second] - start), (path, path.lengths - 1)):
        bounds = offsets(rows.lengths + 2 * near)
        marks = bounds[:-1][near], (bounds[:-1] + 1 + second_at)[near]
        unmarked = np.ones(bounds[-1], np.bool_)
        unmarked[marks[0]] = unmarked[marks[1]] = False
        tokens = np.zeros(bounds[-1], np.int64)
        tokens[unmarked] = rows.compact().values
        for column in (table.word, table.tag, table.dep):
            symbols = column[tokens]
            symbols[marks[0]], symbols[marks[1]] = markers[:, near]
            sequences.append(Ragged.cut(symbols, bounds))
    return tuple(sequences)


def _trees(table: Table, markers: Array) -> Trees:
    phrase = np.full(len(table.tag), code("X"))
    for label, tags in PHRASES.items():
        phrase[np.isin(table.tag, codes(tags.split()))] = code(label)
    phrase[table.dep == code("compound")] = code("NML")
    phrase[table.top] = _NP
    is_clause = np.zeros(len(phrase), np.bool_)
    is_clause[table.head[np.isin(table.dep, SUBJECTS)]] = True
    is_clause &= phrase == code("VP")
    spans = np.array(
        [[c[side] for c in (table.start, table.stop, table.top)] for side in (table.first, table.second)]
    )
    columns = table.word, table.tag, phrase, is_clause, table.head
    paths = table.path.values, table.path.starts, table.path.stops, table.summit
    return Trees(*_grow(*columns, spans, markers, *paths, table.remote))


@compiled
def _grow(
    words: Array,
    tags: Array,
    phrases: Array,
    is_clause: Array,
    heads: Array,
    spans: Array,
    markers: Array,
    path: Array,
    path_starts: Array,
    path_stops: Array,
    summits: Array,
    remote: Array,
) -> tuple[Array, Array, Array]:
    """Path-enclosed trees. Each word with dependents heads a phrase, and a verb with a subject a clause."""
    room = 0
    for pair in range(len(summits)):
        if not remote[pair]:
            room += 4 * (spans[1, 1, pair] - spans[0, 0, pair] + path_stops[pair] - path_starts[pair])
    labels, parents = np.empty(room, np.int64), np.empty(room, np.int64)
    bounds = np.zeros(len(summits) + 1, np.int64)
    members = np.empty(_MAX_TOKENS, np.int64)
    waiting = np.empty((_MAX_TOKENS, 2), np.int64)
    governs = np.full(len(words), -1)
    size = 0
    for pair in range(len(summits)):
        bounds[pair + 1] = size
        if remote[pair]:
            continue
        start, stop = spans[0, 0, pair], spans[1, 1, pair]
        # The members: each mention's top, the tokens between, and the path's tokens outside.
        members[0], count = spans[0, 2, pair], 1
        for token in range(spans[0, 1, pair], spans[1, 0, pair]):
            members[count], count = token, count + 1
        members[count], count = spans[1, 2, pair], count + 1
        for step in range(path_starts[pair], path_stops[pair]):
            if not start <= path[step] < stop:
                at, count = count, count + 1
                while at and members[at - 1] > path[step]:
                    members[at], at = members[at - 1], at - 1
                members[at] = path[step]
        for at in range(count):
            governs[heads[members[at]]] = pair

        summit = summits[pair]
        labels[size], parents[size] = _CLAUSE if is_clause[summit] else phrases[summit], -1
        waiting[0, 0], waiting[0, 1], size, pending = summit, size, size + 1, 1
        while pending:
            pending -= 1
            head, node = waiting[pending, 0], waiting[pending, 1]
            for at in range(count):
                token = members[at]
                if token != head and heads[token] != head:
                    continue
                parent, first, last = node, token, token + 1
                if token != head:
                    if governs[token] == pair or phrases[token] == _NP:
                        labels[size], parents[size] = _CLAUSE if is_clause[token] else phrases[token], node
                        waiting[pending, 0], waiting[pending, 1] = token, size
                        size, pending = size + 1, pending + 1
                        continue
                elif is_clause[head]:
                    labels[size], parents[size] = phrases[head], node
                    parent, node, size = size, size, size + 1
                for side in range(2):
                    if token == spans[side, 2, pair]:
                        labels[size], parents[size] = markers[side, pair], node
                        parent, size = size, size + 1
                        first, last = spans[side, 0, pair], spans[side, 1, pair]
                for leaf in range(max(first, start), min(last, stop)):
                    labels[size], parents[size] = tags[leaf], parent
                    labels[size + 1], parents[size + 1] = words[leaf], size
                    size += 2
        bounds[pair + 1] = size
    return labels[:size], parents[:size], bounds


@compiled
def productions(labels: Array, parents: Array) -> tuple[Array, Array]:
    """A code for each node's label with its children's, 0 for a leaf, and its place among its siblings."""
    rules, places = np.zeros(len(labels), np.int64), np.zeros(len(labels), np.int64)
    children = np.zeros(len(labels), np.int64)
    for node in range(len(labels)):
        parent = parents[node]
        if parent >= 0:
            rules[parent] = mix(rules[parent] if children[parent] else labels[parent], labels[node])
            places[node] = children[parent]
            children[parent] += 1
    return rules, places
