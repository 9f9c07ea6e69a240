import pytest

from kbpop.api.queue import review_queue
from kbpop.api.review import judge, merge, relink, undo
from kbpop.ingestion.opening import writing
from kbpop.plugin import KbpopError
from kbpop.store.catalogue import STATUSES
from kbpop.store.search import Filter, search
from kbpop.store.vocabulary import YAGO
from kbpop.training.reviewed import reviewed_examples

BORN = "Mara Voss was born in Lyon."


def test_rejecting_and_undoing(world):
    world.write(a=BORN, copy=BORN, other="Mara Voss comes from Lyon.").ingest()
    [verdict] = judge(world.store, [world.claim("a.txt").id], "reject", reviewer="Kim", note='say "no" } .')
    assert world.statuses() == {"a Lyon": "rejected", "copy Lyon": "rejected", "other Lyon": "new"}
    assert world.claim("a.txt").verdict == verdict.id
    assert '"Kim"' in "".join(world.contents()[1])
    judge(world.store, [world.claim("other").id], "reject")
    assert not world.facts()
    undo(world.store)
    assert undo(world.store) == verdict
    assert set(world.statuses().values()) == {"new"}
    with pytest.raises(KbpopError, match="no verdict"):
        undo(world.store)
    world.contents()


def test_a_confirmed_claim_is_asserted_whatever_stands_against_it(world):
    world.load('yago:Mara_Voss rdfs:label "Mara Voss"@en ; yago:wasBornIn yago:Oslo .')
    world.write(a="Mara Voss was born in Lyon (30).", b="Mara Voss was born in Paris.").ingest()
    judge(world.store, [world.claim("Lyon").id], "accept")
    assert world.statuses() == {"a Lyon": "new", "b Paris": "conflict"}
    assert (world.claim("Lyon").confirmed, world.claim("Lyon").combined_confidence) == (True, 1)


def test_verdicts_outlast_edits_moves_and_a_new_kb(world):
    world.write(a=f"{BORN} Mara Voss lives in Oslo (30).").ingest()
    judge(world.store, [world.claim("born").id], "reject")
    judge(world.store, [world.claim("lives").id], "accept")
    (world.docs / "a.txt").unlink()
    world.write(b="A new start. Mara Voss was born\nin Lyon. Mara Voss lives in Oslo (30).").ingest(
        prune=True
    )
    assert world.statuses() == {"b Lyon": "rejected", "b Oslo": "new"}
    world.load("yago:Mara_Voss yago:isMarriedTo yago:Ivo_Brandt .")
    world.ingest()
    assert world.statuses() == {"b Lyon": "rejected", "b Oslo": "new"}
    assert world.facts() == {"Mara_Voss livesIn oslo"}


def test_a_confirmed_claim_stays_when_the_model_misses_it_and_goes_with_its_sentence(world):
    text = "Mara Voss lives in Oslo. She was born in Lyon."
    world.write(a=text).ingest()
    judge(world.store, [world.claim("born").id], "accept")
    text = f"First, a word. {text}"
    world.write(a=text).ingest(ignore="was born in")
    claim = world.claim("born")
    assert claim.confirmed
    assert [text[s.start : s.end] for s in (claim.subject, claim.object, claim.evidence)] == [
        "Mara Voss",
        "Lyon",
        "She was born in Lyon.",
    ]
    judge(world.store, [claim.id], "reject")
    assert world.facts() == {"mara_voss livesIn oslo"}
    world.contents()
    undo(world.store)
    assert "mara_voss wasBornIn lyon" in world.facts()
    world.write(a="Mara Voss lives in Oslo.").ingest()
    assert world.facts() == {"mara_voss livesIn oslo"}


def test_correcting_a_link_holds_for_the_whole_document(world):
    world.load("yago:Paris yago:isLocatedIn yago:France . yago:Paris_Texas yago:isLocatedIn yago:Texas .")
    world.write(a="Mara Voss lives in Paris. She died in Paris.", b="Ivo Brandt lives in Paris.").ingest()
    relink(world.store, world.claim("died").id, "object", "yago:Paris_Texas")
    corrected = {"mara_voss livesIn Paris_Texas", "mara_voss diedIn Paris_Texas", "ivo_brandt livesIn Paris"}
    assert world.facts() == corrected
    world.write(a="Mara Voss lives in Paris. She died in Paris. The end.").ingest()
    assert world.facts() == corrected
    relink(world.store, world.claim("Ivo").id, "object", None)
    assert world.claim("Ivo").object.iri.startswith("urn:kbpop:entity:loc/paris-")
    world.contents()
    with pytest.raises(KbpopError, match="no entity"):
        relink(world.store, world.claim("Ivo").id, "object", "yago:Nowhere")


def test_merging_and_undoing_it(world):
    world.load("yago:Maria_Lind yago:wasBornIn yago:Lyon .")
    world.write(a=BORN, b="Mara Brandt was born in Paris.").ingest()
    before = world.facts()
    voss, brandt = (claim.subject.iri for claim in world.claims())
    first = merge(world.store, brandt, voss)
    assert {(c.subject.iri, c.status) for c in world.claims()} == {(voss, "conflict")}
    merge(world.store, f"{YAGO}Maria_Lind", voss)
    assert [(c.subject.iri, c.status) for c in world.claims()] == [
        (f"{YAGO}Maria_Lind", status) for status in ("known", "conflict")
    ]
    undo(world.store, first.id)
    assert world.facts() == {"mara_brandt wasBornIn paris"}
    undo(world.store)
    assert world.facts() == before
    world.contents()


def test_an_unknown_id_records_nothing(world):
    world.write(a=BORN).ingest()
    with pytest.raises(KbpopError, match="no claim"):
        judge(world.store, [world.claim("a.txt").id, "x' OR 1"], "reject")
    assert world.facts()


def test_a_verdict_does_not_wait_for_the_writer(world):
    world.write(a=BORN).ingest()
    with writing(world.store):
        judge(world.store, [world.claim("a.txt").id], "reject")
        with world.store.read() as snapshot:
            assert len(snapshot.pending) == 1
            assert not review_queue(snapshot)
    assert world.statuses() == {"a Lyon": "rejected"}


def test_the_queue_has_conflicts_first_then_the_most_doubtful(world):
    world.write(
        a=BORN,
        b="Mara Voss was born in Paris (85).",
        c="Mara Voss lives in Oslo (55).",
        d="Mara Voss lives in Turin (48).",
        e="Mara Voss lives in Lyon (99).",
        f="Mara Voss lives in Paris (30).",
    ).ingest(min_confidence=0.5)
    judge(world.store, [world.claim("c.txt").id], "accept")
    with world.store.read() as snapshot:
        assert [claim.document[0] for claim in review_queue(snapshot)] == list("abdfe")
        assert [claim.document[0] for claim in review_queue(snapshot, offset=2, limit=2)] == list("df")
        assert [search(snapshot.db, Filter(STATUSES, reviewed=r)).total for r in (True, False)] == [1, 5]


def test_training_gets_judged_claims_with_their_text(world):
    world.write(a="Mara Voss lives in Oslo. She was born in Lyon.", b="Ivo Brandt lives in Oslo.").ingest()
    judge(world.store, [world.claim("born").id], "accept")
    judge(world.store, [world.claim("Voss lives").id], "reject")
    with world.store.read() as snapshot:
        [example] = reviewed_examples(snapshot)
    labels = [entity.label for entity in example.analysis.entities]
    assert [
        [(labels[s], relation, labels[o]) for s, relation, o in some]
        for some in (example.facts, example.doubted)
    ] == [
        [("Mara Voss", f"{YAGO}wasBornIn", "Lyon")],
        [("Mara Voss", f"{YAGO}livesIn", "Oslo")],
    ]
