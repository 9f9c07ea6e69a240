import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.inference.statuses import combine
from kbpop.inference.values import implies
from kbpop.store.vocabulary import XSD, YAGO

MARA = 'yago:Mara_Voss rdfs:label "Mara Voss"@en ; yago:livesIn yago:Oslo .\n'
PLACES = "yago:Lyon yago:isLocatedIn yago:France . yago:Paris yago:isLocatedIn yago:France .\n"


def test_a_new_fact_has_its_evidence_and_a_described_entity(world):
    text = "Mara Voss lives in Oslo. She was born in 1921."
    world.write(voss=text).ingest()
    line = world.claim("1921").as_json()
    assert {key: line[key] for key in ("document", "predicate", "subject", "object", "evidence")} == {
        "document": "voss.txt",
        "predicate": f"{YAGO}wasBornOnDate",
        "subject": {
            "iri": "urn:kbpop:entity:per/mara_voss",
            "label": "Mara Voss",
            "text": "Mara Voss",
            "start": 0,
            "end": 9,
        },
        "object": {"value": "1921", "datatype": f"{XSD}gYear", "text": "1921", "start": 41, "end": 45},
        "evidence": {"text": "She was born in 1921.", "start": 25, "end": 46},
    }
    assert (line["confidence"], line["status"], line["extractor"]) == (0.9, "new", "phrases")
    facts = world.exported("ntriples", facts=True)
    assert (
        '<urn:kbpop:entity:per/mara_voss> <http://www.w3.org/2000/01/rdf-schema#label> "Mara Voss"@en'
        in facts
    )
    assert "<urn:kbpop:entity:per/mara_voss> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type>" in facts
    world.contents()


def test_the_kb_makes_claims_known_or_conflicting(world):
    world.load(
        MARA
        + PLACES
        + 'yago:Mara_Voss yago:wasBornIn yago:Lyon ; yago:diedOnDate "1990-05"^^xsd:gYearMonth .'
    )
    world.write(
        same="Mara Voss was born in Lyon.",
        wider="Mara Voss was born in France.",
        other="Mara Voss was born in Paris.",
        rougher="Mara Voss died in 1990.",
        finer="Mara Voss died in 3 May 1990.",
        wrong="Mara Voss died in 1991.",
        many="Mara Voss lives in Paris.",
    ).ingest()
    assert world.statuses() == {
        "same Lyon": "known",
        "wider France": "new",
        "other Paris": "conflict",
        "rougher 1990": "known",
        "finer 1990-05-03": "new",
        "wrong 1991": "conflict",
        "many Paris": "new",
    }
    world.contents()


def test_a_value_that_is_no_date_contradicts_no_date(world):
    world.load(MARA + 'yago:Mara_Voss yago:diedOnDate "19##-##-##"^^kbp:vagueDate .')
    world.write(a="Mara Voss died in 1990.").ingest()
    assert world.statuses() == {"a 1990": "new"}


def test_clashing_claims_are_conflicts_until_one_is_far_stronger(world):
    world.write(a="Mara Voss was born in Lyon.", b="Mara Voss was born in Paris (80).").ingest()
    assert set(world.statuses().values()) == {"conflict"}
    assert not world.facts()
    world.write(copy1="Mara Voss was born in Lyon.", copy2="Mara Voss was born\nin Lyon!").ingest()
    assert set(world.statuses().values()) == {"conflict"}
    world.write(c="Mara Voss is a native of Lyon.", d="Mara Voss comes from Lyon.").ingest()
    assert world.facts() == {"mara_voss wasBornIn lyon"}
    assert world.statuses()["b Paris"] == "conflict"
    world.contents()


def test_places_agree_while_claims_nest_them(world):
    world.write(
        a="Mara Voss was born in Lyon.", b="Mara Voss was born in Europe.", c="Lyon lies in France."
    ).ingest()
    assert world.statuses()["a Lyon"] == "conflict"
    world.write(d="France lies in Europe.").ingest()
    assert set(world.statuses().values()) == {"new"}
    (world.docs / "c.txt").unlink()
    world.ingest(prune=True)
    assert world.statuses() == {"a Lyon": "conflict", "b Europe": "conflict", "d Europe": "new"}


def test_a_symmetric_fact_is_one_fact_written_both_ways(world):
    world.write(a="Mara Voss married Ivo Brandt.", b="Ivo Brandt married Mara Voss (60).").ingest()
    assert world.facts() == {"mara_voss isMarriedTo ivo_brandt", "ivo_brandt isMarriedTo mara_voss"}
    assert {claim.combined_confidence for claim in world.claims()} == {combine([0.9, 0.6])}
    world.load("yago:Mara_Voss yago:isMarriedTo yago:Ivo_Brandt .")
    world.ingest()
    assert set(world.statuses().values()) == {"known"}


def test_copies_of_a_sentence_count_once(world):
    world.write(a="Mara Voss was born in Lyon (60).", b="Mara Voss was born  in Lyon (60).").ingest()
    assert world.claim("a.txt").combined_confidence == 0.6
    world.write(c="Mara Voss comes from Lyon (30).").ingest()
    assert world.claim("a.txt").combined_confidence == pytest.approx(1 - 0.4 * 0.7**0.5, abs=1e-4)
    assert world.claim("c.txt").status == "weak"


@given(st.lists(st.floats(0, 1), min_size=1))
def test_combined_confidence_is_at_least_the_best_and_at_most_two_of_the_best(confidences):
    best = max(confidences)
    assert best - 1e-4 <= combine(sorted(confidences, reverse=True)) <= 1 - (1 - best) ** 2 + 1e-4


def test_the_threshold_changes_without_extracting_again_and_stays(world):
    world.write(a="Mara Voss was born in Lyon (70).", b="Mara Voss was born in Paris (48).").ingest(
        min_confidence=0.5
    )
    assert world.statuses() == {"a Lyon": "new", "b Paris": "weak"}
    assert world.ingest(min_confidence=0.3).documents == 0
    assert world.statuses() == {"a Lyon": "conflict", "b Paris": "conflict"}
    world.ingest(min_confidence=0.8)
    world.write(c="Mara Voss lives in Oslo (75).").ingest()
    assert set(world.statuses().values()) == {"weak"}
    world.contents()


def test_a_later_load_takes_over_an_extracted_fact(world):
    world.load(MARA + PLACES)
    world.write(a="Mara Voss was born in Lyon.").ingest()
    assert world.facts() == {"Mara_Voss wasBornIn Lyon"}
    world.load("yago:Mara_Voss yago:wasBornIn yago:Lyon .")
    assert (world.facts(), world.statuses()) == (set(), {"a Lyon": "known"})
    world.contents()
    world.load(MARA + PLACES, replace=True)
    assert (world.facts(), world.statuses()) == ({"Mara_Voss wasBornIn Lyon"}, {"a Lyon": "new"})
    world.contents()


@pytest.mark.parametrize(("format", "facts"), [("turtle", True), ("tsv", True), ("turtle", False)])
def test_an_export_loads_back_and_no_triple_is_stored_twice(world, format, facts):
    from kbpop.api.loading import load

    world.write(a="Mara Voss was born in Lyon. She died in 3 May 1990.").ingest()
    path = world.folder / f"export.{'tsv' if format == 'tsv' else 'ttl'}"
    path.write_text(world.exported(format, facts))
    assert not load(world.store.path, [path]).failed
    for _ in range(2):
        assert set(world.statuses().values()) == {"known"}
        assert not world.exported("ntriples", facts=True)
        world.contents()
        world.ingest()


def test_literals_compare_by_value():
    def typed(lexical, kind):
        return f'"{lexical}"^^<{XSD}{kind}>'

    assert implies(typed("1921-04-09T00:00:00Z", "dateTime"), typed("1921-04", "gYearMonth"))
    assert implies(typed("-0043-03-15", "date"), typed("-0043", "gYear"))
    assert not implies(typed("0043-03-15", "date"), typed("-0043", "gYear"))
    assert not implies(typed("1921", "gYear"), typed("1921-04", "gYearMonth"))
    assert implies(typed("2.0", "decimal"), typed("2", "integer"))
    assert not implies(f'"2"^^<{YAGO}m>', typed("2", "integer"))
    assert not implies(f"{YAGO}Lyon", typed("2", "integer"))
