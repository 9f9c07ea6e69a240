"""A pool of child processes. A cluster runs the same pool on each of its machines."""

import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol

from kbpop.plugin import KbpopError

from .child import CannotStart, Child, Inline, Result, Service, Task

_BYTES_PER_WORKER = 1 << 30


class Workers(Protocol[Task, Result]):
    @property
    def size(self) -> int: ...

    def submit(self, batch: list[Task]) -> Future[list[Result | KbpopError]]:
        """A result for each task of the batch, or why it failed."""

    def close(self) -> None: ...


class Pool(Generic[Task, Result]):
    """Children start only as the work calls for them. With a size of 0, this process does the work."""

    def __init__(self, service: Service[list[Task], Result], size: int) -> None:
        self.size = max(size, 1)
        self._children: list[Inline[list[Task], Result]] = [Child(service) for _ in range(size)] or [
            Inline(service)
        ]
        self._idle: queue.LifoQueue[Inline[list[Task], Result]] = queue.LifoQueue()
        self._threads = ThreadPoolExecutor(size) if size else None
        for child in self._children:
            self._idle.put(child)

    def warm_up(self) -> None:
        self._children[-1].start()

    def submit(self, batch: list[Task]) -> Future[list[Result | KbpopError]]:
        if self._threads:
            return self._threads.submit(self.run, batch)
        done: Future[list[Result | KbpopError]] = Future()
        done.set_result(self.run(batch))
        return done

    def run(self, batch: list[Task]) -> list[Result | KbpopError]:
        child = self._idle.get()
        try:
            return _outcomes(child, batch)
        finally:
            self._idle.put(child)

    def close(self) -> None:
        for child in self._children:
            child.stop()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)


def usable_cores() -> int:
    """Those that this process may use, as far as there is memory for a worker on each."""
    from joblib import cpu_count
    from psutil import virtual_memory

    return max(1, min(int(cpu_count()), int(virtual_memory().total) // _BYTES_PER_WORKER))


def map_in_children(work: Callable[[Task], Result], tasks: Iterable[Task], size: int) -> Iterator[Result]:
    """`map` of a picklable function, with no more than two tasks for each child under way."""
    with closing(Pool(_Mapping(work), size)) as pool:
        begun: deque[Future[list[Result | KbpopError]]] = deque()
        waiting = iter(tasks)
        while True:
            for task in waiting:
                begun.append(pool.submit([task]))
                if len(begun) >= 2 * size:
                    break
            if not begun:
                return
            [outcome] = begun.popleft().result()
            if isinstance(outcome, KbpopError):
                raise outcome
            yield outcome


@dataclass(frozen=True)
class _Mapping(Generic[Task, Result]):
    work: Callable[[Task], Result]

    def __call__(self) -> Callable[[list[Task]], Iterable[Result]]:
        return partial(map, self.work)


def _outcomes(child: Inline[list[Task], Result], batch: list[Task]) -> list[Result | KbpopError]:
    """When a batch fails, its tasks are tried one by one, so that only the culprit fails."""
    try:
        return list(child.run(batch))
    except CannotStart:
        raise
    except KbpopError as error:
        return (
            [error]
            if len(batch) == 1
            else [outcome for task in batch for outcome in _outcomes(child, [task])]
        )
