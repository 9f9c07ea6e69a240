"""The KB that supervises: a store's, an endpoint's, or none."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Example, Knowledge
from kbpop.progress import SILENT, Progress
from kbpop.store import Store

from .distant import Select
from .reviewed import reviewed_examples


class Source(NamedTuple):
    knowledge: Knowledge
    select: Select
    """Sees the loaded KB only, never extracted facts."""
    reviewed: Callable[[], list[Example]] = list


@contextmanager
def open_source(
    store: Path | None, endpoint: str | None = None, *, needed: bool = False, progress: Progress = SILENT
) -> Iterator[Source]:
    """The endpoint's KB, else the store's. A missing store is an error if a KB is `needed`."""
    if endpoint:
        from kbpop.kb.remote import remote_kb

        with remote_kb(endpoint, progress=progress) as remote:
            yield Source(remote.knowledge, remote.select)
    elif store and (needed or store.exists()):
        with Store(store).read() as snapshot:

            def select(query: str) -> list[tuple[object, ...]]:
                return [tuple(row) for row in snapshot.rdf.query(query)]  # type: ignore[union-attr]

            yield Source(snapshot.knowledge, select, partial(reviewed_examples, snapshot))
    else:
        yield Source(empty_knowledge(), lambda query: ())
