"""Spreading training's independent work over the cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import joblib

from kbpop.runtime.pool import map_in_children

T = TypeVar("T")
R = TypeVar("R")


def batches(items: Iterable[T], size: Callable[[T], int], limit: int) -> list[list[T]]:
    """The items in order, in runs that end once their sizes add up to `limit`."""
    runs: list[list[T]] = []
    total = limit
    for item in items:
        if total >= limit:
            runs.append([])
            total = 0
        runs[-1].append(item)
        total += size(item)
    return runs


def spread(work: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
    """`map`, in other processes if there is enough to do. `joblib.parallel_config` sets how many."""
    workers = min(joblib.effective_n_jobs(None), len(tasks) // 2)
    return map(work, tasks) if workers < 2 else map_in_children(work, tasks, workers)
