"""Extracting from strings, alone and as a spaCy component."""

import subprocess
import sys

import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import Doc

import kbpop
from kbpop import TextExtractor

TEXT = "Mara Voss was born in Lyon. She died in Turin (80). She lives in Oslo (30)."


def triples(claims):
    return [(c.subject.label, c.predicate.rpartition("/")[2], c.object.label) for c in claims]


def test_the_bundled_model_needs_no_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    claims = kbpop.extract("Mara Voss was born in Lyon on 9 April 1921.")
    assert {("Mara Voss", "wasBornIn", "Lyon"), ("Mara Voss", "wasBornOnDate", "1921-04-09")} <= {
        *triples(claims)
    }
    assert len(claims.to_pandas()) == len(claims) < len(claims.to_rdflib())
    assert list(tmp_path.iterdir()) == []


def test_a_string_gives_what_a_file_gives(kb, world):
    extractor = TextExtractor(world.model, store=kb.store.path, min_confidence=0)
    texts = [(world.docs / name).read_text() for name in ("life.txt", "rumour.txt")]
    found = [claim for claims in extractor.pipe(texts) for claim in claims]
    found, stored = (
        {(c.subject, c.predicate, c.object, c.evidence, c.confidence, c.extractor) for c in claims}
        for claims in (found, kb.claims("all"))
    )
    assert found == stored != set()


def test_offsets_slice_the_string_as_it_was_given(world):
    extractor = TextExtractor(world.model)

    @given(st.text("\ufeff\ud800\r\n\t 🌧e\u0301\u00a0", max_size=6))
    @example("\ufeff")
    def check(start):
        [claim] = extractor(text := f"{start} it is true. Mara Voss was born in\r\nLyon.")
        assert [text[end.start : end.end] for end in (claim.subject, claim.object)] == ["Mara Voss", "Lyon"]

    check()


def test_what_is_not_english_prose_gives_nothing(world):
    extractor = TextExtractor(world.model)
    assert list(extractor.pipe(["", " \n", "?"])) == [[], [], []]
    with pytest.warns(UserWarning, match="skipped"):
        assert extractor("Elle est née à Lyon, où elle a passé toute son enfance avec ses frères. " * 5) == []
    with pytest.raises(TypeError, match="list of texts"):
        list(extractor.pipe(TEXT))


def test_the_spacy_component(world, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("kbpop", config={"model": str(world.model), "min_confidence": 0.85})
    nlp.to_disk(tmp_path / "pipeline")
    doc, empty = spacy.load(tmp_path / "pipeline").pipe([TEXT, ""])
    assert triples(doc._.claims) == [("Mara Voss", "wasBornIn", "Lyon")]
    assert empty._.claims == []
    assert [(span.text, span.label_) for span in doc.spans["kbpop"]][:2] == [
        ("Mara Voss", "PER"),
        ("Lyon", "LOC"),
    ]
    assert Doc(nlp.vocab).from_bytes(doc.to_bytes())._.claims == nlp(TEXT)._.claims == doc._.claims


def test_spacy_finds_the_component_without_loading_the_rest():
    script = "import spacy, sys; print(spacy.blank('en').has_factory('kbpop'), 'pyoxigraph' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False"]
