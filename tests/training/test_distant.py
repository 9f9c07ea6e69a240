"""Distant supervision from a real store."""

import json
from xml.sax.saxutils import escape

import pytest

from kbpop.api.loading import load
from kbpop.progress import SILENT
from kbpop.registry import Registry
from kbpop.training import selection
from kbpop.training.completion import ProperNouns, complete
from kbpop.training.corpus import read_corpus
from kbpop.training.distant import Supervisor
from kbpop.training.selection import Selection
from kbpop.training.source import open_source
from kbpop.training.train import tallies

KB = """\
\t<Mara_Voss>\t<wasBornIn>\t<Lyon>
\t<Mara_Voss>\t<wasBornOnDate>\t"1921-##-##"^^xsd:date
\t<Mara_Voss>\t<hasHeight>\t"1.85"^^<m>
\t<Mara_Voss>\t<isCitizenOf>\t<France>
\t<Lyon>\t<isLocatedIn>\t<Rhône>
\t<Rhône>\t<isLocatedIn>\t<France>
\t<Oslo>\t<isLocatedIn>\t<Norway>
\t<Norway>\t<hasCapital>\t<Oslo>
\t<Mara_Voss>\t<created>\t<The_Show>
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    (folder / "kb.tsv").write_text(KB, encoding="utf-8")
    load(folder / "store", [folder / "kb.tsv"])
    with open_source(folder / "store") as opened:
        yield opened


@pytest.fixture
def label(source, tmp_path):
    def run(content, name="corpus.txt", hidden=None, per_relation=10):
        (tmp_path / name).write_text(content, encoding="utf-8")
        kb, registry = source.knowledge, Registry()
        supervisor = Supervisor(source.select, kb.ontology, hidden)
        examples = read_corpus(
            [tmp_path / name], kb, supervisor, {}, SILENT, Selection(per_relation)
        ).examples
        recognisers = [ProperNouns(), registry.create("recogniser", "literals")]
        return supervisor.label(complete(examples, recognisers, registry.create("linker", "names"), kb))

    return run


def written(example, facts):
    analysis = example.analysis
    first = [analysis.text(entity.mentions[0]) for entity in analysis.entities]
    return {f"{first[s]} {r.rpartition('/')[2]} {first[o]}" for s, r, o in facts}


def dump(*pages):
    body = "".join(
        f"<page><title>{title}</title><ns>0</ns>{extra}<revision><text>{escape(text)}</text></revision></page>"
        for title, extra, text in pages
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">{body}</mediawiki>'


def test_names_dates_quantities_and_chains_are_labelled(label):
    [example] = label("Mara Voss was born on 9 April 1921. She is 185 cm tall. We love Lyon, in France.")
    assert written(example, example.facts) == {
        "Mara Voss wasBornOnDate 9 April 1921",
        "Mara Voss hasHeight 185 cm",
        "Lyon isLocatedIn France",
    }
    assert written(example, example.unsure) == {"Mara Voss wasBornIn Lyon", "Mara Voss isCitizenOf France"}


def test_another_value_makes_a_firm_negative(label, source):
    [example] = label("Mara Voss, born in Lyon, moved to Oslo.")
    assert "Mara Voss wasBornIn Oslo" in written(example, example.doubted)
    assert "Mara Voss wasBornIn Lyon" not in written(example, example.doubted)
    assert tallies([example], source.knowledge.ontology)["http://yago-knowledge.org/resource/wasBornIn"] == (
        1,
        1,
    )


def test_an_object_that_the_kb_lacks_is_not_doubted(label):
    [example] = label("Mara Voss, born in Lyon, moved to Qarth.")
    assert "Mara Voss isCitizenOf Lyon" in written(example, example.doubted)
    assert not any(fact.endswith("Qarth") for fact in written(example, example.doubted))


@pytest.mark.parametrize("order", [1, -1])
def test_a_passage_about_the_topic_is_chosen_first_and_brings_the_opening(label, monkeypatch, order):
    monkeypatch.setattr(selection, "_SPARE_CHARACTERS", 0)
    monkeypatch.setattr(selection, "_PASSAGE_CHARACTERS", 10)
    records = [
        {"title": "Trams", "text": "Mara Voss once rode a tram in Lyon."},
        {"title": "Mara Voss", "text": "Mara Voss was an engineer. She liked trams. She was born in Lyon."},
    ]
    [example] = label("\n".join(map(json.dumps, records[::order])), "leads.jsonl", per_relation=1)
    assert (
        " ".join(example.analysis.document.text.split()) == "Mara Voss was an engineer. She was born in Lyon."
    )
    assert written(example, example.facts) == {"Mara Voss wasBornIn Lyon"}


def test_a_fact_that_keeps_recurring_earns_only_a_few_passages(label, monkeypatch):
    monkeypatch.setattr(selection, "_SPARE_CHARACTERS", 0)
    records = [{"text": f"The boat number {n} sailed to Oslo in Norway."} for n in range(8)]
    assert len(label("\n".join(map(json.dumps, records)), "boats.jsonl")) == 3


def test_links_identify_entities_through_redirects_that_come_later(label):
    article = "'''Mara Voss''' was an engineer. Voss was born in [[Lyons|Lugdunum]], far from [[Qarth]]."
    redirect = ("Lyons", '<redirect title="Lyon"/>', "#REDIRECT [[Lyon]]")
    [example] = label(dump(("Mara Voss", "", article), redirect), "dump.xml")
    assert written(example, example.facts) == {"Mara Voss wasBornIn Lugdunum"}


def test_a_title_identifies_the_fuller_name_that_opens_a_record(label):
    record = {"title": "Mara Voss", "text": "Mara Elise Voss was born in Lyon."}
    [example] = label(json.dumps(record), "leads.jsonl")
    assert written(example, example.facts) == {"Mara Elise Voss wasBornIn Lyon"}


def test_unknown_names_are_not_taught_as_ordinary_words(label):
    [example] = label("Mara Voss left Lyon for the Oslo Kite Club. The show was dull.")
    assert [example.analysis.text(span) for span in example.unmarked] == ["Oslo Kite Club"]
    assert written(example, example.facts) == {"Mara Voss wasBornIn Lyon"}


def test_hidden_facts_label_nothing(label):
    [example] = label("Mara Voss was born in Lyon in 1921.", hidden=lambda s, r, o: r.endswith("wasBornIn"))
    assert written(example, example.facts) == {"Mara Voss wasBornOnDate 1921"}
