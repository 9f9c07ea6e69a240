"""Reading files in child processes, a few files ahead of their use."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kbpop.extraction.contracts import blaming
from kbpop.extraction.documents import read_file
from kbpop.extraction.documents.reading import reader_name
from kbpop.plugin import Document, KbpopError
from kbpop.registry import Registry, Settings
from kbpop.runtime.child import Child, Inline
from kbpop.store.records import document_digest

Item = tuple[Document, str] | KbpopError
"""A document with its digest, or why one could not be read."""


@dataclass(frozen=True)
class _Service:
    settings: Settings
    registry: Registry | None

    def __call__(self) -> Callable[[Path], Iterator[Item]]:
        registry = self.registry or Registry()

        def read(path: Path) -> Iterator[Item]:
            with blaming(reader_name(path.name, registry)):
                for item in read_file(path, registry, self.settings):
                    if isinstance(item, KbpopError):
                        yield item
                    elif not item.redirect:
                        yield item, document_digest(item)

        return read


class Readers:
    """With a size of 0, this process reads."""

    def __init__(self, settings: Settings, size: int, registry: Registry | None) -> None:
        service = _Service(settings, registry)
        self._children: list[Inline[Path, Item]] = [Child(service) for _ in range(size)] or [Inline(service)]

    def read(self, paths: Iterable[Path]) -> Iterator[Iterator[Item]]:
        """Each file's items. Take them all before asking for the next file."""
        begun: deque[Iterator[Item]] = deque()
        for n, path in enumerate(paths):
            begun.append(_never_raising(path, self._children[n % len(self._children)].run(path)))
            if len(begun) == len(self._children):
                yield begun.popleft()
        yield from begun

    def close(self) -> None:
        for child in self._children:
            child.stop()


def _never_raising(path: Path, items: Iterator[Item]) -> Iterator[Item]:
    try:
        yield from items
    except KbpopError as error:
        yield KbpopError(f"{path}: {error}")
