"""What the benchmarks share: a command line, a store with YAGO loaded, and Markdown tables."""

import argparse
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kbpop.plugin import Knowledge
from kbpop.store import Store


def command_line(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", type=Path, help="a store with DATA/yago3 loaded, to save loading it")
    return parser


@contextmanager
def with_yago(options: argparse.Namespace) -> Iterator[tuple[Path, Path]]:
    """The store that the command line names, else a new one, and a scratch folder."""
    from kbpop.api.loading import load  # a process that only measures memory must not import it

    with tempfile.TemporaryDirectory() as scratch:
        store = options.store or Path(scratch, "yago")
        if not options.store:
            load(store, [options.data / "yago3"])
        yield store, Path(scratch)


def run_with_yago(report: Callable[[Path, Knowledge, Path], None], description: str) -> None:
    """Call `report` with the command line's data folder, YAGO's names and a scratch folder."""
    options = command_line(description).parse_args()
    with with_yago(options) as (store, scratch), Store(store).read() as snapshot:
        report(options.data, snapshot.knowledge, scratch)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}")
    print_head(*header)
    for row in rows:
        print_row(*row)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
