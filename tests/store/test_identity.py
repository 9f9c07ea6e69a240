import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.plugin import KbpopError, Value
from kbpop.store.records import canonical, mint
from kbpop.store.vocabulary import EXTRACTED, XSD


def test_a_full_name_is_one_entity_across_documents_and_a_surname_is_not(world):
    world.write(
        a="Mara Voss lives in Oslo.",
        b="MARA VOSS lives in Lyon.",
        c="Brandt lives in Oslo.",
        d="Brandt lives in Oslo.",
    ).ingest()
    a, b, c, d = (claim.subject.iri for claim in world.claims())
    assert a == b
    assert c != d
    assert '"Mara Voss"@en' in (facts := world.exported("ntriples", facts=True))
    assert "MARA" not in facts


def test_birth_dates_tell_namesakes_apart_for_as_long_as_they_differ(world):
    world.write(
        a="John Smith was born on 9 April 1921. He lives in Lyon.", b="John Smith was born in 1921."
    ).ingest()
    together = world.facts()
    assert {fact.split()[0] for fact in together} == {"john_smith"}
    world.write(c="John Smith was born in 1960. He lives in Oslo.", d="John Smith lives in Turin.").ingest()
    assert world.facts() == {
        "john_smith-born-1921-04-09 wasBornOnDate 1921-04-09",
        "john_smith-born-1921-04-09 wasBornOnDate 1921",
        "john_smith-born-1921-04-09 livesIn lyon",
        "john_smith-born-1960 wasBornOnDate 1960",
        "john_smith-born-1960 livesIn oslo",
        "john_smith livesIn turin",
    }
    assert world.exported("ntriples", facts=True).count('"John Smith"@en') == 3
    world.contents()
    for name in "cd":
        (world.docs / f"{name}.txt").unlink()
    world.ingest(prune=True)
    assert world.facts() == together
    assert world.exported("ntriples", facts=True).count('"John Smith"@en') == 1


def test_a_rough_birth_date_that_fits_two_people_joins_neither(world):
    dates = {"a": "April 1921", "b": "May 1921", "c": "1921"}
    world.write(**{name: f"John Smith was born in {date}." for name, date in dates.items()}).ingest()
    assert [claim.subject.iri.rpartition("smith")[2] for claim in world.claims()] == [
        "-born-1921-04",
        "-born-1921-05",
        "",
    ]


def test_two_birth_dates_in_one_document_are_a_conflict(world):
    world.write(a="John Smith was born in 1921. John Smith was born in 1960.").ingest()
    assert set(world.statuses().values()) == {"conflict"}


def test_the_base_of_new_iris_changes_without_extracting_again(world):
    world.write(a="Mara Voss lives in Oslo.").ingest()
    assert world.ingest(base="https://example.org/id").documents == 0
    assert world.claim("Mara").subject.iri == "https://example.org/id/per/mara_voss"
    assert "urn:kbpop:entity" not in "".join(world.contents()[1])
    with pytest.raises(KbpopError, match="cannot start an IRI"):
        world.ingest(base="no scheme")


def test_signs_keep_names_apart():
    assert len({mint(name, "MISC").term for name in ("C", "C++", "C#", "!!!", "???")}) == 5


@given(
    st.from_regex(r"[-+0]?[0-9]{1,6}(-[0-9]{2}){0,2}", fullmatch=True),
    st.sampled_from(["integer", "decimal", "gYear", "gYearMonth", "date"]),
)
def test_a_value_is_spelt_as_the_rdf_database_spells_it(lexical, datatype):
    store, literal = ox.Store(), ox.Literal(lexical, datatype=ox.NamedNode(XSD + datatype))
    store.add(ox.Quad(EXTRACTED, EXTRACTED, literal))
    assert [canonical(Value(lexical, XSD + datatype))] == [str(quad.object) for quad in store]


@given(st.text(), st.text())
def test_any_name_gives_a_valid_iri(label, type):
    assert ox.NamedNode(f"urn:kbpop:entity:{mint(label, type).term}")
