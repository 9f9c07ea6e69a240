import pyoxigraph as ox
import pytest

from kbpop.api.loading import load
from kbpop.progress import Progress
from kbpop.store import Store
from kbpop.store.vocabulary import PREFIXES
from tests.kb.servers import oxigraph, scripted, server, virtuoso
from tests.store.world import world

__all__ = ["oxigraph", "scripted", "server", "virtuoso", "world"]

PREFIXES = PREFIXES | {
    "ex": "http://example.org/",
    "sh": "http://www.w3.org/ns/shacl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "kb": "urn:kbpop:kb/",
}


class Bench(Progress):
    """A store, the files that go into it, and the notes that loading makes."""

    header = " ".join(f"@prefix {prefix}: <{iri}> ." for prefix, iri in PREFIXES.items()) + " "
    """On one line, so that it moves no line number."""

    def __init__(self, folder):
        self.folder = folder
        self.store = Store(folder / "store")
        self.notes = []

    def note(self, message):
        self.notes.append(message.replace(f"{self.folder}/", ""))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def load(self, *paths, **options):
        return load(self.store.path, paths, progress=self, **options)

    def turtle(self, text, **options):
        return self.load(self.write("kb.ttl", self.header + text), **options)

    @property
    def kb(self):
        with self.store.read() as snapshot:
            return snapshot.knowledge

    def types(self):
        return dict(self.kb.names())

    def triples(self):
        with self.store.read() as snapshot:
            quads = snapshot.rdf.quads_for_pattern(None, None, None, ox.DefaultGraph())
            return {self.short(str(quad.triple)) for quad in quads}

    @staticmethod
    def short(text):
        for prefix, iri in PREFIXES.items():
            text = text.replace(iri, prefix + ":")
        return text.replace("<", "").replace(">", "")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture(scope="module")
def shared_bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("kb"))
