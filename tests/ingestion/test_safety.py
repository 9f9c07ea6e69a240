"""Nothing is retracted, replaced or deleted because of what is missing, moved or left out."""

import json
import shutil
import sqlite3

import pytest

from kbpop import KbpopError, KnowledgeBase
from kbpop.store import Store

BORN = "Mara Voss was born in Lyon."
LIVES = "Ivo Brandt lives in Oslo."
BOTH = {"mara_voss wasBornIn lyon", "ivo_brandt livesIn oslo"}


def listing(folder):
    return {
        p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and not p.name.endswith(("-shm", "-wal"))
    }


@pytest.mark.parametrize(
    "content", [b"", b"\0" * 4096, b" \n", "Elle est née à Lyon, où elle vit. ".encode() * 20]
)
def test_a_file_that_is_now_skipped_keeps_its_claims_and_fails(world, content):
    world.write(a=BORN, b=LIVES).ingest()
    (world.docs / "a.txt").write_bytes(content)
    for prune in (False, True):
        report = world.ingest(prune=prune)
        assert world.facts() == BOTH
        assert report.failed == 1
        assert "a.txt" in report.failures[0]


def test_a_record_that_is_now_skipped_keeps_its_claims_until_pruned(world):
    def write(**texts):
        lines = (json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())
        (world.docs / "rows.jsonl").write_text("".join(lines))

    write(a=BORN, b=LIVES, c="?", d="Ada Lind lives in Turin.")
    world.ingest()
    write(a=BORN, b=LIVES, c="?")
    assert world.ingest().retracted == 1, "a record that was always skipped holds nothing back"
    write(a=BORN, b="?", c="?")
    assert (world.ingest().failed, world.facts()) == (1, BOTH)
    assert world.ingest(prune=True).retracted == 1


def test_the_store_remembers_its_setup_and_says_when_it_changes(world, caplog):
    (world.docs / "rows.csv").write_text(f"id,text,other\n1,{LIVES},{BORN} She died in Turin.\n")
    options = {"settings": {"csv": {"field": "other"}, "phrases": {"ignore": "died in"}}}
    world.kb.ingest(world.docs, model=world.model, workers=0, **options)
    before = world.contents()
    for options in ({}, {"model": world.model}, {"settings": {"csv": {"field": "other"}}}):
        assert world.kb.ingest(world.docs, workers=0, **options).documents == 0
        assert world.contents() == before
    assert not caplog.text
    world.kb.ingest(world.docs, workers=0, settings={"phrases": {"ignore": ""}})
    assert "setup changes" in caplog.text
    assert world.facts() == {"mara_voss wasBornIn lyon", "mara_voss diedIn turin"}
    world.kb.ingest(world.docs, model=world.model, workers=0, reset_setup=True)
    assert world.kb.status().setup == f"--model {world.model}"


def test_a_remembered_model_that_is_gone_replaces_nothing(world):
    world.write(a=BORN).ingest()
    shutil.rmtree(world.model)
    with pytest.raises(KbpopError, match=r"no model here.*--reset-setup"):
        world.kb.ingest(world.docs, workers=0)
    assert [claim.extractor for claim in world.claims()] == ["phrases"]


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_a_store_moves_together_with_its_documents_and_model(world, tmp_path_factory, how):
    world.write(a=BORN, b="Brandt lives in Oslo.").ingest()
    world.kb.accept(kept := world.claim("Oslo"))
    place = tmp_path_factory.mktemp("elsewhere") / "renamed"
    how(world.folder, place)
    world.store, world.docs, world.model = Store(place / "kbpop-store"), place / "docs", place / "model"
    report = world.write(a="Mara Voss was born in Paris.").ingest()
    assert (report.documents, report.unchanged, report.vanished) == (1, 1, [])
    assert world.statuses() == {"a Paris": "new", "b Oslo": "new"}
    assert (world.claim("Oslo").id, world.claim("Oslo").confirmed) == (kept.id, True)


def test_files_of_one_name_are_told_apart_for_as_long_as_both_are_there(world):
    folders = [world.folder / year / "reports" for year in ("2023", "2024")]
    for folder, text in zip(folders, (BORN, LIVES), strict=True):
        folder.mkdir(parents=True)
        (folder / "report.txt").write_text(text)
        world.ingest(folder)
    names = ["2023/reports/report.txt", "2024/reports/report.txt"]
    assert [claim.document for claim in world.claims()] == names
    assert sorted(path for (path,) in world.kb.query("SELECT ?path { ?document kbp:path ?path }")) == names
    world.kb.forget(names[0])
    assert [claim.document for claim in world.claims()] == ["report.txt"]
    world.contents()


@pytest.mark.parametrize("absence", ["mount point", "link to a folder", "link to a file"])
def test_pruning_leaves_what_is_on_a_disk_that_is_away(world, absence):
    disk, place = world.folder / "disk", world.docs / "sub"
    disk.mkdir()
    (disk / "b.txt").write_text(LIVES)
    if absence == "mount point":
        disk = disk.rename(place)
    elif absence == "link to a folder":
        place.symlink_to(disk)
    else:
        (place := world.docs / "b.txt").symlink_to(disk / "b.txt")
    world.write(a=BORN).ingest()
    shutil.rmtree(disk)
    if absence == "mount point":
        place.mkdir()
    report = world.ingest(prune=True)
    assert world.facts() == BOTH
    assert report.out_of_reach == [place]
    place.rmdir() if absence == "mount point" else place.unlink()
    assert world.ingest(prune=True).retracted == 1


@pytest.mark.parametrize("typed", ["", "./a.txt", "a.txt"])
def test_forget_takes_no_path_for_another(world, kbpop, typed):
    world.write(a=BORN).ingest()
    if typed == "a.txt":
        (world.folder / typed).write_text("This one was never ingested.")
    kbpop("forget", typed, status=1)
    assert world.facts()


def test_a_store_in_the_working_directory_leaves_its_owners_folders_alone(world, tmp_path_factory):
    world.store = Store(home := tmp_path_factory.mktemp("home"))
    world.write(a=BORN).ingest()
    own = [home / name for name in ("work/notes.txt", "kb/drafts/kb.ttl", "snapshots/7/photo.png")]
    for path in own:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Years of work.")
    world.load("yago:Oslo yago:isLocatedIn yago:Norway .")
    world.kb.forget(world.docs)
    assert [path.exists() for path in own] == [True] * 3


def test_a_verdict_that_a_killed_command_recorded_is_in_the_next_export(world, monkeypatch):
    world.write(a=BORN).ingest()
    connect = sqlite3.connect

    def die_at_the_lock(path, *arguments, **options):
        if str(path).endswith("writer.lock"):
            raise KeyboardInterrupt
        return connect(path, *arguments, **options)

    claim = world.claim("Lyon")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sqlite3, "connect", die_at_the_lock)
        world.kb.reject(claim)
    assert world.kb.claims() == []


@pytest.mark.parametrize("emptied", [False, True])
@pytest.mark.parametrize("part", ["verdicts.sqlite", "catalogue.sqlite", "kbpop-store.json"])
def test_a_store_that_has_lost_a_part_is_named_as_damaged_and_left_untouched(world, part, emptied):
    world.load("yago:Oslo yago:isLocatedIn yago:Norway .")
    world.write(a=BORN, b=LIVES).ingest()
    world.kb.accept(world.claim("Oslo"))
    claim, path = world.claim("Lyon"), world.store.path / part
    path.write_bytes(b"") if emptied else path.unlink()
    before, kb = listing(world.store.path), KnowledgeBase(world.store.path)
    for use in (lambda: kb.reject(claim), kb.claims, kb.status, world.ingest, lambda: world.load("")):
        with pytest.raises(KbpopError, match=f"damaged.*{part}"):
            use()
    assert listing(world.store.path) == before


def test_the_queue_prints_in_an_ascii_locale(world, kbpop):
    world.write(a="Émile Roux was born in Lyon.").ingest()
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "mile Roux" in kbpop("review", "list", env=locale).stdout
    assert "mile Roux" in kbpop("explain", "Roux", env=locale).stdout
