"""A schema that is not YAGO's: 80 Wikidata properties, learnt from a KB and plain sentences.

Run as `python -m benchmarks.many_relations DATA [--encoder]`. The KB holds the facts of pairs-train, the
corpus its sentences with nothing marked, and pairs-dev is scored. Only a sentence's marked pair is judged.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, Graph, Literal, Namespace

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.model import BUNDLED
from kbpop.plugin import Span, name_key
from kbpop.training.completion import complete
from kbpop.training.labelled import Record, read_labelled, read_records
from kbpop.training.scoring import Counts
from kbpop.training.source import open_source

from .speed.bench import KBPOP

PROPERTY = Namespace("https://example.org/property/")
"""Not Wikidata's own IRIs, for which the bundled ontology would supply domains and ranges."""
ENTITY = Namespace("https://example.org/entity/")

LENIENT = 0.3
"""The threshold that was best on a held-out part of pairs-train."""
_WITH_ENCODER = ("--base", BUNDLED, "--ner", "encoder", "--relations", "encoder", "--set", "encoder.epochs=3")


class Found(NamedTuple):
    document: str
    subject: Span
    relation: str
    object: Span
    confidence: float


def write_inputs(records: Iterable[Record], folder: Path) -> None:
    """An ontology of bare properties, a KB in which a name is an entity, and the corpus."""
    ontology, kb = Graph(), Graph()
    with (folder / "corpus.jsonl").open("w", encoding="utf-8") as corpus:
        for record in records:
            print(json.dumps({"text": record["text"]}), file=corpus)
            names = {e["id"]: record["text"][slice(*e["mentions"][0])] for e in record["entities"]}
            iris = {id_: ENTITY[quote(name_key(name))] for id_, name in names.items()}
            for id_, name in names.items():
                kb.add((iris[id_], RDFS.label, Literal(name)))
            for subject, property_, object_ in record["source_facts"]:
                ontology.add((PROPERTY[property_], RDF.type, OWL.ObjectProperty))
                kb.add((iris[subject], PROPERTY[property_], iris[object_]))
    ontology.serialize(folder / "ontology.ttl")
    kb.serialize(folder / "kb.nt", "nt", encoding="utf-8")


def end_to_end(records: Iterable[Record], folder: Path) -> Iterator[Found]:
    (folder / "documents").mkdir()
    for record in records:
        (folder / "documents" / f"{record['id']}.txt").write_text(record["text"], "utf-8", newline="")
    _kbpop(folder, "ingest documents --model model")
    exported = _kbpop(folder, "export --format jsonl")
    (folder / "claims.jsonl").write_bytes(exported)
    for claim in map(json.loads, exported.splitlines()):
        subject, object_ = (Span(claim[side]["start"], claim[side]["end"]) for side in ("subject", "object"))
        document = claim["document"].removesuffix(".txt")
        yield Found(document, subject, claim["predicate"], object_, claim["confidence"])


def entities_given(gold: Path, folder: Path) -> Iterator[Found]:
    """The two marked spans are given. The model types them, and finds the sentence's other names."""
    with open_source(folder / "kbpop-store") as source:
        kb = source.knowledge
        pipeline = Pipeline(Setup(folder / "model"), kb)
        given = complete(read_labelled(gold, kb.ontology), pipeline.recognisers, pipeline.linker, kb)
        for analysis in pipeline.conclude(pipeline.relate([example.analysis for example in given])):
            for claim in analysis.claims:
                subject, object_ = analysis.name_for(claim.subject), analysis.name_for(claim.object)
                yield Found(analysis.document.record, subject, claim.relation, object_, claim.confidence)


def score(records: Mapping[str, Record], claims: Iterable[Found]) -> Counts:
    required = {
        (id_, fact["subject"], str(PROPERTY[fact["relation"]]), fact["object"])
        for id_, record in records.items()
        for fact in record["facts"]
    }
    named = {(id_, _marked(records[id_], s), r, _marked(records[id_], o)) for id_, s, r, o, _ in claims}
    judged = {fact for fact in named if all(fact)}
    return Counts(len(judged & required), len(judged - required), len(required - judged))


def _marked(record: Record, span: Span) -> str:
    """The entity with a mention that shares half of its union with the span, if any."""

    def overlap(mention: Sequence[int]) -> float:
        start, end = mention
        return (min(end, span.end) - max(start, span.start)) / (max(end, span.end) - min(start, span.start))

    share, id_ = max((overlap(m), entity["id"]) for entity in record["entities"] for m in entity["mentions"])
    return str(id_) if share >= 0.5 else ""


def _kbpop(folder: Path, command: str, *more: object) -> bytes:
    arguments = [*KBPOP, *command.split(), *map(str, more), "--store", "kbpop-store"]
    return subprocess.run(arguments, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def main(data: Path, folder: Path, encoder: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_inputs(read_records(data / "labelled" / "pairs-train.jsonl.gz"), folder)
    _kbpop(folder, "load kb.nt --ontology ontology.ttl")
    _kbpop(folder, "train corpus.jsonl --out model", *(_WITH_ENCODER if encoder else ()))
    gold = data / "labelled" / "pairs-dev.jsonl.gz"
    records = {record["id"]: record for record in read_records(gold)}
    given, ingested = list(entities_given(gold, folder)), list(end_to_end(records.values(), folder))
    print("| pairs-dev | Threshold | Precision | Recall | F1 |\n|---|---|---|---|---|")
    for task, claims, threshold in (
        ("End to end", ingested, DEFAULT_THRESHOLD),
        ("Entities given", given, DEFAULT_THRESHOLD),
        ("Entities given", given, LENIENT),
    ):
        c = score(records, (claim for claim in claims if claim.confidence >= threshold))
        print(f"| {task} | {threshold} | {c.precision:.1f} | {c.recall:.1f} | {c.f1:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, help="a new folder that keeps the store, model and claims")
    parser.add_argument("--encoder", action="store_true", help="go on from the bundled encoder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.data, options.work or Path(scratch), options.encoder)
