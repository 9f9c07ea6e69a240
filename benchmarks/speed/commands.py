"""The commands, as whole processes."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import joblib
import pyoxigraph

from kbpop.extraction.parser_model import locate_model
from kbpop.store import Store

from .bench import FAST, KBPOP, Bench, Row, Run, timed

PEERS = (sys.executable, "-m", "benchmarks.speed.peers")
_PAGE_WORDS = 450
_FILES = 10_000


def _spacy(folder: Path, processes: int, repeat: int = 1) -> Run:
    return timed(*PEERS, "stock_spacy", locate_model(), folder, processes, repeat=repeat)


def _ingest(bench: Bench, folder: Path, *options: object) -> Run:
    return timed(*KBPOP, "ingest", folder, "--store", bench.store(), *options)


def ingest(bench: Bench) -> Iterator[Row]:
    """The large corpus, on every core."""
    cores, corpus = joblib.cpu_count(), bench.corpus(bench.words)
    _ingest(bench, bench.corpus(_PAGE_WORDS))  # fetches and compiles what a first run does
    peer = _spacy(corpus, cores)
    beside = f"stock spaCy, {cores} processes ({bench.words / peer.seconds:,.0f} words/s)"
    fast, default = _ingest(bench, corpus, *FAST), _ingest(bench, corpus)
    for name, run, target in (("`--ner smm --relations csk`", fast, "2×"), ("default model", default, "1×")):
        speed = f"{peer.seconds / run.seconds:.2f}× ({bench.words / run.seconds:,.0f} words/s)"
        yield Row(f"`ingest`, {name}, {bench.words:,} words", beside, target, speed, run.peak_mb)

    alone = _ingest(bench, corpus, *FAST, "--workers", 1)
    yield Row(
        f"the fast `ingest` on {cores} cores",
        "`--workers 1`",
        "1.7× on two",
        f"{alone.seconds / fast.seconds:.2f}×",
    )
    tenth = _ingest(bench, bench.corpus(bench.words // 10), *FAST)
    growth = f"{fast.seconds / (10 * tenth.seconds):.2f}×"
    yield Row("its time for a word", "a tenth of the corpus", "at most 1.3×", growth, tenth.peak_mb)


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
    triples = bench.scratch / "yago.nt"
    with Store(bench.yago).read() as snapshot:
        snapshot.rdf.dump(triples, from_graph=pyoxigraph.DefaultGraph())
    peer = timed(*PEERS, "bulk_load", triples, bench.fresh())
    for name, source in (("N-Triples", triples), ("YAGO's TSV", bench.data / "yago3")):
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
