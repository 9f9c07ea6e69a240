"""The steps of docs/own-ontology.md on four schemas that the bundled model never learnt from.

Run as `python -m benchmarks.own_schema DATA`. Each cell loads, trains and ingests through the command line
with default settings, and scores the exported claims on the schema's dev set.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from time import perf_counter

from rdflib import OWL, RDF, RDFS, Graph, Literal, Namespace
from smart_open import open as open_unpacked

from kbpop.training.labelled import Record, read_records
from kbpop.training.scoring import Counts, total

from .harness import print_head, print_row
from .speed.bench import KBPOP

SCHEMAS = ("news", "medicine", "companies", "science")
STEPS = {
    "alone": "The ontology alone",
    "careful": "The same with `--preset careful`",
    "text": "Trained on the train set's bare text",
    "kb": "Trained on that text and the KB's pairs",
    "labelled": "Trained on the first 100 labelled documents",
}
_RELATION = Namespace("https://example.org/relation/")


def kbpop(folder: Path, *arguments: object) -> bytes:
    command = [*KBPOP, *map(str, arguments), "--store", "store"]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def cell(schema: Path, step: str, dev: Sequence[Record], folder: Path) -> str:
    """F1, then precision and recall."""
    ontology, kb = schema / "ontology.ttl", schema / "kb.ttl.gz"
    if step == "kb" and not kb.exists():
        return ""
    write_texts(dev, folder / "documents")
    source = ontology if not kb.exists() else kb if step == "kb" else without_pairs(kb, ontology, folder)
    kbpop(folder, "load", source, "--ontology", ontology)
    options = ["--preset", "careful"] if step == "careful" else []
    if step not in ("alone", "careful"):
        train = read_records(schema / "train.jsonl.gz")
        records = train[:100] if step == "labelled" else [{"text": record["text"]} for record in train]
        (folder / "train.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        kbpop(folder, "train", *["--labelled"] * (step == "labelled"), "train.jsonl", "--out", "model")
        options = ["--model", "model"]
    kbpop(folder, "ingest", "documents", *options)
    (folder / "claims.jsonl").write_bytes(exported := kbpop(folder, "export", "--format", "jsonl"))
    claims: dict[str, list[Record]] = {record["id"]: [] for record in dev}
    for claim in map(json.loads, exported.splitlines()):
        claims[Path(claim["document"]).stem].append(claim)
    counts = total(score(record, claims[record["id"]]) for record in dev)
    return f"{counts.f1:.0f} ({counts.precision:.0f}, {counts.recall:.0f})"


def write_texts(records: Iterable[Record], folder: Path) -> None:
    folder.mkdir(parents=True)
    for record in records:
        (folder / f"{record['id']}.txt").write_text(record["text"], "utf-8", newline="")


def without_pairs(kb: Path, ontology: Path, folder: Path) -> Path:
    with open_unpacked(kb, "rb") as file:
        graph = Graph().parse(data=file.read(), format="turtle")
    for relation in Graph().parse(ontology).subjects(RDF.type, OWL.ObjectProperty):
        graph.remove((None, relation, None))
    graph.serialize(folder / "names.nt", "nt", encoding="utf-8")
    return folder / "names.nt"


def score(record: Record, claims: Iterable[Record]) -> Counts:
    """A side is the labelled entity with a mention that shares half of its union with it."""

    def entity(side: Mapping[str, int]) -> str:
        start, end = side["start"], side["end"]
        shares = (
            ((min(end, e) - max(start, s)) / (max(end, e) - min(start, s)), labelled["id"])
            for labelled in record["entities"]
            for s, e in labelled["mentions"]
        )
        share, id_ = max(shares, default=(0, ""))
        return str(id_) if share >= 0.5 else "?" + record["text"][start:end].casefold()

    def key(subject: str, relation: str, object_: str) -> tuple[str, ...]:
        return relation, *(sorted if relation in record["symmetric"] else list)((subject, object_))

    required = {key(fact["subject"], fact["relation"], fact["object"]) for fact in record["facts"]}
    found = {
        key(entity(c["subject"]), c["predicate"].rpartition("/")[2], entity(c["object"])) for c in claims
    }
    if record.get("marked_only"):
        found = {fact for fact in found if not any(part.startswith("?") for part in fact)}
    return Counts(len(found & required), len(found - required), len(required - found))


def seconds_with(relations: int, data: Path, texts: Sequence[Record], folder: Path) -> float:
    """The time of an ingest, under an ontology of so many of Wikidata's properties with no classes."""
    with open_unpacked(data / "relations" / "properties.jsonl.gz", encoding="utf-8") as lines:
        properties = [row for row in map(json.loads, lines) if row["datatype"] == "item"]
    graph = Graph()
    for row in properties[:relations]:
        graph.add((_RELATION[row["id"]], RDF.type, OWL.ObjectProperty))
        graph.add((_RELATION[row["id"]], RDFS.label, Literal(row["label"])))
    write_texts(texts, folder / "documents")
    graph.serialize(folder / "ontology.ttl")
    kbpop(folder, "load", "ontology.ttl", "--ontology", "ontology.ttl")
    start = perf_counter()
    kbpop(folder, "ingest", "documents")
    return perf_counter() - start


def main(options: argparse.Namespace, work: Path) -> None:
    schemas = options.data.resolve() / "schemas"
    dev = {name: read_records(schemas / name / "dev.jsonl.gz")[: options.documents] for name in SCHEMAS}
    print_head("F1 (precision, recall)", *options.schemas)
    for step in (step for step in options.steps if step in STEPS):
        cells = (cell(schemas / name, step, dev[name], work / f"{step}-{name}") for name in options.schemas)
        print_row(STEPS[step], *cells)
    if "speed" in options.steps:
        few, many = (seconds_with(n, options.data, dev["news"], work / f"speed-{n}") for n in (10, 200))
        print(f"\n200 relations take {many / few:.1f} times as long as 10.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--schemas", nargs="+", choices=SCHEMAS, default=SCHEMAS)
    parser.add_argument("--steps", nargs="+", choices=[*STEPS, "speed"], default=[*STEPS, "speed"])
    parser.add_argument("--documents", type=int, help="score only this many of each dev set, from its start")
    parser.add_argument("--work", type=Path, help="a new folder that keeps the stores, models and claims")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options, (options.work or Path(scratch)).resolve())
