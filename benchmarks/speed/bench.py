"""What the speed measurements share: a scratch folder with inputs, and the timing of whole processes."""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil
import pyoxigraph

from kbpop.store import Store

KBPOP = (sys.executable, "-m", "kbpop")
FAST = ("--preset", "fast")
_SAMPLE_SECONDS = 0.25


class Row(NamedTuple):
    work: str
    beside: str
    target: str
    measured: str
    peak_mb: float | None = None


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest single process."""


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def timed(*command: object, repeat: int = 1) -> Run:
    """The quickest of some runs of a command, by the wall clock."""
    return min(_timed([str(part) for part in command]) for _ in range(repeat))


def _timed(command: list[str]) -> Run:
    peak = 0
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        running = subprocess.Popen(command, stdout=output, stderr=log)
        process = psutil.Process(running.pid)
        with ThreadPoolExecutor(1) as waiter:
            ended = waiter.submit(lambda: (running.wait(), time.perf_counter()))
            while not wait([ended], _SAMPLE_SECONDS).done:
                with suppress(psutil.Error):
                    peak = max(peak, *(p.memory_info().rss for p in (process, *process.children(True))))
        status, finished = ended.result()
        if status:
            log.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed: {log.read().decode()[-2000:]}")
    return Run(finished - started, peak / 2**20)


@dataclass
class Bench:
    data: Path
    scratch: Path
    words: int
    """In the large corpus."""

    def __post_init__(self) -> None:
        self._names = count()

    def fresh(self) -> Path:
        return self.scratch / f"{next(self._names)}"

    @cached_property
    def yago(self) -> Path:
        """A store with YAGO loaded. It is copied, never changed."""
        timed(*KBPOP, "load", self.data / "yago3", "--store", self.scratch / "yago")
        return self.scratch / "yago"

    @cached_property
    def triples(self) -> Path:
        """YAGO as N-Triples."""
        with Store(self.yago).read() as snapshot:
            snapshot.rdf.dump(self.scratch / "yago.nt", from_graph=pyoxigraph.DefaultGraph())
        return self.scratch / "yago.nt"

    def store(self) -> Path:
        return Path(shutil.copytree(self.yago, self.fresh()))

    def introductions(self) -> Iterator[str]:
        """Wikipedia's introductions, from all over the alphabet."""
        with gzip.open(self.data / "wikipedia" / "leads.jsonl.gz", "rt", encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
        return (text for first in range(97) for text in texts[first::97])

    def texts(self, words: int, skip: int = 0) -> list[str]:
        """Introductions with so many words in all, after those that hold the first `skip` words."""
        texts, seen = [], 0
        for text in self.introductions():
            if seen >= skip + words:
                break
            if seen >= skip:
                texts.append(text)
            seen += len(text.split())
        return texts

    def corpus(self, words: int, skip: int = 0) -> Path:
        """A folder with a file for each of those texts."""
        folder = self.scratch / f"corpus-{words}-{skip}"
        if not folder.exists():
            folder.mkdir()
            for number, text in enumerate(self.texts(words, skip)):
                (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        return folder
