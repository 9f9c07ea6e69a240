"""The name index with YAGO's names, and with invented ones added up to ten million.

Run as `python -m benchmarks.name_index DATA [--store DIR]`. Private memory is read from Linux's /proc.
"""

import gzip
import json
import re
import shutil
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from kbpop.kb.index import NameIndex
from kbpop.plugin import Knowledge

from .harness import run_with_yago

NAMES = 10_000_000
DOCUMENTS = 2000


def labelled(data: Path) -> list[dict[str, Any]]:
    with gzip.open(data / "labelled" / "wiki-train.jsonl.gz") as file:
        return [json.loads(line) for line in islice(file, DOCUMENTS)]


def private_megabytes() -> float:
    return int(re.findall(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(folder: Path, texts: list[str]) -> str:
    memory, start = private_megabytes(), time.process_time()
    index = NameIndex(folder)
    opened = time.process_time()
    for text in texts:
        index.find(text)
    each = (time.process_time() - opened) / sum(len(text.split()) for text in texts)
    return f"{(opened - start) * 1e3:.1f} ms | {each * 1e6:.1f} µs | {private_megabytes() - memory:.0f} MB"


def grow(index: NameIndex, folder: Path) -> None:
    """Each invented name is a word that starts a real one, then a word that no text has."""
    from kbpop.kb.array_writers import NameTableWriter

    shutil.copytree(index.folder, folder)
    keys = [key for key, _ in index.names()]
    firsts = sorted({key.partition(" ")[0] for key in keys})
    keys += [f"{firsts[n % len(firsts)]} x{n}" for n in range(NAMES - len(keys))]
    table = NameTableWriter(folder)
    table.add_names(keys, [n % len(index) for n in range(NAMES)])
    table.finish()


def type_agreement(index: NameIndex, documents: list[dict[str, Any]]) -> str:
    """Over labelled names of several words that one entity has."""
    types = {d["text"][slice(*e["mentions"][0])]: e["type"] for d in documents for e in d["entities"]}
    verdicts = Counter(
        "untyped" if not found[0].type else "agree" if found[0].type == kind else "differ"
        for name, kind in types.items()
        if " " in name and kind not in ("TIME", "NUM") and len(found := index.named(name)) == 1
    )
    shares = (f"{count / verdicts.total():.0%} {verdict}" for verdict, count in verdicts.most_common())
    return f"Types of {verdicts.total():,} names: {', '.join(shares)}."


def report(data: Path, index: Knowledge, scratch: Path) -> None:
    documents, large = labelled(data), scratch / "large"
    assert isinstance(index, NameIndex)
    grow(index, large)
    print("| Names | Opening | `find`, a word | Private memory |\n|---|---|---|---|")
    for count, folder in ((sum(1 for _ in index.names()), index.folder), (NAMES, large)):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            figures = fresh.submit(measure, folder, [d["text"] for d in documents]).result()
        print(f"| {count:,} | {figures} |")
    print(type_agreement(index, documents))


if __name__ == "__main__":
    run_with_yago(report, __doc__)
