"""Labelled documents in the format that `kbpop train` reads, from our labels and from the public sets."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from kbpop.plugin import Document
from kbpop_readers.text import plain_document

from . import EMPTY
from .files import read_lines
from .implied import with_implied
from .sources import PROSE, digest, documents, joined

Record = dict[str, Any]

_log = logging.getLogger(__name__)
_PAIRS_PER_PROPERTY = 90


def with_texts(labels: Iterable[Record], data: Path, source: str) -> Iterator[Record]:
    """The labels on one source, each with its passage.

    A part of a passage is a stretch of a document or, in a wiki article, of the block with some digest.
    """
    known = {document.record: document for document in documents(data, source)}
    for record in (record for record in labels if record["source"] == source):
        document = known[record["document"]]
        if source in PROSE:
            passage = plain_document("\n\n".join(document.text[start:end] for start, end in record["parts"]))
        else:
            blocks = {digest(document[block]): block for block in document.prose}
            if not all(key in blocks for _, _, key in record["parts"]):
                _log.warning("%s no longer reads as it did when it was labelled", record["document"])
                continue
            passage = joined([(document[blocks[key]][a:b], blocks[key]) for a, b, key in record["parts"]])
        yield record | _text(replace(passage, date=document.date))


def written(record: Record) -> Record:
    return record | _text(plain_document(record["text"]))


def _text(document: Document) -> Record:
    return {"text": document.text, "blocks": [*map(astuple, document.blocks)], "date": document.date}


def completed(record: Record) -> Record:
    """A fully labelled passage, with its implied facts. A value in lower case, such as a genre, is no name,
    so its facts are left out."""
    entities = [
        entity
        for entity in record["entities"]
        if entity["type"] != "MISC" or not record["text"][slice(*entity["mentions"][0])].islower()
    ]
    types = {entity["id"]: entity["type"] for entity in entities}
    facts = [fact for fact in record["facts"] if {fact["subject"], fact["object"]} <= types.keys()]
    relations = [relation.name for relation in EMPTY.ontology.relations.values()]
    return record | {"entities": entities, "facts": with_implied(facts, types), "complete": relations}


def recased(records: Iterable[Record]) -> Iterator[Record]:
    """Every fifth record again, in turn in lower case, in capitals and with each word capitalised."""
    for record, change in zip(
        islice(records, 0, None, 5), cycle((str.lower, str.upper, str.lower, _capitalised))
    ):
        if len(text := change(record["text"])) == len(record["text"]):
            yield record | {"text": text}


def _capitalised(text: str) -> str:
    return re.sub(r"(?<!\S)[a-z]", lambda letter: letter[0].upper(), text)


def sample_of_pairs(path: Path) -> Iterator[Record]:
    """The first rows of each Wikidata property. All of them would outweigh the documents."""
    taken: Counter[str] = Counter()
    for record in read_lines(path):
        property_ = record["source_facts"][0][1]
        taken[property_] += 1
        if taken[property_] <= _PAIRS_PER_PROPERTY:
            yield record


def with_years_located(record: Record) -> Record:
    """A record of dated-train, with each fact's `when` as places in its last sentence."""

    def located(fact: Record) -> Record:
        years = {slot: re.search(year, record["text"]) for slot, year in fact.get("when", {}).items()}
        qualifiers = {slot: list(found.span()) for slot, found in years.items() if found}
        return fact | {"evidence": record["sentences"][-1:], "qualifiers": qualifiers}

    return record | {"facts": [*map(located, record["facts"])]}
