"""After any history, a store equals a fresh one with the same verdicts. KBPOP_HISTORIES sets the tries."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from kbpop import KbpopError
from kbpop.store import Store, journal
from tests.store.world import World

PEOPLE = st.sampled_from(["John Smith", "John Smith", "Mara Voss", "Brandt"])
PLACES = st.sampled_from(["Lyon", "France", "Paris"])
DOUBT = st.sampled_from(["", "", " (55)", " (30)"])
SENTENCES = st.one_of(
    st.builds("{} {} {}{}.".format, PEOPLE, st.sampled_from(["was born in", "comes from"]), PLACES, DOUBT),
    st.builds(
        "{} was born in {}.".format, PEOPLE, st.sampled_from(["1921", "May 1921", "April 1921", "1960"])
    ),
    st.builds("She lives in {}{}.".format, PLACES, st.sampled_from(["", " since 2001", " since 2015"])),
    st.builds("{} married {}{}.".format, PEOPLE, PEOPLE, DOUBT),
    st.builds("{} lies in {}{}.".format, PLACES, PLACES, DOUBT),
)
TEXTS = st.lists(SENTENCES, min_size=1, max_size=4).map(" ".join)
NAMES = st.sampled_from("abcde")
TRIPLES = st.sampled_from(
    [
        "yago:Lyon yago:isLocatedIn yago:France .",
        "yago:Mara_Voss yago:wasBornIn yago:Lyon .",
        'yago:Mara_Voss yago:wasBornOnDate "1921"^^xsd:gYear ; yago:isMarriedTo yago:Ivo_Lind .',
    ]
)
VERDICTS = ("accept", "reject", "relink", "link to new", "merge", "split")
CORRECTIONS = (
    lambda kb, claim: kb.correct(claim, relation="livesIn", start=1999),
    lambda kb, claim: kb.correct(claim, value=1922),
    lambda kb, claim: kb.add(claim.document, claim.subject.text, "diedIn", claim.object.text),
    lambda kb, claim: kb.reject_fact(claim),
    lambda kb, claim: kb.settle(claim, "this"),
    lambda kb, claim: kb.settle(claim, "that"),
    lambda kb, claim: kb.settle(claim, "namesakes"),
    lambda kb, claim: kb.overrule("Mara Voss", "wasBornIn", "Lyon"),
    lambda kb, claim: kb.separate(claim.subject.iri, claim.document),
)
PICK = st.integers(0, 99)


class History(RuleBasedStateMachine):
    def __init__(self, parent):
        super().__init__()
        self.world = World(Path(tempfile.mkdtemp(dir=parent)))
        self.triples = []
        self.threshold = 0.5
        self.ignore = ""

    @initialize(texts=st.dictionaries(NAMES, TEXTS, min_size=3))
    def begin(self, texts):
        self.world.write(kept="Mara Voss died in Oslo.", **texts)
        self.ingest()

    def ingest(self):
        assert not self.world.ingest(prune=True, min_confidence=self.threshold, ignore=self.ignore).failed

    @rule(name=NAMES, text=TEXTS)
    def add_or_edit(self, name, text):
        self.world.write(**{name: text})
        self.ingest()

    @rule(name=NAMES, other=NAMES, action=st.sampled_from(["move", "copy", "delete", "forget"]))
    def change_file(self, name, other, action):
        path, target = (self.world.docs / f"{n}.txt" for n in (name, other))
        if not path.exists() or path == target:
            return
        if action == "forget":
            self.world.kb.forget([path])
        if action in ("move", "copy"):
            shutil.copy(path, target)
        if action != "copy":
            path.unlink()
        self.ingest()

    @rule(triple=TRIPLES, replace=st.booleans())
    def reload(self, triple, replace):
        self.world.load(triple, replace=replace)
        self.triples = [triple] if replace else [*self.triples, triple]
        self.world.contents()
        self.ingest()

    @rule(threshold=st.sampled_from([0.2, 0.5, 0.7]))
    def set_threshold(self, threshold):
        self.threshold = threshold
        self.ingest()

    @rule(
        name=NAMES,
        old=st.sampled_from([".", " in ", "John"]),
        new=st.sampled_from([", they say.", " in  ", "Jon"]),
    )
    def reword(self, name, old, new):
        if (path := self.world.docs / f"{name}.txt").exists():
            path.write_text(path.read_text().replace(old, new, 1))
            self.ingest()

    @rule(ignore=st.sampled_from(["", "was born in", "lives in"]))
    def change_setup(self, ignore):
        self.ignore = ignore
        self.ingest()

    @rule()
    def move_everything(self):
        world = self.world
        world.folder = world.folder.rename(f"{world.folder}m")
        world.docs, world.model = world.folder / "docs", world.folder / "model"
        world.store = Store(world.folder / "kbpop-store")
        self.ingest()

    @rule(throw_away=st.booleans())
    def rebuild(self, throw_away):
        before = self.world.contents()
        if throw_away:
            shutil.rmtree(next(self.world.store.folder.data.glob("view-*")))
        else:
            self.world.kb.rebuild()
        assert self.world.contents() == before

    @rule(picks=st.lists(st.tuples(PICK, PICK, st.sampled_from(VERDICTS)), min_size=1, max_size=3))
    def give_verdicts(self, picks):
        kb = self.world.kb
        for one, other, action in picks:
            claims = kb.claims("all")
            claim, target = claims[one % len(claims)], claims[other % len(claims)].subject.iri
            if action in ("accept", "reject"):
                getattr(kb, action)(claim)
            elif action in ("relink", "link to new"):
                kb.relink(claim, "subject", target if action == "relink" else None)
            elif target != claim.subject.iri:
                (partial(kb.merge, force=True) if action == "merge" else kb.split)(claim.subject.iri, target)

    @rule(picks=st.lists(st.tuples(PICK, st.sampled_from(CORRECTIONS)), min_size=1, max_size=3))
    def put_right(self, picks):
        kb = self.world.kb
        for pick, correction in picks:
            claims = kb.claims("conflict") if pick % 2 else []
            claims = claims or kb.claims("all")
            with suppress(KbpopError):  # many do not suit their claim
                correction(kb, claims[pick % len(claims)])
        self.world.contents()

    def standing(self):
        return journal.in_force(journal.read(self.world.store.folder.journal))

    @precondition(standing)
    @rule(pick=PICK)
    def undo(self, pick):
        self.world.kb.undo(self.standing()[pick % len(self.standing())].id)

    def teardown(self):
        if self.world.store.path.exists():
            fresh = World(self.world.folder / "fresh", self.world.docs)
            fresh.store.folder.create()
            shutil.copy(self.world.store.folder.journal, fresh.store.path)
            if self.triples:
                fresh.load("\n".join(self.triples))
            fresh.ingest(min_confidence=self.threshold, ignore=self.ignore)
            assert self.world.contents() == fresh.contents()
        shutil.rmtree(self.world.folder)


def test_any_history_ends_as_a_fresh_ingest_of_the_final_folder(world):
    histories = int(os.environ.get("KBPOP_HISTORIES", "4"))
    run_state_machine_as_test(
        lambda: History(world.folder), settings=settings(max_examples=histories, stateful_step_count=10)
    )
