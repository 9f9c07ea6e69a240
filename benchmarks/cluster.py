"""The CPU time that each part of `ingest` spends on a word of Wikipedia, which says how far a cluster scales.

Run as `python -m benchmarks.cluster DATA [--ner NAME] [--relations NAME]`.
"""

import os
import shutil
import time
from pathlib import Path

from kbpop.api.status import overview
from kbpop.extraction.documents import read_file
from kbpop.extraction.setup import Setup
from kbpop.ingestion.ingest import ingest
from kbpop.plugin import Document
from kbpop.registry import Registry
from kbpop.store import Store

from .harness import command_line, with_yago

WIKIPEDIA_WORDS = 5e9


def spent() -> tuple[float, float]:
    """By this process, and by its children that have ended."""
    times = os.times()
    return times.user + times.system, times.children_user + times.children_system


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--ner")
    parser.add_argument("--relations", action="append", default=[])
    arguments = parser.parse_args()
    dump = arguments.data / "formats" / "mediawiki" / "enwiki-pages-articles.xml.bz2"

    started = time.process_time()
    words = sum(len(item.text.split()) for item in read_file(dump, Registry()) if isinstance(item, Document))
    reader = time.process_time() - started
    with with_yago(arguments) as (yago, scratch):
        store = Store(shutil.copytree(yago, scratch / "store"))
        before, empty = spent(), size(store.path)
        report = ingest(store, [dump], Setup(None, arguments.ner, tuple(arguments.relations)))
        writer, children = (after - earlier for earlier, after in zip(before, spent(), strict=True))
        with store.read() as snapshot:
            claims = sum(overview(snapshot).claims.values())
        disk = size(store.path) - empty

    print(
        f"{report.documents:,} articles, {words:,} words, {claims:,} claims, {disk / words:.0f} bytes a word"
    )
    print("| Part | µs a word | Core-hours for Wikipedia |\n|---|---|---|")
    for part, seconds in (("Reader", reader), ("Writer", writer), ("Workers", children - reader)):
        print(f"| {part} | {seconds / words * 1e6:.1f} | {seconds / words * WIKIPEDIA_WORDS / 3600:,.0f} |")
    print(f"The writer keeps up with {(children - reader) / writer:.1f} workers.")


if __name__ == "__main__":
    main()
