import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kbpop.ingestion import files
from kbpop.plugin import KbpopError

BORN = "Mara Voss was born in Lyon."
LIVES = "Ivo Brandt lives in Oslo."


@pytest.fixture(autouse=True)
def trust_young_files(monkeypatch):
    monkeypatch.setattr(files, "_SETTLED_SECONDS", 0)


def records(*lines):
    return "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)


def test_only_a_change_of_content_settings_or_kb_makes_a_document_due(world):
    assert world.write(a=BORN, b=LIVES).ingest().documents == 2
    before = world.contents()
    assert (world.ingest().documents, world.write(a=BORN).ingest().unchanged) == (0, 2)
    assert world.contents() == before
    assert world.write(a="Mara Voss was born in Oslo.").ingest().documents == 1
    assert world.facts() == {"mara_voss wasBornIn oslo", "ivo_brandt livesIn oslo"}
    assert world.ingest(ignore="lives in").documents == 2
    assert world.facts() == {"mara_voss wasBornIn oslo"}
    world.load("yago:Oslo yago:isLocatedIn yago:Norway .")
    assert world.ingest(ignore="lives in").documents == 2
    assert world.facts() == {"mara_voss wasBornIn Oslo"}


def test_an_edit_that_keeps_size_and_time_is_noticed(world):
    world.write(a=BORN).ingest()
    stat = (world.docs / "a.txt").stat()
    world.write(a=BORN.replace("Lyon", "Oslo"))
    os.utime(world.docs / "a.txt", ns=(stat.st_atime_ns, stat.st_mtime_ns))
    world.ingest()
    assert world.facts() == {"mara_voss wasBornIn oslo"}


def test_with_nothing_due_nothing_heavy_is_loaded_and_no_process_starts(world):
    world.write(a=BORN).ingest()
    script = """
import subprocess, sys
from kbpop.cli import app
from kbpop.ingestion import files
files._SETTLED_SECONDS = 0
subprocess.Popen.__init__ = None
app(["ingest", "docs", "--model", "model"], standalone_mode=False)
assert not {"spacy", "numpy", "numba", "rdflib"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=world.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "0 documents, 1 unchanged" in done.stderr


def test_a_file_is_one_document_however_it_is_reached(world, monkeypatch):
    (world.docs / "sub").mkdir()
    world.write(**{"sub/a": BORN}).ingest()
    monkeypatch.chdir(world.docs)
    (world.folder / "link").symlink_to(world.docs)
    for path in (".", "sub", "sub/a.txt", "../link"):
        assert world.ingest(Path(path)).unchanged == 1
    assert [claim.document for claim in world.claims()] == ["sub/a.txt"]


def test_a_fact_goes_with_its_last_evidence(world):
    world.write(a=BORN, b=BORN).ingest()
    assert world.kb.forget([Path("a.txt")]) == 1
    assert world.facts() == {"mara_voss wasBornIn lyon"}
    assert world.kb.forget([world.docs]) == 1
    assert world.contents() == ([], set())
    assert world.ingest().documents == 2


def test_forget_changes_nothing_if_a_path_is_unknown_or_ambiguous(world):
    (other := world.folder / "docs2").mkdir()
    (other / "a.txt").write_text(LIVES)
    world.write(a=BORN).ingest(world.docs, other)
    for path, message in ((world.folder / "doc", "no such file"), (Path("a.txt"), "several documents")):
        with pytest.raises(KbpopError, match=message):
            world.kb.forget([other, path])
    assert world.kb.forget([world.docs]) == 1
    assert world.facts() == {"ivo_brandt livesIn oslo"}


def test_vanished_files_are_reported_and_pruned_only_under_the_roots_named(world):
    (other := world.folder / "docs2").mkdir()
    (other / "c.txt").write_text("Ada Lind lives in Turin.")
    world.write(a=BORN, b=LIVES).ingest(world.docs, other)
    (world.docs / "a.txt").unlink()
    (other / "c.txt").unlink()
    assert world.ingest().vanished == [world.docs / "a.txt"]
    assert len(world.facts()) == 3
    assert world.ingest(prune=True).retracted == 1
    for path, message in ((other, "holds no documents"), (world.folder / "gone", "no such file")):
        with pytest.raises(KbpopError, match=message):
            world.ingest(world.docs, path, prune=True)
    assert world.facts() == {"ivo_brandt livesIn oslo", "ada_lind livesIn turin"}


def test_records_change_one_by_one(world):
    path = world.docs / "rows.jsonl"
    born, lives = {"id": "1", "text": BORN}, {"id": "2", "text": LIVES}
    path.write_text(records(born, lives))
    world.ingest()
    for lines in ((lives, '{"id": "1", "te'), ('{"id": "1", "te', lives)):
        path.write_text(records(*lines))
        assert (world.ingest().failed, len(world.facts())) == (1, 2), "a damaged record loses nothing"
    path.write_text(records({"id": "3", "text": "Ada Lind lives in Turin."}, lives))
    report = world.ingest()
    assert (report.documents, report.unchanged, report.retracted, report.failed) == (1, 1, 1, 0)
    assert [claim.record for claim in world.claims()] == ["2", "3"]


def test_a_missing_path_is_named_and_makes_no_store(world):
    with pytest.raises(KbpopError, match="gone: no such file"):
        world.ingest(world.folder / "gone")
    assert not world.store.path.exists()
    report = world.write(a=BORN).ingest(world.folder / "gone", world.docs)
    assert (report.documents, report.failed) == (1, 1)


def test_the_users_relations_that_the_model_cannot_extract_are_listed(world):
    world.load(
        """@prefix : <https://example.org/> .
        :cradleOf a owl:ObjectProperty ; owl:inverseOf yago:wasBornIn .
        :inhibits a owl:ObjectProperty . :a :inhibits :b ."""
    )
    assert [relation.name for relation in world.write(a=BORN).ingest().unreachable] == ["inhibits"]
    assert [(c.subject.label, c.predicate) for c in world.claims()] == [
        ("Lyon", "https://example.org/cradleOf")
    ]
