"""Messages and progress, on standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from kbpop.progress import Progress

if TYPE_CHECKING:
    import rich.progress

    from kbpop import KnowledgeBase

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str = "") -> None:
    print(printable(message), file=sys.stderr)


class _Bar(Progress):
    def __init__(self, bar: "rich.progress.Progress") -> None:
        self._bar = bar
        self._task = bar.add_task("", visible=False)

    def stage(self, description: str, total: int | None = None) -> None:
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(printable(description), total=total)

    def advance(self, steps: int = 1) -> None:
        self._bar.advance(self._task, steps)

    def note(self, message: str) -> None:
        self._bar.console.print(
            printable(message), markup=False, highlight=False, emoji=False, soft_wrap=True
        )


class _Notes(Progress):
    def note(self, message: str) -> None:
        say(message)


def opened(store: Path, reviewer: str = "") -> "KnowledgeBase":
    """For a command that shows no progress. A note, such as that the store is being migrated, still shows."""
    from kbpop import KnowledgeBase

    return KnowledgeBase(store, reviewer=reviewer, progress=_Notes())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, only the notes."""
    if not sys.stderr.isatty():
        yield _Notes()
        return
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
    ) as bar:
        yield _Bar(bar)
