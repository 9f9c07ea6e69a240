"""Writing examples in the format that `--labelled` reads."""

import json
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import smart_open

from kbpop.plugin import Example, Ontology


def write_examples(examples: Iterable[Example], ontology: Ontology, path: Path) -> None:
    """The file is replaced only once it is whole."""
    with TemporaryDirectory(dir=path.parent) as scratch:
        with smart_open.open(draft := Path(scratch, path.name), "w", encoding="utf-8") as file:
            for number, example in enumerate(examples):
                record = {"id": str(number)} | _record(example, ontology)
                print(json.dumps(record, ensure_ascii=False), file=file)
        draft.replace(path)


def _record(example: Example, ontology: Ontology) -> dict[str, Any]:
    analysis = example.analysis
    sentences = map(analysis.tokens.span, analysis.tokens.sentences)
    return {
        "title": analysis.document.title,
        "text": analysis.document.text,
        "sentences": [[span.start, span.end] for span in sentences],
        "entities": [
            {"id": f"e{n}", "mentions": [[m.start, m.end] for m in entity.mentions if m.kind == "name"]}
            | {key: value for key, value in (("type", entity.type), ("iri", entity.iri)) if value}
            for n, entity in enumerate(analysis.entities)
        ],
        "facts": [
            {"subject": f"e{s}", "relation": ontology.relations[r].name, "object": f"e{o}"}
            | ({} if (s, r, o) in example.facts else {"optional": True})
            for s, r, o in sorted(example.facts | example.unsure)
        ],
        "complete": sorted(ontology.relations[iri].name for iri in example.complete),
    }
