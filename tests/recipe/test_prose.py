import json
import re
from collections import Counter

import pytest

from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import NUM
from kbpop.training.labelled import read_labelled
from recipe.prose.documents import SLOT, generate
from recipe.prose.templates import templates

ONTOLOGY = bundled_ontology()
RELATIONS = {relation.name: relation for relation in ONTOLOGY.relations.values()}


@pytest.fixture(scope="module")
def records():
    """One for each template."""
    return list(generate(len(templates())))


def test_a_seed_fixes_the_documents():
    assert list(generate(50, seed=1)) == list(generate(50, seed=1)) != list(generate(50, seed=2))


def test_every_learnable_relation_has_six_templates():
    stated = Counter(
        name for t in templates() for name in {s.relation for s in t.statements if not s.optional}
    )
    assert stated.keys() == {name for name, relation in RELATIONS.items() if NUM not in relation.range}
    assert min(stated.values()) >= 6


@pytest.mark.parametrize("files", ["templates/*.txt", "asides/*.txt"])
def test_facts_name_only_slots_of_their_text(files):
    for template in templates(files):
        slots = {slot[1] for slot in SLOT.finditer(template.text)} | (
            {"P", "F"} if "asides" in files else set()
        )
        assert {slot for s in template.statements for slot in (s.subject, s.object)} <= slots, template.text


def test_facts_fit_the_ontology(records):
    for record in records:
        types = {entity["id"]: entity["type"] for entity in record["entities"]}
        for fact in record["facts"]:
            relation = RELATIONS[fact["relation"]].iri
            assert ONTOLOGY.allows(types[fact["subject"]], relation, types[fact["object"]]), record["text"]


def test_every_year_is_marked_and_no_markup_is_left(records):
    for record in records:
        text = record["text"]
        for start, end in sorted((m for e in record["entities"] for m in e["mentions"]), reverse=True):
            assert text[start:end] == text[start:end].strip() != ""
            text = f"{text[:start]}_{text[end:]}"
        assert not re.search(r"[][<>|]|\d{4}|  ", text), record["text"]
        assert not SLOT.search(text), record["text"]


def test_training_reads_the_documents(records, tmp_path):
    path = tmp_path / "prose.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records[:30]), encoding="utf-8")
    for record, example in zip(records, read_labelled(path, ONTOLOGY), strict=False):
        assert len(example.analysis.entities) == len(record["entities"])
        assert len(example.facts | example.unsure) >= len(record["facts"])
        assert len(example.complete) == len(record["complete"])
