import json

import pytest

from kbpop import KbpopError
from kbpop.ingestion import migration
from tests.store import format1


@pytest.fixture
def old(world):
    format1.unpack(world)
    return world


def listing(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not path.name.endswith(("-shm", "-wal"))}


def test_a_store_of_format_1_opens_with_its_claims_verdicts_and_kb(old):
    kb, saved = old.kb, lambda name: json.loads((old.folder / name).read_bytes())
    kb.export(old.folder / "migrated.jsonl", status="all")
    assert (old.folder / "migrated.jsonl").read_text() == (old.folder / "claims.jsonl").read_text()
    assert [[v.id, v.decision, v.time, v.reviewer, v.note] for v in kb.verdicts()] == saved("verdicts.json")
    added = "?p = owl:sameAs || EXISTS { GRAPH kbp:labels { ?s ?p ?o } }"  # format 1 had neither
    triples = kb.query(f"SELECT ?s ?p ?o {{ ?s ?p ?o FILTER (!({added})) }}").terms
    assert sorted(" ".join(map(str, triple)) for triple in triples) == saved("quads.json")
    assert not {"kb", "snapshots", "kbpop-migration"} & {path.name for path in old.store.path.iterdir()}
    old.contents()


def test_it_goes_on_as_any_other_and_replaces_nothing_for_want_of_its_old_options(old, caplog):
    before = old.claims()
    report = old.kb.ingest(old.docs, workers=0)
    assert (report.documents, report.failed, old.claims()) == (0, 0, before)
    assert "does not know which options" in caplog.text
    old.write(namesake="Tom Rile was born in 1960.").ingest()
    assert len([claim for claim in old.claims() if claim.confirmed]) == 2
    assert (
        old.claim("Oslo (30)").subject.iri
        == old.claim("Reyle").object.iri
        != old.claim("Rile was born in 1960").subject.iri
    )
    assert old.claim("lives in Paris").object.iri.endswith("Paris_Texas")
    old.load("yago:Ada_Lind yago:livesIn yago:Oslo .")
    old.kb.forget(old.docs / "rumour.txt")
    assert not any(
        b"gossip" in data or b"was born in Paris" in data for data in listing(old.store.path).values()
    )
    while old.kb.verdicts():
        old.kb.undo()
    old.contents()


def test_a_failed_migration_leaves_the_old_store_and_a_persons_files(old, monkeypatch):
    (own := old.store.path / "kb" / "mine.ttl").write_text("Years of work.")
    before = listing(old.store.path)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(migration, "_anchored", lambda *_: 1 / 0)
        old.kb.status()
    assert listing(old.store.path) == before
    assert old.kb.status().documents == 7
    assert own.exists()


@pytest.mark.parametrize("part", ["verdicts.sqlite", "catalogue.sqlite"])
def test_a_damaged_one_is_not_migrated(old, part):
    (old.store.path / part).unlink()
    before = listing(old.store.path)
    with pytest.raises(KbpopError, match=f"damaged: {part}"):
        old.kb.status()
    assert listing(old.store.path) == before
