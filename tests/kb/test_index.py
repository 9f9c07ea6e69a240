import json
import pickle
import re
from itertools import combinations_with_replacement
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal

from kbpop.kb.batches import Batch
from kbpop.kb.building import write_index
from kbpop.kb.index import MANIFEST, NameIndex
from kbpop.kb.names import short_name
from kbpop.kb.packed import Numbering
from kbpop.kb.triples import Triples
from kbpop.ontology.bundled import bundled_ontology
from kbpop.ontology.terms import RDFS, YAGO
from kbpop.plugin import KbpopError, KnownEntity, Span, name_key

KB = """
yago:Paris yago:isLocatedIn yago:France ; a yago:wikicat_Capitals ;
    yago:redirectedFrom "City of Light"@en ; rdfs:label "Parigi"@it .
yago:wikicat_Capitals rdfs:subClassOf yago:wordnet_city_1 ; rdfs:label "capital"@en .
yago:wordnet_city_1 rdfs:subClassOf yago:yagoGeoEntity .
yago:Paris\\,_Texas yago:isLocatedIn yago:Texas ; a yago:wordnet_city_1 .
yago:Zoë_Marsh yago:wasBornIn yago:Paris ; yago:actedIn yago:Paris_\\(2008_film\\) ;
    yago:hasGender yago:female ; yago:hasWebsite <http://example.org/zoe> ;
    yago:wasBornOnDate "1921"^^xsd:gYear ; yago:created yago:Blue_Hour .
yago:Sex\\,_Lies a yago:wordnet_movie_106613686 .
yago:pl\\/Zagłębie a yago:wordnet_club_108227214 .
yago:Q42 rdfs:label "Ivo Brandt"@en-GB ; skos:altLabel "Ivo the \\"Bold\\"" ;
    schema:sameAs <https://en.wikipedia.org/wiki/Ivo_Brandt_(poet)> .
yago:Ada__u0028_poet_u0029_ yago:livesIn yago:Vallentuna_parish_Q7102931 .
"""


@pytest.fixture(scope="module")
def kb(shared_bench):
    shared_bench.turtle(KB)
    return shared_bench.kb


def short(entities):
    return [entity.iri.removeprefix(YAGO) for entity in entities]


def test_names_come_from_identifiers_english_labels_and_redirects(kb):
    assert dict(kb.names("LOC")).keys() == {
        "paris",
        "city of light",
        "france",
        "texas",
        "paris texas",
        "vallentuna parish",
    }
    assert {key for key, kind in kb.names() if kind != "LOC"} == {
        "paris", "zoe marsh", "blue hour", "sex lies", "zagłebie", "ivo brandt", "ivo the bold", "ada",
    }  # fmt: skip


def test_the_most_prominent_comes_first(kb):
    assert kb.named("PARIS")[0] == KnownEntity(YAGO + "Paris", "Paris", "LOC", 2)
    assert {(e.label, e.type) for e in kb.named("paris")[1:]} == {("Paris, Texas", "LOC"), ("Paris", "MISC")}


def test_types_come_from_classes_else_from_relations(kb):
    types = {
        name: kb.named(name)[0].type
        for name in ("Zagłębie", "Zoe Marsh", "France", "Blue Hour", "Ivo Brandt")
    }
    assert types == {
        "Zagłębie": "ORG",
        "Zoe Marsh": "PER",
        "France": "LOC",
        "Blue Hour": "",
        "Ivo Brandt": "",
    }


@pytest.mark.parametrize(
    ("name", "kind", "short_form"),
    [
        ("Aston Villa F.C.", "ORG", "Aston Villa"),
        ("1. FC Köln", "ORG", "Köln"),
        ("Norvik, Inc.", "", "Norvik"),
        ("George III of Britain", "PER", "George III"),
        ("BBC News", "ORG", ""),
        ("AFC NAC", "ORG", ""),
        ("Apollo XI", "ORG", ""),
        ("Joan of Arc", "PER", ""),
    ],
)
def test_short_names(name, kind, short_form):
    assert short_name(name, kind) == short_form


def test_pages(kb):
    titles = ["paris", "Paris_(2008 film)", "City of Light", "Ivo Brandt (poet)", "Ada (poet)"]
    assert short(map(kb.page, titles)) == [
        "Paris",
        "Paris_(2008_film)",
        "Paris",
        "Q42",
        "Ada__u0028_poet_u0029_",
    ]
    assert [kb.page(title) for title in ("Paris (myth)", "Ada", "Zagłębie", "Ivo Brandt", "")] == [None] * 5


def test_neighbours_share_a_fact_either_way(kb):
    among = [YAGO + name for name in ("France", "Texas", "Zoë_Marsh", "wikicat_Capitals", "Nobody")]
    assert kb.neighbours(YAGO + "Paris", among) == [among[0], among[2]]
    assert not kb.neighbours(YAGO + "Nobody", among)
    assert kb.entity(YAGO + "wikicat_Capitals") is None


def test_find_gives_overlapping_runs_in_any_spelling(kb):
    text = "ZOE\u0308 Mar\u00adsh left Paris,\nTexas as a Parisian."
    found = [text[span.start : span.end] for span, _ in pickle.loads(pickle.dumps(kb)).find(text)]
    assert found == ["ZOE\u0308 Mar\u00adsh", "Paris", "Paris,\nTexas", "Texas"]


def test_a_pickle_holds_no_names(kb):
    assert len(pickle.dumps(kb)) < 500


def test_a_newer_index_is_refused(kb, tmp_path):
    (tmp_path / MANIFEST).write_text(json.dumps(kb.manifest | {"format": 99}))
    with pytest.raises(KbpopError, match="newer kbpop"):
        NameIndex(tmp_path)


phrases = st.lists(
    st.sampled_from(["a", "B", "b", "é", "E", "ß", "ss", "½", "1", "2", "-", "東"]), max_size=5
).map(" ".join)


@given(st.lists(phrases, max_size=30), st.lists(phrases, max_size=5).map(". ".join))
def test_find_equals_a_full_scan(labels, text):
    batch = Batch.of((f"<urn:Q{n}>", f"<{RDFS}label>", str(Literal(label))) for n, label in enumerate(labels))
    triples = Triples()
    triples.add(batch, batch.ntriples())
    expected = []
    for first, last in combinations_with_replacement(re.finditer(r"\w+", text), 2):
        key = name_key(text[first.start() : last.end()])
        if iris := {f"urn:Q{n}" for n, label in enumerate(labels) if name_key(label) == key}:
            expected.append((Span(first.start(), last.end()), iris))
    with TemporaryDirectory() as folder:
        write_index(triples, bundled_ontology(), Path(folder))
        assert [
            (span, {e.iri for e in found}) for span, found in NameIndex(Path(folder)).find(text)
        ] == expected


def test_an_index_that_is_built_in_small_pieces_is_the_same(kb, bench, monkeypatch):
    for name, size in (("packed._RECENT", 2), ("packed.CHUNK", 3), ("entity_types._CELLS", 10)):
        monkeypatch.setattr(f"kbpop.kb.{name}", size)
    for statement in KB.split(" .\n")[:-1]:
        bench.turtle(statement + " .")
    assert set(bench.kb.names()) == set(kb.names())
    assert all(set(bench.kb.named(key)) == set(kb.named(key)) for key, _ in kb.names())


@given(st.lists(st.lists(st.sampled_from(["plumless", "buckeroo", "é", "", "a", "b"]))))
def test_numbering_equals_a_dict(batches):
    """The first two words have one CRC."""
    numbering, expected = Numbering(), {}
    for batch in batches:
        assert [numbering[word] for word in batch] == [expected.setdefault(w, len(expected)) for w in batch]
        numbering.pack()
        numbering.shrink()
    assert numbering.strings.between(0, 99) == list(expected)
