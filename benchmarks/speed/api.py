"""The Python API, in this process, with everything loaded."""

import time
from collections.abc import Callable, Iterator

import spacy

import kbpop
from kbpop.extraction.parser_model import locate_model

from .bench import Bench, Row

_SENTENCES = 300
_QUERY = "SELECT ?person ?place { ?person yago:wasBornIn ?place }"


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def strings(bench: Bench) -> Iterator[Row]:
    texts = bench.texts(bench.words // 20)
    sentences = [text.partition(". ")[0] + "." for text in bench.texts(bench.words, bench.words)[:_SENTENCES]]

    def timings(reader: Callable[[str], object]) -> tuple[float, float]:
        reader(texts[0])
        return _seconds(lambda: list(reader.pipe(texts))), _seconds(lambda: list(map(reader, sentences)))

    peer = timings(spacy.load(locate_model()))
    for name, chosen in (("fast model", {"ner": "smm", "relations": "csk"}), ("default model", {})):
        piped, looped = timings(kbpop.TextExtractor(store=bench.yago, **chosen))
        yield Row(f"`TextExtractor.pipe`, {name}", "stock `nlp.pipe`", "", f"{peer[0] / piped:.2f}×")
        each = f"{peer[1] / looped:.2f}× ({1000 * looped / len(sentences):.0f} ms)"
        yield Row(f"`TextExtractor` on one sentence, {name}", "stock `nlp`", "", each)


def store(bench: Bench) -> Iterator[Row]:
    kb = kbpop.KnowledgeBase(bench.store())
    words = bench.words // 10
    corpus = bench.corpus(words)
    seconds = _seconds(lambda: kb.ingest(corpus, ner="smm", relations="csk"))
    yield Row(
        f"`KnowledgeBase.ingest`, fast model, {words:,} words", "", "", f"{words / seconds:,.0f} words/s"
    )

    def bare() -> object:
        with kb.store.read() as snapshot:
            rows = snapshot.rdf.query(_QUERY, prefixes={"yago": "http://yago-knowledge.org/resource/"})
            return [[term.value for term in row] for row in rows]

    peer, own = (min(_seconds(work) for _ in range(3)) for work in (bare, lambda: kb.query(_QUERY)))
    rows = f"{len(kb.query(_QUERY)):,} rows"
    yield Row(f"`KnowledgeBase.query`, {rows}", "pyoxigraph", "", f"{peer / own:.2f}× ({own:.2f} s)")
    claims = len(kb.claims())
    for suffix in ("jsonl", "trig"):
        seconds = _seconds(lambda suffix=suffix: kb.export(bench.scratch / f"claims.{suffix}"))
        yield Row(f"`KnowledgeBase.export`, {suffix}", "", "", f"{claims / seconds:,.0f} claims/s")
