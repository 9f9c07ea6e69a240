"""Training pairs in the format of SVM-light-TK."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from kbpop.plugin import KbpopError

from .arrays import code
from .kernel import Kernel
from .labels import Candidates
from .structures import PHRASES, Trees, marker

_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-", "|": "-BAR-", " ": "_"})


def export(path: Path, chunks: Iterable[Candidates], kernel: Kernel) -> None:
    """A line for each pair in one sentence, with the target 1 if any relation holds, else -1.

    The format has no room for more, so the same line of PATH.labels names the relations.
    """
    try:
        with (
            path.open("w", encoding="utf-8") as pairs,
            Path(f"{path}.labels").open("w", encoding="utf-8") as labels,
        ):
            numbers: dict[int, int] = {}
            for chunk in chunks:
                for structures, relations in _lines(chunk, kernel, numbers):
                    print(1 if relations else -1, structures, file=pairs)
                    print(*relations, file=labels)
    except OSError as error:
        raise KbpopError(f"cannot export the training pairs to {path}: {error.strerror}.") from error


def _lines(chunk: Candidates, kernel: Kernel, numbers: dict[int, int]) -> Iterator[tuple[str, list[str]]]:
    symbols = {"S", *PHRASES, *(marker(n, type) for n in (1, 2) for type in {"", *chunk.table.types})}
    for tokens in (example.analysis.tokens for example in chunk.examples):
        symbols.update(tokens.words, tokens.tags, tokens.deps)
    spelling = {code(symbol): symbol.translate(_ESCAPES) or "_" for symbol in sorted(symbols)}
    relations = defaultdict(list)
    for pair, (relation, backwards), _ in chunk.stating:
        relations[pair].append(f"<{relation}>{'(T2,T1)' if backwards else '(T1,T2)'}")
    trees, sequences, entities = kernel.structures(chunk.table)
    for pair in np.flatnonzero(~chunk.table.remote).tolist():
        forest = [bracketed(trees, pair, spelling)]
        forest += [
            f"(FAKEROOT {' '.join(f'({spelling[s]})' for s in rows.row(pair).tolist())})"
            for rows in sequences
        ]
        vectors = [
            " ".join(
                f"{n}:1" for n in sorted(numbers.setdefault(trait, len(numbers) + 1) for trait in entity)
            )
            for entity in entities[pair].reshape(2, -1).tolist()
        ]
        yield f"|BT| {' |BT| '.join(forest)} |ET| {' |BV| '.join(vectors)} |EV|", relations[pair]


def bracketed(trees: Trees, number: int, spelling: dict[int, str]) -> str:
    children: defaultdict[int, list[str]] = defaultdict(list)
    for node in reversed(range(*trees.bounds[number : number + 2])):
        label = spelling[int(trees.labels[node])]
        written = f"({label} {' '.join(reversed(children[node]))})" if node in children else label
        children[int(trees.parents[node])].append(written)
    return children[-1][0]
