import pytest
from pyoxigraph import Literal, NamedNode

from kbpop.ontology.bundled import bundled_ontology
from kbpop.ontology.literals import meanings
from kbpop.ontology.terms import SCHEMA, WDT, XSD, YAGO
from kbpop.plugin import Value


def meant(lexical, datatype, relation, edition):
    return meanings(Literal(lexical, datatype=NamedNode(datatype)), relation, bundled_ontology(edition))


@pytest.mark.parametrize(
    ("lexical", "datatype", "relation", "edition", "dates"),
    [
        ("1921-01-01T00:00:00Z", "dateTime", WDT + "P569", "yago3", ["1921-01-01", "1921-01", "1921"]),
        ("-0062-01-01", "date", SCHEMA + "birthDate", "yago4.5", ["-0062-01-01", "-0062-01", "-0062"]),
        ("1921-04-01", "date", SCHEMA + "birthDate", "yago4.5", ["1921-04-01", "1921-04"]),
        ("1921-04-09", "date", SCHEMA + "birthDate", "yago4.5", ["1921-04-09"]),
        ("1921-01-01", "date", SCHEMA + "birthDate", "yago4", ["1921-01-01"]),
        ("1921-01-01", "date", YAGO + "wasBornOnDate", "yago3", ["1921-01-01"]),
    ],
)
def test_wikidatas_first_of_january_may_be_a_bare_year(lexical, datatype, relation, edition, dates):
    assert [value.lexical for value in meant(lexical, XSD + datatype, relation, edition)] == dates


@pytest.mark.parametrize(
    ("lexical", "datatype", "relation", "claimed", "unit"),
    [
        ("+105.40", XSD + "decimal", YAGO + "area", "105.4", "km2"),
        ("+250", XSD + "decimal", WDT + "P2046", "2.5", "km2"),
        ("+112", XSD + "decimal", SCHEMA + "duration", "6720", "s"),
        ("+185", YAGO + "Centimetre", SCHEMA + "height", "1.85", "m"),
        ("+40", YAGO + "Square_mile", YAGO + "area", "103.599524", "km2"),
        ("180", YAGO + "Pound__U0028_mass_U0029_", YAGO + "mass", "81646.6266", "g"),
    ],
)
def test_a_quantity_is_converted_to_the_unit_of_claims(lexical, datatype, relation, claimed, unit):
    assert Value(claimed, YAGO + unit) in meant(lexical, datatype, relation, "yago4.5")


def test_a_unit_that_is_given_is_not_guessed():
    assert Value("250", YAGO + "km2") not in meant("250", YAGO + "Hectare", YAGO + "area", "yago4.5")
    assert meant("250", XSD + "integer", SCHEMA + "numberOfPages", "yago4.5") == [
        Value("250", XSD + "integer")
    ]
