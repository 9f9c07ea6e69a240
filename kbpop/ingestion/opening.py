"""Opening a store to read or to write. Either way it is first migrated, and brought up to date."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from kbpop.plugin import KbpopError
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry
from kbpop.store import Busy, Snapshot, Store
from kbpop.store.folder import Marker
from kbpop.store.snapshot import ViewMissing

if TYPE_CHECKING:
    from .writer import Writer

_PATIENCE = 2.0
"""Seconds to wait for the writer's lock: long enough for a verdict to be applied."""


@contextmanager
def reading(store: Store, progress: Progress = SILENT) -> Iterator[Snapshot]:
    """The last committed state. It never waits for a writer, nor holds one up."""
    catch_up(store, progress)
    with store.read() as snapshot:
        yield snapshot


@contextmanager
def writing(
    store: Store,
    create: bool = False,
    progress: Progress = SILENT,
    wait: float = _PATIENCE,
    registry: Registry | None = None,
) -> Iterator["Writer"]:
    """Commits at the end of the block. After an exception, the store is as at the last commit.

    Raises `Busy` if there is another writer.
    """
    from .writer import Writer  # which commands that only read can do without

    if create:
        store.folder.create()
    _migrate(store, progress)
    with store.transaction(wait) as transaction, closing(Writer(transaction, progress, registry)) as writer:
        writer.finish_erasing()
        yield writer
        writer.commit()
    catch_up(store, progress)  # with verdicts that were given between the commit and the end of the lock


def catch_up(store: Store, progress: Progress = SILENT) -> None:
    """Do what a killed writer has left undone, and apply new verdicts, unless another writer is there to."""
    _migrate(store, progress)
    with suppress(ViewMissing), store.read() as snapshot:
        if not snapshot.pending and snapshot.state.erasing is None:
            return
    try:
        with suppress(Busy), writing(store, progress=progress, wait=0):
            pass
    except (KbpopError, OSError) as error:
        raise KbpopError(
            f"the store {store.folder.name} has recorded changes that it cannot apply: {error}"
        ) from error


def _migrate(store: Store, progress: Progress) -> None:
    if store.folder.marker() != Marker():
        from .migration import migrate

        migrate(store, progress)
