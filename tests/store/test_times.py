import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpop import KbpopError
from kbpop.api.arguments import as_date
from kbpop.api.records import Period
from kbpop.inference.times import at_different_times, gather, may_hold

ONE_HOME = """
    yago:livesIn a owl:ObjectProperty, owl:FunctionalProperty .
    yago:wasBornIn a owl:ObjectProperty, owl:FunctionalProperty .
"""


def period(words):
    pairs = (item.partition("=") for item in words.split(", ") if item)
    given = {name: value or True for name, _, value in pairs}
    return Period(**given | {"ended": bool({"end", "ended"} & given.keys())})


@pytest.mark.parametrize(
    ("claimed", "gathered"),
    [
        (["start=2010", "end=2015"], ["from 2010 until 2015"]),
        (["start=2010", "start=2010-05", "ended"], ["from 2010-05, ended"]),
        (["start=2016", "end=2012"], ["until 2012", "from 2016"]),
        (
            ["start=2001, end=2005", "start=2009, end=2013", "start=2009"],
            ["from 2001 until 2005", "from 2009 until 2013"],
        ),
        (["start=2001", "start=2005", "end=2009"], ["from 2001", "from 2005", "until 2009"]),
        (["role=CEO", "role=chief executive, end=2019"], ["as chief executive, until 2019"]),
        (["role=president", "role=vice president, ended"], ["as president", "as vice president, ended"]),
        (["at=1903", "at=1911", "at=1911-12"], ["in 1903", "in 1911-12"]),
        (["start=2001, end=2005", "at=2003"], ["from 2001 until 2005"]),
        (["start=-0049", "end=-0043"], ["from -0049 until -0043"]),
    ],
)
def test_claims_are_gathered_into_periods(claimed, gathered):
    assert list(map(str, gather(map(period, claimed)))) == gathered


dates = st.sampled_from(["", "", "2001", "2001-05", "2005", "2009"])
periods = st.builds(
    Period, dates, dates, dates, st.booleans(), st.sampled_from(["", "CEO", "chief executive"])
)


@settings(derandomize=True)
@given(st.lists(periods, max_size=5), st.data())
def test_the_order_of_claims_does_not_matter(claimed, data):
    assert gather(claimed) == gather(data.draw(st.permutations(claimed)))


@pytest.mark.parametrize(
    ("one", "other", "in_turn"),
    [
        ("", "", False),
        ("ended", "", True),
        ("ended", "ended", True),
        ("end=2015", "start=2015", True),
        ("end=2015-06", "start=2015-03", False),
        ("start=2010, end=2015", "start=2012", False),
        ("start=2010, end=2015", "start=2010, end=2015", False),
        ("start=2010, end=2010", "start=2010, end=2015", True),
        ("start=2010", "start=2015", True),
        ("start=2010", "start=2010-05", False),
        ("start=2010", "", False),
        ("at=2010", "at=2020", True),
        ("role=chair", "role=president", False),
    ],
)
def test_which_periods_follow_one_another(one, other, in_turn):
    assert at_different_times([period(one)], [period(other)]) == in_turn
    assert at_different_times([period(other)], [period(one)]) == in_turn


@pytest.mark.parametrize(
    ("words", "inside", "outside"),
    [
        ("start=2010-05, end=2015", ["2010", "2010-05-01", "2015-12-31"], ["2010-04", "2016"]),
        ("at=2010", ["2010-01", "2020"], ["2009"]),
        ("ended, ended_by=2019-05-02", ["1900", "2019"], ["2019-05-02", "2019-06"]),
        ("ended", ["2000"], ["2999"]),
    ],
)
def test_what_is_known_to_lie_outside_a_date(words, inside, outside):
    assert [date for date in inside + outside if may_hold([period(words)], date)] == inside


def test_dates_are_taken_as_people_type_them():
    typed = [2019, "2019/5", "2019-05-03", "3 May 2019", "May 3, 2019", "may 2019"]
    assert list(map(as_date, typed)) == ["2019", "2019-05", *["2019-05-03"] * 3, "2019-05"]
    for wrong in "03/05/2019", "2019-02-30", "2019-13", "19":
        with pytest.raises(KbpopError, match="Put the year first"):
            as_date(wrong)


def test_values_at_different_times_are_no_conflict_but_birthplaces_are(world):
    world.load(ONE_HOME, ontology=str(world.folder / "kb.ttl"))
    world.write(a="Mara Voss lives in Oslo.", b="Mara Voss lives in Lyon [start=2015].").ingest()
    assert set(world.statuses().values()) == {"conflict"}
    world.write(c="Mara Voss lives in Oslo (55) [end=2015].").ingest()
    assert set(world.statuses().values()) == {"new"}
    world.contents()
    (world.docs / "c.txt").unlink()
    world.write(d="Ada Lind was born in Oslo [end=1921].", e="Ada Lind was born in Lyon [start=1925].")
    world.ingest(prune=True)
    assert set(world.statuses().values()) == {"conflict"}


def test_a_former_value_does_not_contradict_the_kb(world):
    world.load(f"{ONE_HOME} yago:Mara_Voss yago:livesIn yago:Lyon .", ontology=str(world.folder / "kb.ttl"))
    world.write(a="Mara Voss lives in Oslo [ended].", b="Mara Voss lives in Turin.").ingest()
    assert world.statuses() == {"a Oslo": "new", "b Turin": "conflict"}


@pytest.fixture
def dated(world):
    world.write(
        a="Mara Voss lives in Oslo [start=2001]. Mara Voss was born in 1960. "
        "Mara Voss lives in Lyon [start=2010].",
        b="Mara Voss lives in Oslo [end=2009-05]. Mara Voss married Ivo Brandt [at=1990].",
        c="Mara Voss lives in Oslo. Mara Voss lives in Oslo (30) [start=1970].",
    ).ingest()
    return world


def test_sparql_reads_the_periods_of_claims_that_count(dated):
    query = "SELECT ?start ?end { [] kbp:object/rdfs:label 'Oslo'@en ; kbp:start ?start ; kbp:end ?end }"
    assert dated.kb.query(query) == [("2001", "2009-05")]
    dated.kb.reject(dated.claim("end=2009"))
    assert not dated.kb.query(query)
    before = dated.contents()
    dated.kb.rebuild()
    assert dated.contents() == before


def test_an_export_as_of_a_date_or_of_a_relation(dated, tmp_path):
    def objects(**options):
        dated.kb.export(tmp_path / "claims.jsonl", **options)
        lines = (tmp_path / "claims.jsonl").read_text().splitlines()
        return {json.loads(line)["object"]["text"] for line in lines}

    assert objects(as_of=2005, relation="livesIn") == {"Oslo"}
    assert objects(as_of="2009-06") == {"1960", "Ivo Brandt"}
    for facts in True, False:
        dated.kb.export(tmp_path / "now.ttl", facts=facts, as_of="2020", relation="yago:livesIn")
        text = (tmp_path / "now.ttl").read_text()
        assert '"Lyon"@en' in text
        assert "loc/oslo" not in text and "ivo_brandt" not in text
    with pytest.raises(KbpopError, match="no relation named"):
        objects(relation="livesOn")


def test_yagos_exports_have_facts_about_facts_and_load_back(dated, tmp_path):
    lines = [line.split("\t") for line in dated.exported("tsv", facts=True).splitlines()]
    [identifier] = [line[0] for line in lines if line[3].endswith("oslo>")]
    assert [line[2:4] for line in lines if line[1] == identifier] == [
        ["<occursSince>", '"2001-##-##"^^xsd:date'],
        ["<occursUntil>", '"2009-05-##"^^xsd:date'],
    ]
    assert 'oslo>\t>>\t<http://schema.org/endDate>\t"2009-05"^^' in dated.exported("ntx", facts=True)
    for name in "dates.ntx", "facts.tsv":
        dated.kb.export(tmp_path / name, facts=True)
    dated.kb.load([tmp_path / "dates.ntx", tmp_path / "facts.tsv"], strict=True)
    assert set(dated.statuses().values()) <= {"known", "weak"}


def test_a_timeline_has_periods_and_dates_in_order(dated):
    events = [
        (e.date, e.fact.predicate.rpartition("/")[2], str(e.period)) for e in dated.kb.timeline("Mara Voss")
    ]
    assert events == [
        ("1960", "wasBornOnDate", "None"),
        ("1990", "isMarriedTo", "in 1990"),
        ("2001", "livesIn", "from 2001 until 2009-05"),
        ("2010", "livesIn", "from 2010"),
    ]
    with dated.start("explain", "Mara Voss", stdout=-1) as command:
        assert "from 2001 until 2009-05" in command.stdout.read().partition("Timeline of Mara Voss")[2]
