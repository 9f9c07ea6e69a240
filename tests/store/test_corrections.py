"""What a curator can put right. Each change must reach exports and SPARQL, last, and be undone or erased."""

import json

import pytest

from kbpop import KbpopError, KnowledgeBase
from kbpop.api.review import Implausible
from kbpop.store.vocabulary import YAGO
from kbpop.training.reviewed import reviewed_examples

VOSS = 'yago:Mara_Voss rdfs:label "Mara Voss"@en ; yago:wasBornIn yago:Oslo .'
OVERRULED = (
    'SELECT ?s ?p ?o { [] kbp:status "overruled" ; rdf:subject ?s ; rdf:predicate ?p ; rdf:object ?o }'
)
LIFE = "Mara Voss lives in Oslo. Ivo Brandt married Ines Lind. Ivo Brandt was born in 1950, near Turin."


def exported(world):
    return [json.loads(line) for line in world.exported("jsonl").splitlines()]


def learnt(world):
    """The positives and the negatives, in words."""
    with world.store.read() as snapshot:
        examples = reviewed_examples(snapshot)
    return [
        {
            f"{e.analysis.entities[s].label} {relation.removeprefix(YAGO)} {e.analysis.entities[o].label}"
            for e in examples
            for s, relation, o in getattr(e, kind)
        }
        for kind in ("facts", "doubted")
    ]


@pytest.mark.parametrize(
    ("words", "changes", "fact"),
    [
        ("lives", {"relation": "died in"}, "mara_voss diedIn oslo"),
        ("married", {"relation": "hasChild", "swap": True}, "ines_lind hasChild ivo_brandt"),
        ("1950", {"value": "3 May 1951"}, "ivo_brandt wasBornOnDate 1951-05-03"),
        ("1950", {"relation": "wasBornIn", "object": "Turin"}, "ivo_brandt wasBornIn turin"),
        ("married", {"object": "Lind", "relation": "hasChild"}, "ivo_brandt hasChild lind"),
        ("lives", {"start": 2001, "end": "2004-5", "role": "mayor"}, "mara_voss livesIn oslo"),
    ],
)
def test_a_correction_is_exported_lasts_and_is_undone(world, words, changes, fact):
    world.write(a=LIFE).ingest()
    before, old = world.facts(), world.claim(words)
    verdict = world.kb.correct(old, **changes)
    world.write(a=f"First, a word. {LIFE}").ingest()
    assert fact in world.facts()
    [record] = [record for record in exported(world) if record["confirmed"]]
    assert (record["corrects"], record["extractor"]) == (old.id, "curator")
    assert record["evidence"]["text"] == old.evidence.text
    if "start" in changes:
        assert record["qualifiers"] == {"start": "2001", "end": "2004-05", "ended": True, "role": "mayor"}
    assert world.kb.query('ASK { [] kbp:status "new" ; kbp:verdict/kbp:corrects/kbp:status "rejected" }')
    world.contents()
    world.kb.undo(verdict)
    assert (world.facts(), world.kb.verdicts()) == (before, [])


def test_the_boundaries_of_a_name_change_though_its_entity_does_not(world):
    world.load('yago:Voss rdfs:label "Mara Voss"@en, "Mayor Mara Voss"@en ; yago:wasBornIn yago:Lyon .')
    world.write(a="Mayor Mara Voss lives in Oslo.").ingest()
    world.kb.correct(world.claim("lives"), subject="Mara Voss")
    assert [(c.subject.text, c.subject.iri) for c in world.claims("new")] == [("Mara Voss", f"{YAGO}Voss")]
    assert learnt(world) == [{"Mara Voss livesIn Oslo"}, set()]


def test_a_missed_claim_is_added_with_its_sentence_and_learnt(world):
    text = "Mara Voss lives in Oslo. In 1990 she joined the firm of Dr. Roy, acme tools, in Lyon. It rained."
    world.write(a=text).ingest()
    world.kb.add("a.txt", "she", "worksAt", "acme tools", start=1990)
    world.kb.correct(world.claim("lives"), relation="diedIn")
    world.ingest(ignore="lives in")
    [claim] = world.kb.search(relation="worksAt")
    assert (claim.subject.label, claim.object.text) == ("Mara Voss", "acme tools")
    assert claim.evidence.text == "In 1990 she joined the firm of Dr. Roy, acme tools, in Lyon."
    world.ingest()
    assert learnt(world) == [
        {"Mara Voss worksAt acme tools", "Mara Voss diedIn Oslo"},
        {"Mara Voss livesIn Oslo"},
    ]
    with world.store.read() as snapshot:
        [example] = reviewed_examples(snapshot)
    assert [(name, text[at.start : at.end]) for j in example.judgements for name, at in j.qualifiers] == [
        ("start", "1990")
    ]
    world.write(a="Mara Voss lives in Oslo.").ingest()
    assert world.facts() == {"mara_voss diedIn oslo"}
    world.contents()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "changes nothing"),
        ({"object": "Bergen"}, "does not have the words"),
        ({"relation": "adores"}, "no relation named"),
        ({"relation": "wasBornOnDate"}, "no date"),
        ({"value": "1950"}, "wants an entity"),
        ({"swap": True}, "Oslo is a place and Mara Voss is a person"),
        ({"object": "Mara Voss"}, "one entity"),
        ({"start": 2005, "end": 2001}, "before it starts"),
        ({"since": 2005}, "no qualifier"),
    ],
)
def test_a_bad_correction_records_nothing(world, changes, message):
    world.write(a=LIFE).ingest()
    with pytest.raises(KbpopError, match=message):
        world.kb.correct(world.claim("lives"), **changes)
    assert world.kb.verdicts() == []


def test_settling_for_the_claim_overrules_the_kb_and_leaves_its_triple(world):
    world.load(VOSS)
    world.write(a="Mara Voss was born in Lyon.", b="Mara Voss comes from Oslo.").ingest()
    before = world.statuses()
    verdict = world.kb.settle(world.claim("Lyon"), "this")
    world.write(c="Mara Voss is a native of Oslo.").ingest()
    assert world.statuses() == {"a Lyon": "new", "b Oslo": "rejected", "c Oslo": "conflict"}
    triple = f"<{YAGO}Mara_Voss> <{YAGO}wasBornIn> <{YAGO}Oslo>"
    assert world.kb.query(f"ASK {{ {triple} }}")
    assert len(world.kb.query(OVERRULED)) == 1
    assert [record["overrules"] for record in exported(world)] == [f"{triple} ."]
    assert "OverruledTriple" in world.exported("turtle")
    assert learnt(world) == [{"Mara Voss wasBornIn Lyon"}, set()]
    contents = world.contents()
    world.kb.rebuild()
    assert world.contents() == contents
    world.kb.undo(verdict)
    assert world.statuses() == before | {"c Oslo": "known"}
    assert not world.kb.query(OVERRULED)
    assert "Overruled" not in world.exported("turtle")


def test_an_overruled_triple_stands_against_nothing(world):
    world.load(VOSS)
    world.write(a="Mara Voss was born in Lyon.").ingest()
    world.kb.overrule("Mara Voss", "wasBornIn", "Oslo")
    assert world.statuses() == {"a Lyon": "new"}
    world.kb.undo()
    assert world.statuses() == {"a Lyon": "conflict"}
    with pytest.raises(KbpopError, match="no triples like"):
        world.kb.overrule("Mara Voss", "wasBornIn", "Lyon")


def test_settling_for_a_rival_spares_the_sides_that_agree_with_it(world):
    world.load("yago:Lyon yago:isLocatedIn yago:France .")
    world.write(
        **{place: f"Mara Voss was born in {place}." for place in ("Turin", "Lyon", "France")}
    ).ingest()
    claim = world.claim("Turin")
    assert {side.claims[0].document for side in world.kb.conflict(claim).sides} == {
        "Turin.txt",
        "Lyon.txt",
        "France.txt",
    }
    with pytest.raises(KbpopError, match="which rival"):
        world.kb.settle(claim, "that")
    with pytest.raises(KbpopError, match="for all time"):
        world.kb.settle(claim, "earlier", "Lyon")
    world.kb.settle(claim, "that", "Lyon")
    assert world.statuses() == {"Turin Turin": "rejected", "Lyon Lyon": "new", "France France": "new"}


def test_two_values_at_different_times(world):
    world.load_one_home()
    world.write(a="Mara Voss lives in Oslo.", b="Mara Voss lives in Paris.").ingest()
    world.kb.settle(world.claim("Oslo"), "earlier", date=2005)
    assert [(e.fact.object.label, str(e.period)) for e in world.kb.timeline("Mara Voss")] == [
        ("Oslo", "until 2005"),
        ("Paris", "from 2005"),
    ]
    world.kb.undo()
    assert set(world.statuses().values()) == {"conflict"}


def test_namesakes_and_separating_an_entity(world):
    world.write(
        a="John Smith was born in Lyon.", b="John Smith was born in Oslo.", c="John Smith lives in Oslo."
    )
    world.ingest()
    world.kb.settle(world.claim("a.txt"), "namesakes")
    a, b, c = (claim.subject.iri for claim in world.claims("new"))
    assert a != b == c
    world.kb.undo()
    world.kb.separate("John Smith", ["b.txt", "c.txt"])
    world.write(c="John Smith lives in Oslo. So it is.").ingest()
    a, b, c = (claim.subject.iri for claim in world.claims("new"))
    assert a != b == c
    world.contents()
    with pytest.raises(KbpopError, match="leave it the others"):
        world.kb.separate(a, "a.txt")
    world.kb.undo()
    assert len({claim.subject.iri for claim in world.claims()}) == 1


def test_a_rejected_fact_stays_rejected_in_later_documents(world):
    world.write(a="Mara Voss was born in Lyon.", b="Mara Voss comes from Lyon.").ingest()
    verdict = world.kb.reject_fact(world.claim("a.txt"))
    world.write(c="Mara Voss is a native of Lyon.").ingest()
    assert set(world.statuses().values()) == {"rejected"}
    assert learnt(world) == [set(), {"Mara Voss wasBornIn Lyon"}]
    world.contents()
    world.kb.undo(verdict)
    assert set(world.statuses().values()) == {"new"}


def test_forget_erases_corrections(world):
    world.load(VOSS)
    world.write(
        secret="Mara Voss was born in Turin. Ivo Quill lives in Lyon. He sold zebras to Ines Lind.",
        kept="Mara Voss comes from Paris. Ines Lind lives in Oslo.",
    ).ingest()
    kb = world.kb
    kb.add("secret.txt", "He", "worksAt", "zebras", role="zebra seller", note="zebras")
    kb.correct(world.claim("Quill lives"), relation="diedIn", note="zebras")
    kb.reject_fact(kb.search(relation="diedIn")[0], note="zebras")
    kb.settle(world.claim("Turin"), "this", note="zebras")
    kb.separate("Ines Lind", "secret.txt", note="zebras")
    kb.forget(world.docs / "secret.txt")
    held = b"".join(path.read_bytes().lower() for path in world.store.path.rglob("*") if path.is_file())
    assert [word for word in (b"zebra", b"quill", b"turin") if word in held] == []
    assert len(kb.history()) == 5
    for _ in range(5):
        kb.undo()
    assert kb.verdicts() == []
    world.contents()


def test_merging_a_person_into_a_place_needs_force(world):
    world.write(a=LIFE).ingest()
    with pytest.raises(Implausible, match="Ines Lind is a person, but Oslo is a place"):
        world.kb.merge("Ines Lind", "Oslo")
    world.kb.merge("Ines Lind", "Oslo", force=True)
    assert len(world.kb.verdicts()) == 1


def test_the_history_and_whose_verdict_is_undone(world):
    world.write(a=LIFE).ingest()
    ann, bo = (KnowledgeBase(world.store.path, reviewer=name) for name in ("Ann", "Bo"))
    claim = world.claim("lives")
    ann.relink(claim, "subject", "Ines Lind")
    ann.accept(claim)
    bo.reject(claim, note="gossip")
    assert [(e.summary, e.replaces) for e in ann.history("bo goss")] == [
        ("Rejected Ines Lind livesIn Oslo", "verdict 2 by Ann")
    ]
    ann.undo()
    assert [(e.number, e.undone_by) for e in bo.history()] == [(3, None), (2, "Ann"), (1, None)]


def test_precision_counts_only_the_random_sample(world):
    names = [f"Ivo {letter}{letter.lower()}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    world.write(
        a=" ".join(f"{name} lives in Oslo ({40 + 50 * (n % 2)})." for n, name in enumerate(names))
    ).ingest()
    kb = world.kb
    drawn = list(kb.queue(20, sample=True))
    assert drawn == list(kb.queue(20, sample=True)) != list(kb.claims("all"))
    sure, unsure = ([c for c in drawn if (c.confidence > 0.5) == wanted] for wanted in (True, False))
    kb.accept(*sure[:8], sampled=True)
    kb.reject(*sure[8:], *unsure[:5], sampled=True)
    kb.accept(unsure[5])
    rows = {row.threshold: row for row in kb.precision()}
    assert rows[0.9][1:] == (0, 10, 8, 0.4902, 0.9433)  # Wilson's interval for 8 of 10, as tables give it
    assert rows[0.4][1:4] == (4, 15, 8)
