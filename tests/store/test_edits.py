"""Verdicts, as the documents around them change."""

import pytest

BORN = "Mara Voss was born in Lyon."


@pytest.mark.parametrize("ignore", ["", "was born in"], ids=["found again", "missed"])
@pytest.mark.parametrize(
    "edited",
    [
        "It is not true that Mara Voss was born in Lyon.",
        "It is not true that\nMara Voss was born in Lyon.",
        "The husband of Mara Voss was born in Lyon.",
        "Mara Voss was born in Lyon?",
        "Mara Voss was born in Lyon, or so she lied.",
    ],
)
def test_an_acceptance_lapses_when_the_meaning_may_have_changed(world, edited, ignore):
    world.write(a=BORN).ingest()
    world.kb.accept(world.claim("Lyon"))
    world.write(a=edited).ingest(ignore=ignore)
    assert not any(claim.confirmed for claim in world.claims())
    assert [(c.evidence.text, c.changed) for c in world.kb.queue()] == [(edited, True)] * len(world.claims())
    world.write(a=BORN).ingest(ignore=ignore)
    assert world.claim("Lyon").confirmed


@pytest.mark.parametrize("ignore", ["", "died in"], ids=["found again", "missed"])
@pytest.mark.parametrize("she", ["She", "Voss"])
def test_an_acceptance_does_not_pass_to_the_next_woman(world, she, ignore):
    world.write(a=f"Mara Voss lives in Oslo. {she} died in Turin.").ingest()
    world.kb.accept(world.claim("Turin"))
    first = "Mara Voss" if she == "She" else "Mara Lind"
    world.write(a=f"{first} lives in Oslo.\n\nInes Voss lives in Paris. {she} died in Turin.").ingest(
        ignore=ignore
    )
    assert [(c.subject.label, c.confirmed) for c in world.claims() if "Turin" in c.evidence.text] == (
        [] if ignore else [("Ines Voss", False)]
    )


@pytest.mark.parametrize(
    "edited",
    [
        "First, a word.\n\nMara Voss was born\nin Lyon, the daughtre of a miller. Then more.",
        "Mara Voss was born in Lyon (the daughtre of a miller).",
        "Mara Voss was born in Lyon, the daughter of a miller.",
    ],
)
def test_an_acceptance_follows_edits_that_leave_the_meaning_alone(world, edited):
    world.write(a="Mara Voss was born in Lyon, the daughtre of a miller.").ingest()
    world.kb.accept(world.claim("Lyon"))
    world.write(a=edited).ingest()
    assert [(claim.confirmed, claim.changed) for claim in world.claims()] == [(True, False)]


def test_a_rejection_stays_through_an_edit_and_goes_back_to_the_queue(world):
    world.write(
        a="Mara Voss was born in Lyon, teh paper said.", b="Mara Voss was born in Lyon (40)."
    ).ingest()
    world.kb.reject(world.claim("paper"))
    world.write(a="Mara Voss was born in Lyon, the paper said.").ingest()
    assert world.statuses() == {"a Lyon": "rejected", "b Lyon": "weak"}
    first = world.kb.queue()[0]
    assert (first.document, first.changed, first.as_json()["changed"]) == ("a.txt", True, True)
    world.kb.reject(first)
    assert [claim.document for claim in world.kb.queue()] == ["b.txt"]
    world.contents()


def test_a_corrected_link_is_its_own_documents_and_moves_with_it(world):
    world.load("yago:Paris yago:isLocatedIn yago:France . yago:Paris_Texas yago:isLocatedIn yago:Texas .")
    shared = "Mara Voss lives in Paris."
    world.write(a=shared, b=f"{shared} The end.", copy=shared).ingest()
    world.kb.relink(world.claim("a.txt"), "object", "yago:Paris_Texas")

    def in_texas():
        return [claim.document for claim in world.claims() if claim.object.iri.endswith("Texas")]

    assert in_texas() == ["a.txt"]
    (world.docs / "copy.txt").unlink()
    (world.docs / "a.txt").rename(world.docs / "moved.txt")
    world.ingest(prune=True)
    assert in_texas() == ["moved.txt"]


def subjects(world):
    return {claim.document[0]: claim.subject.iri for claim in world.claims()}


def test_a_merge_holds_when_a_namesake_arrives(world):
    world.write(a="John Smith was born in 1921.", b="Jack Smith lives in Oslo.").ingest()
    world.kb.merge("Jack Smith", "John Smith")
    world.write(c="John Smith was born in 1960.").ingest()
    found = subjects(world)
    assert found["a"] == found["b"] != found["c"]
    world.contents()


def test_a_merge_holds_when_a_birth_date_is_rejected(world):
    world.write(
        a="John Smith was born in 1921.", b="Jack Smith lives in Oslo.", c="John Smith was born in 1960."
    ).ingest()
    world.kb.merge(subjects(world)["a"], "Jack Smith")
    for year in ("1960", "1921"):
        world.kb.reject(world.claim(year))
        assert subjects(world)["a"] == subjects(world)["b"]
    world.contents()
