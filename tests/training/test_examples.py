"""Reading labelled files, and completing and exporting their examples."""

import json

import pytest

from kbpop.kb.index import empty_knowledge
from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import KbpopError, Span
from kbpop.registry import Registry
from kbpop.training.completion import ProperNouns, complete
from kbpop.training.export import write_examples
from kbpop.training.train import read_examples

VOSS = {
    "text": "Mara Voss met Bo Lund. She was born in 1921.",
    "entities": [
        {"id": "mara", "type": "PER", "mentions": [[0, 9]]},
        {"id": "bo", "type": "PER", "mentions": [[14, 21]]},
        {"id": "year", "type": "TIME", "mentions": [[39, 43]]},
    ],
    "facts": [
        {"subject": "mara", "relation": "isMarriedTo", "object": "bo"},
        {"subject": "mara", "relation": "wasBornOnDate", "object": "year", "optional": True},
    ],
    "complete": ["isMarriedTo"],
}


@pytest.fixture
def read(tmp_path):
    def run(content, name="labelled.jsonl"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return read_examples(tmp_path / name, bundled_ontology())

    return run


def named(example, facts):
    entities = example.analysis.entities
    return {(entities[s].label, bundled_ontology().relations[r].name, entities[o].label) for s, r, o in facts}


def completed(examples):
    registry = Registry()
    recognisers = [ProperNouns(), registry.create("recogniser", "literals")]
    return complete(examples, recognisers, registry.create("linker", "names"), empty_knowledge())


def test_facts_are_read_with_symmetry_and_doubt(read):
    [example] = read(VOSS)
    assert named(example, example.facts) == {
        ("Mara Voss", "isMarriedTo", "Bo Lund"),
        ("Bo Lund", "isMarriedTo", "Mara Voss"),
    }
    assert named(example, example.unsure) == {("Mara Voss", "wasBornOnDate", "1921")}
    assert (len(example.scope), len(example.complete), example.unmarked) == (2, 1, ())


def test_original_labels_add_only_relations_that_facts_lack(read):
    [example] = read(VOSS | {"source_facts": [["bo", "P3373", "mara"], ["bo", "P569", "year"]]})
    assert {relation for _, relation, _ in named(example, example.facts)} == {"isMarriedTo", "sibling"}


def test_completion_adds_values_and_pronouns(read):
    [example] = completed(read(VOSS))
    mara, _, year = example.analysis.entities
    assert [example.analysis.text(mention) for mention in mara.mentions] == ["Mara Voss", "She"]
    assert year.value.lexical == "1921"


def test_a_partly_marked_document_gains_its_other_names(read):
    untyped = [{"id": e["id"], "mentions": e["mentions"]} for e in VOSS["entities"] if e["id"] != "bo"]
    born = {"subject": "mara", "relation": "wasBornOnDate", "object": "year"}
    [example] = completed(read(VOSS | {"entities": untyped, "facts": [born]}))
    assert example.unmarked == (Span(9, 39), Span(43, 44))
    assert "Bo Lund" in [entity.label for entity in example.analysis.entities]
    assert named(example, example.facts) == {("Mara Voss", "wasBornOnDate", "1921")}


def test_an_export_reads_back(read, tmp_path):
    examples = read(VOSS)
    write_examples(examples, bundled_ontology(), tmp_path / "out.jsonl.gz")
    [again] = read_examples(tmp_path / "out.jsonl.gz", bundled_ontology())
    assert (again.facts, again.unsure) == (examples[0].facts, examples[0].unsure)
    assert again.analysis.entities == examples[0].analysis.entities


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(VOSS) + "\n{", "line 2"),
        ({"text": "Ana"}, "'entities' is missing"),
        (VOSS | {"text": "Mara"}, "outside the text"),
        (VOSS | {"entities": []}, "not listed"),
        (VOSS | {"facts": [{"subject": "mara", "relation": "adores", "object": "bo"}]}, "adores"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(read, content, message):
    with pytest.raises(KbpopError, match=f"labelled.jsonl.*{message}"):
        read(content)


@pytest.mark.parametrize(
    "tags",
    [
        "B-poet I-poet O B-town O",
        "I-poet I-poet O I-town O",
        "B-poet E-poet O S-town O",
        "poet poet O town O",
    ],
)
def test_conll_in_any_scheme(read, tags):
    rows = "".join(
        f"{w}\tX\t{t}\n" for w, t in zip("Ana Ruiz left Lima .".split(), tags.split(), strict=True)
    )
    first, second = read(f"-DOCSTART- O\n\n{rows}\n{rows}-DOCSTART- O\n{rows}", "names.conll")
    found = [(second.analysis.text(m), m.type) for m in second.analysis.mentions]
    assert found == [("Ana Ruiz", "poet"), ("Lima", "town")]
    assert len(first.analysis.mentions) == 4


def test_a_labelled_pronoun_is_no_name(read):
    mara, *others = VOSS["entities"]
    she = VOSS["text"].index("She")
    entities = [mara | {"mentions": [*mara["mentions"], [she, she + 3]]}, *others]
    [example] = read(VOSS | {"entities": entities})
    assert [mention.kind for mention in example.analysis.entities[0].mentions] == ["name", "pronoun"]
    assert "She" not in map(example.analysis.text, example.analysis.mentions)
