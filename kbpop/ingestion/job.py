"""What a worker does: it turns documents into the records that the store keeps."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from kbpop.extraction.contracts import blaming
from kbpop.extraction.setup import Setup
from kbpop.model import Model
from kbpop.plugin import Document, KbpopError
from kbpop.registry import Registry
from kbpop.store.records import DocumentRecord, record_of
from kbpop.store.snapshot import open_knowledge

from .sections import is_long, joined, sections


class Input(NamedTuple):
    key: str
    digest: str
    document: Document


@dataclass(frozen=True)
class Job:
    setup: Setup
    fingerprint: str
    index: Path | None
    """The KB's name index."""
    registry: Registry | None = None
    broken: str = ""
    """The plugin packages that failed to load, if any did."""

    def folders(self) -> dict[str, Path]:
        return {"model": Model.open(self.setup.model).folder} | ({"index": self.index} if self.index else {})

    def moved(self, folders: Mapping[str, Path]) -> Self:
        return replace(self, setup=replace(self.setup, model=folders["model"]), index=folders.get("index"))

    def __call__(self) -> Callable[[list[Input]], Iterator[DocumentRecord]]:
        from kbpop.extraction.parser import shared_parser
        from kbpop.extraction.pipeline import Pipeline

        registry = self.registry or Registry()
        if self.setup.fingerprint(registry) != self.fingerprint:
            raise KbpopError(
                "a worker's plugins, model or parser differ from those that the run began with. "
                "Install the same versions on every machine, and run the command again."
            )
        pipeline = Pipeline(self.setup, open_knowledge(self.index), registry)
        with blaming("parser"):
            shared_parser()

        def find(documents: list[Document], keys: list[str]) -> list[DocumentRecord]:
            analyses = pipeline.analyse(documents)
            with blaming(pipeline.linker.name):  # whose IRIs are checked here
                return list(map(record_of, analyses, keys))

        def extract(batch: list[Input]) -> Iterator[DocumentRecord]:
            short = [one for one in batch if not is_long(one.document)]
            found = iter(find([one.document for one in short], [one.key for one in short]) if short else ())
            for key, digest, document in batch:
                parts = ((at, find([section], [key])[0]) for at, section in sections(document))
                record = joined(key, document, parts) if is_long(document) else next(found)
                yield record._replace(digest=digest, document=replace(document, links=()))

        return extract
