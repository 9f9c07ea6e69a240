"""Each check catches the fault that it is for."""

import itertools
import pickle
from dataclasses import dataclass, field

import pytest

from kbpop.plugin import Claim, Document, Extractor, Linker, Mention, Reader, Recogniser, Span, Trainable
from kbpop.testing import check_plugin, facts

BORN_IN = "http://yago-knowledge.org/resource/wasBornIn"


class Sound(Extractor):
    name, relations = "sound", (BORN_IN,)

    def extract(self, batch, ontology):
        return [
            [Claim(found[0], BORN_IN, found[1], self.score(batch)) for found in a.by_sentence if found[1:]]
            for a in batch
        ]

    def score(self, batch):
        return 0.9


class Restless(Sound):
    def __init__(self):
        self.calls = itertools.count(1)

    def score(self, batch):
        return 1 / next(self.calls)


class Nosy(Sound):
    def score(self, batch):
        return 1 / len(batch)


class Undeclared(Sound):
    relations = (BORN_IN, "https://example.org/unheard-of")


class Silent(Sound):
    def extract(self, batch, ontology):
        return [[] for _ in batch]


@dataclass
class Unwritable(Sound):
    words: set = field(default_factory=set)


class Forgetful(Sound, Trainable):
    learnt = 0.1

    def score(self, batch):
        return self.learnt

    def fit(self, examples, kb):
        self.learnt = 0.8

    def save(self, folder):
        pass

    def load(self, folder):
        pass


class Pickling(Forgetful):
    def save(self, folder):
        (folder / "weights").write_bytes(pickle.dumps(self.learnt))


class CountsBytes(Recogniser):
    name = "bytes"

    def recognise(self, batch, kb):
        return [
            [Mention(a.tokens.starts[-1], len(a.document.text.encode()))] if a.tokens else [] for a in batch
        ]


class Careless(Linker):
    name = "careless"

    def link(self, batch, kb):
        return [[] for _ in batch]


class Brittle(Reader):
    name, suffixes = "brittle", (".log",)

    def read(self, stream):
        yield Document(stream.read().decode())


class Overreaching(Brittle):
    def read(self, stream):
        yield Document("short", blocks=(Span(0, 9),))


@pytest.mark.parametrize(
    ("plugin", "complaint"),
    [
        (Restless, "determinism"),
        (Nosy, "batching"),
        (Undeclared, "no ontology has https://example.org/unheard-of"),
        (Silent, "finds nothing"),
        (Unwritable, "must be JSON"),
        (Forgetful, "save and load"),
        (Pickling, "holds a pickle"),
        (CountsBytes, "spans"),
        (Careless, "belongs to no entity"),
        (Brittle, "UnicodeDecodeError"),
        (Overreaching, "outside the text"),
    ],
)
def test_a_fault_is_named(plugin, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_plugin(plugin())


def test_a_sound_plugin_passes_and_facts_are_those_that_the_host_keeps():
    check_plugin(Sound())
    assert facts(Sound(), "[Ines Reyle|PER] was born in [Oslo|LOC].") == {("Ines Reyle", "wasBornIn", "Oslo")}
    assert facts(Sound(), "[Ines Reyle|PER] was not born in [Oslo|LOC].") == set()
    assert facts(Sound(), "[Oslo|LOC] was born in [Ines Reyle|PER].") == set()
