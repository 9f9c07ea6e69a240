"""The commands, as whole processes."""

import gzip
import json
import os
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import joblib

from kbpop.extraction.parser_model import locate_model

from .bench import FAST, KBPOP, Bench, Row, Run, timed

PEERS = (sys.executable, "-m", "benchmarks.speed.peers")
_PAGE_WORDS = 450
_FILES = 10_000
_ENTITY = re.compile(rb"(/resource/[A-Z][^>]*)>")


def _spacy(folder: Path, processes: int, repeat: int = 1) -> Run:
    return timed(*PEERS, "stock_spacy", locate_model(), folder, processes, repeat=repeat)


def _ingest(bench: Bench, folder: Path, *options: object, store: Path | None = None) -> Run:
    return timed(*KBPOP, "ingest", folder, "--store", store or bench.store(), *options)


def ingest(bench: Bench) -> Iterator[Row]:
    """The large corpus, on every core."""
    cores, corpus = joblib.cpu_count(), bench.corpus(bench.words)
    _ingest(bench, bench.corpus(_PAGE_WORDS))  # fetches and compiles what a first run does
    peer = _spacy(corpus, cores)
    beside = f"stock spaCy, {cores} processes ({bench.words / peer.seconds:,.0f} words/s)"
    filled = bench.store()
    fast, default = _ingest(bench, corpus, *FAST, store=filled), _ingest(bench, corpus)
    for name, run, target in (("`--preset fast`", fast, "2×"), ("default model", default, "1×")):
        speed = f"{peer.seconds / run.seconds:.2f}× ({bench.words / run.seconds:,.0f} words/s)"
        yield Row(f"`ingest`, {name}, {bench.words:,} words", beside, target, speed, run.peak_mb)

    alone = timed(
        "taskset",
        "-c",
        min(os.sched_getaffinity(0)),
        *KBPOP,
        "ingest",
        corpus,
        "--store",
        bench.store(),
        *FAST,
    )
    yield Row(
        f"the fast `ingest` on {cores} cores",
        "on one core",
        "1.7× on two",
        f"{alone.seconds / fast.seconds:.2f}×",
    )
    tenth = bench.corpus(bench.words // 10, skip=bench.words)
    usual, later = _ingest(bench, tenth, *FAST), _ingest(bench, tenth, *FAST, store=filled)
    for name, beside, ratio, run in (
        ("on ten times the corpus", "a tenth of it", fast.seconds / 10 / usual.seconds, fast),
        ("in a store that holds ten times as much", "a new store", later.seconds / usual.seconds, later),
    ):
        yield Row(f"its time for a word {name}", beside, "at most 1.3×", f"{ratio:.2f}×", run.peak_mb)


def prose(bench: Bench) -> Iterator[Row]:
    """An even sample of each kind of ordinary prose, into an empty store, with the first query after it."""
    files = sorted((bench.data / "prose").glob("*.jsonl.gz"))
    texts = [
        json.loads(line)["text"] for file in files for line in gzip.decompress(file.read_bytes()).splitlines()
    ]
    texts = texts[:: max(1, sum(len(text.split()) for text in texts) // bench.words)]
    (folder := bench.fresh()).mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    words, cores = sum(len(text.split()) for text in texts), joblib.cpu_count()
    peer = _spacy(folder, cores)
    beside = f"stock spaCy, {cores} processes ({words / peer.seconds:,.0f} words/s)"
    for name, options, target in (("`--preset fast`", FAST, "4×"), ("default model", (), "0.7×")):
        run = _ingest(bench, folder, *options, store=(store := bench.fresh()))
        seconds = run.seconds + timed(*KBPOP, "query", "ASK { ?s ?p ?o }", "--store", store).seconds
        speed = f"{peer.seconds / seconds:.2f}× ({words / seconds:,.0f} words/s)"
        yield Row(f"`ingest`, {name}, {words:,} words of prose", beside, target, speed, run.peak_mb)


def large_kb(bench: Bench) -> Iterator[Row]:
    """YAGO, and nine copies of its facts and types with each entity renamed."""
    files = []
    for copy in range(9):
        files.append(file := bench.scratch / f"copy-{copy}.nt")
        file.write_bytes(_ENTITY.sub(rb"\1_%c>" % (65 + copy), bench.triples.read_bytes()))
    timed(*KBPOP, "load", bench.triples, *files, "--store", store := bench.fresh())
    corpus = bench.corpus(bench.words // 10)
    usual, large = _ingest(bench, corpus, *FAST), _ingest(bench, corpus, *FAST, store=store)
    ratio = f"{large.seconds / usual.seconds:.2f}×"
    yield Row("the fast `ingest` with ten times the KB", "with YAGO", "at most 1.3×", ratio, large.peak_mb)


def page(bench: Bench) -> Iterator[Row]:
    folder = bench.corpus(_PAGE_WORDS)
    peer = _spacy(folder, 1, repeat=3)
    for name, options in (("default model", ()), ("fast model", FAST)):
        run = min(_ingest(bench, folder, *options) for _ in range(3))
        ratio = f"{run.seconds / peer.seconds:.2f}× ({run.seconds:.1f} s)"
        yield Row(
            f"`ingest` of one page, {name}",
            "loading spaCy and parsing it",
            "at most 1.5×",
            ratio,
            run.peak_mb,
        )


def unchanged(bench: Bench) -> Iterator[Row]:
    """Files of one sentence each, which make the first run as short as it can be."""
    folder = bench.fresh()
    folder.mkdir()
    for number, text in enumerate(islice(bench.introductions(), _FILES)):
        (folder / f"{number}.txt").write_text(text.partition(". ")[0] + ".", encoding="utf-8")
    command = (*KBPOP, "ingest", folder, "--store", bench.store())
    first, again = timed(*command), timed(*command, repeat=2)
    share = f"{again.seconds / first.seconds:.1%} ({again.seconds:.1f} s)"
    yield Row(f"`ingest` again, {_FILES:,} unchanged files", "the first run", "2%", share, again.peak_mb)


def load(bench: Bench) -> Iterator[Row]:
    peer = timed(*PEERS, "bulk_load", bench.triples, bench.fresh())
    for name, source in (("N-Triples", bench.triples), ("YAGO's TSV", bench.data / "yago3")):
        run = timed(*KBPOP, "load", source, "--store", bench.fresh())
        ratio = f"{run.seconds / peer.seconds:.2f}× ({run.seconds:.0f} s)"
        yield Row(
            f"`load` of {name}, with the name index", "bare `bulk_load`", "at most 1.3×", ratio, run.peak_mb
        )


def startup(bench: Bench) -> Iterator[Row]:
    store = ("--store", bench.store())
    timed(*KBPOP, "ingest", bench.corpus(_PAGE_WORDS), *store, *FAST)
    peer = timed(sys.executable, "-c", "import pyoxigraph", repeat=5)
    simple = "SELECT ?place { yago:Marie_Curie yago:wasBornIn ?place }"
    for command in (("--help",), ("status", *store), ("query", simple, *store)):
        more = timed(*KBPOP, *command, repeat=5).seconds - peer.seconds
        yield Row(f"`{command[0]}`", "`import pyoxigraph`", "at most 0.3 s more", f"{more:.2f} s more")
