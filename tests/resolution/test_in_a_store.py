import pytest
from typer.testing import CliRunner

from kbpop.cli import app
from kbpop_resolution.resolver import EvidenceResolver


@pytest.fixture
def people(world, monkeypatch):
    monkeypatch.setattr(EvidenceResolver, "priority", 1000)
    world.write(
        a="William Reyle lives in Oslo.",
        b="Bill Reyle died in Turin.",
        c="William Smith lives in Oslo.",
        d="Bill Smith died in Turin.",
    ).ingest()
    return world


def review(world, *arguments, typed=None):
    line = ["review", *arguments, "--store", str(world.store.path)]
    return CliRunner().invoke(app, line, input=typed, catch_exceptions=False).output


def test_a_joined_spelling_becomes_an_alternative_label(people):
    query = "SELECT ?label ?other { [] rdfs:label ?label ; skos:altLabel ?other }"
    assert people.kb.query(query) == [("William Reyle", "Bill Reyle")]
    people.kb.forget([people.docs / "a.txt"])
    assert "William Reyle" not in "".join(people.contents()[1])


def test_a_suggestion_shows_both_sides_and_a_key_settles_it(people):
    shown = review(people, "suggestions")
    assert "William Smith lives in Oslo." in shown and "Bill Smith died in Turin." in shown
    people.kb.accept(*people.claims())
    review(people, typed="m\nq\n")
    assert people.claim("William Smith").subject.iri == people.claim("Bill Smith").subject.iri
    assert not people.kb.suggestions()


def test_a_split_holds_against_later_evidence(people):
    people.kb.split("William Smith", "Bill Smith")
    people.write(c="William Smith was born in 1921.", d="Bill Smith was born in 1921.").ingest()
    assert people.claim("William Smith").subject.iri != people.claim("Bill Smith").subject.iri
    people.kb.undo()
    assert people.claim("William Smith").subject.iri == people.claim("Bill Smith").subject.iri
