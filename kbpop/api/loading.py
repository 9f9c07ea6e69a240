"""`kbpop load`: bringing a knowledge base into the store, whole or not at all."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kbpop.ingestion.opening import writing
from kbpop.kb.loading import LoadReport, prepare_load
from kbpop.progress import SILENT, Progress
from kbpop.store import Store


def load(
    store: Path | str, paths: Iterable[Path | str] = (), *, progress: Progress = SILENT, **options: Any
) -> LoadReport:
    """Takes the options of `prepare_load`. After any exception the store is as it was."""
    with (
        prepare_load(paths, progress=progress, **options) as job,
        writing(Store(store), create=True, progress=progress) as writer,
    ):
        return writer.change_kb(job.build, job.replace)
