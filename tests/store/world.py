"""A folder of documents and a store, with the rule-based plugins of plugins/ in place of a trained model."""

import io
import json
import os
import subprocess
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path

import pyoxigraph as ox
import pytest

from kbpop import KnowledgeBase
from kbpop.api.loading import load
from kbpop.extraction.setup import Setup
from kbpop.ingestion.ingest import ingest
from kbpop.ingestion.opening import reading
from kbpop.model import Model
from kbpop.ontology.bundled import bundled_ontology
from kbpop.registry import Registry
from kbpop.store import Store
from kbpop.store.catalogue import STATUSES
from kbpop.store.vocabulary import ALIASES, EXTRACTED, KB, KBP, PREFIXES, RUNS, YAGO
from kbpop.views import export

PLUGINS = Path(__file__).parent / "plugins"
HEADER = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
registry = cache(Registry)


class World:
    def __init__(self, folder, docs=None):
        self.folder = folder
        self.docs = docs or folder / "docs"
        self.docs.mkdir(parents=True, exist_ok=True)
        self.store = Store(folder / "kbpop-store")
        self.model = folder / "model"
        self.model.mkdir(parents=True)
        Model(self.model, ner="capitals", relations=("phrases",)).save(bundled_ontology())

    @property
    def kb(self):
        return KnowledgeBase(self.store.path)

    def write(self, **texts):
        for name, text in texts.items():
            (self.docs / f"{name}.txt").write_text(text, encoding="utf-8", newline="")
        return self

    def ingest(self, *paths, ignore="", workers=None, **options):
        """In this process, unless `workers` or a scheduler is given."""
        setup = Setup(self.model, settings={"phrases": {"ignore": ignore}})
        own = None if workers or "scheduler" in options else registry()
        return ingest(self.store, paths or [self.docs], setup, workers=workers, registry=own, **options)

    def load(self, turtle, **options):
        (self.folder / "kb.ttl").write_text(HEADER + turtle, encoding="utf-8")
        return load(self.store.path, [self.folder / "kb.ttl"], **options)

    def load_one_home(self):
        """An ontology in which a person lives in one place at a time."""
        ontology = self.folder / "one-home.ttl"
        ontology.write_text(
            f'{HEADER}yago:livesIn a owl:ObjectProperty, owl:FunctionalProperty ; rdfs:label "lives in" .'
        )
        return self.load("", ontology=ontology)

    def start(self, *arguments, **options):
        """The command line, in the background."""
        environment = os.environ | {"KBPOP_STORE": str(self.store.path)}
        command = [sys.executable, "-m", "kbpop", *map(str, arguments)]
        return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True, **options)

    def claims(self, *statuses):
        with reading(self.store) as snapshot:
            return list(export.claims(snapshot, statuses or STATUSES))

    def claim(self, words):
        [found] = [claim for claim in self.claims() if words in f"{claim.document} {claim.evidence.text}"]
        return found

    def statuses(self):
        """Each claim's status, by its document and object."""
        return {f"{Path(c.document).stem} {c.object.label}": c.status for c in self.claims()}

    def facts(self):
        """The new facts, with IRIs cut to their last part."""
        with reading(self.store) as snapshot:
            triples = [t for t in export.facts(snapshot) if t.predicate.value.startswith(YAGO)]
        return {" ".join(term.value.rpartition("/")[2] for term in triple) for triple in triples}

    def exported(self, format, facts=False, **options):
        out = io.BytesIO()
        with reading(self.store) as snapshot:
            (export.export_facts if facts else export.export_claims)(snapshot, out, format, **options)
        return out.getvalue().decode()

    def contents(self):
        """All that two stores with the same history must agree on. The store is checked on the way."""
        claims = [json.dumps(claim.as_json()) for claim in self.claims()]
        with reading(self.store) as snapshot:
            quads = set(snapshot.rdf)
            assert max(Counter(quad.triple for quad in quads).values(), default=1) == 1, (
                "a triple is in two graphs"
            )
            exported = {
                q
                for q in export.claim_quads(snapshot, STATUSES, notes=True)
                if ox.Quad(*q.triple, KB) not in quads
            }
            assert exported <= quads
            claimless = {q.graph_name for q in quads - exported} - {KB, RUNS}
            assert not claimless & {q.graph_name for q in exported}, "the RDF has what the catalogue lacks"
            documents = snapshot.db.execute("SELECT count(*) FROM documents").fetchone()[0]
            assert documents == sum(quad.object == ox.NamedNode(f"{KBP}Document") for quad in quads)
            for table in ("standings", "facts"):
                counted = snapshot.db.execute(
                    f"SELECT predicate, status, count(*) FROM {table} GROUP BY 1, 2"
                )
                tallied = snapshot.db.execute(
                    "SELECT first, second, count FROM tallies WHERE rows = ? AND count", (table,)
                )
                assert set(counted) == set(tallied)
        stated = {(c.subject.iri, c.predicate, c.object.iri or c.object.value) for c in self.claims("new")}
        stated |= {(o, p, s) for s, p, o in stated if p.endswith("isMarriedTo")}
        extracted = {tuple(t.value for t in q.triple) for q in quads if q.graph_name == EXTRACTED}
        assert stated == {triple for triple in extracted if triple[1].startswith(YAGO)}
        return claims, {
            str(q)
            for q in quads
            if q.graph_name not in (RUNS, ALIASES) and "wasGeneratedBy" not in q.predicate.value
        }


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(PLUGINS)
    monkeypatch.setenv("PYTHONPATH", str(PLUGINS))
    monkeypatch.setenv("KBPOP_MENDED", str(tmp_path / "mended"))
    return World(tmp_path)
