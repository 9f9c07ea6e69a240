import os
import signal

import psutil
import pytest

from kbpop.api.review import judge
from kbpop.ingestion import flow
from tests.store.world import World, registry, wait_until

BORN = "Mara Voss was born in Lyon."


def test_a_plugin_that_fails_is_named_with_the_document_which_keeps_its_claims_and_stays_due(world):
    world.write(a=BORN).ingest()
    world.write(
        a="We raise here. Mara Voss lives in Turin.",
        b="We have a bad span here.",
        c="Ivo Brandt lives in Oslo.",
    )
    raised, bad = world.ingest().failures
    assert all(part in raised for part in ("a.txt", "'phrases'", "as asked"))
    assert all(part in bad for part in ("b.txt", "'capitals'", "span"))
    assert world.facts() == {"mara_voss wasBornIn lyon", "ivo_brandt livesIn oslo"}
    (world.folder / "mended").touch()
    assert world.ingest().documents == 1
    assert world.facts() == {"mara_voss livesIn turin", "ivo_brandt livesIn oslo"}


def test_a_plugin_that_kills_its_process_is_named_and_stops_nothing_else(world, monkeypatch):
    monkeypatch.setattr(flow, "BATCH_CHARACTERS", 1)
    (world.docs / "a.paged").write_text("We die here. Ada Lind lives in Turin.")
    world.write(b=BORN, c="We die here. Ivo Brandt lives in Oslo.")
    reader, extractor = world.ingest(workers=1).failures
    assert all(part in reader for part in ("a.paged", "died in plugin 'paged'"))
    assert all(part in extractor for part in ("c.txt", "died in plugin 'phrases'"))
    assert world.facts() == {"mara_voss wasBornIn lyon"}
    (world.folder / "mended").touch()
    assert world.ingest().documents == 2


def test_a_plugin_that_cannot_be_imported_is_named(world, kbpop, monkeypatch):
    (broken := world.folder / "broken").mkdir()
    (broken / "kbpop_rules.py").write_text("import a_missing_library")
    monkeypatch.setenv("PYTHONPATH", f"{broken}{os.pathsep}{os.environ['PYTHONPATH']}")
    world.write(a=BORN)
    assert "'rules' failed to load" in kbpop("ingest", "docs", "--model", "model", status=1).stderr


def test_documents_keep_their_claims_while_a_broken_package_may_be_what_changed_the_setup(world, monkeypatch):
    world.write(a=BORN).ingest()
    monkeypatch.setitem(registry().failures, "extras", "ImportError: gone")
    assert not world.ingest().failed
    [failure] = world.write(b="Ivo Brandt lives in Oslo.").ingest(ignore="was born in").failures
    assert "a.txt" in failure and "KBPOP_DISABLE=extras" in failure
    assert world.facts() == {"mara_voss wasBornIn lyon", "ivo_brandt livesIn oslo"}
    monkeypatch.delitem(registry().failures, "extras")
    assert world.ingest(ignore="was born in").documents == 1


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_during_an_ingest_readers_and_verdicts_work_and_stopping_it_loses_nothing(world, kbpop, how):
    world.write(a=BORN).ingest()
    world.write(b="We wait here. Ivo Brandt lives in Oslo.")
    with world.start("ingest", world.docs, "--model", world.model) as command:
        try:
            wait_until((world.folder / "mended.waiting").exists)
            children = psutil.Process(command.pid).children()
            if how == signal.SIGINT:
                assert "lyon" in kbpop("query", "SELECT ?c { ?p yago:wasBornIn ?c }").stdout
                assert "another kbpop command is writing" in kbpop("forget", "a.txt", status=1).stderr
            judge(world.store, [world.claim("Lyon").id], "reject")
            wait_until(lambda: not world.facts())
        finally:
            command.send_signal(how)
        assert "Traceback" not in command.communicate(timeout=60)[1]
    assert command.returncode
    wait_until(lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children))
    (world.folder / "mended").touch()
    assert world.ingest().documents == 1
    assert world.statuses() == {"a Lyon": "rejected", "b Oslo": "new"}


def test_two_workers_give_the_same_store_as_one_process(world, monkeypatch):
    world.write(**{f"d{n}": f"John Smith was born in 19{n % 3}0. He lives in Oslo (6{n})." for n in range(9)})
    alone = World(world.folder / "alone", world.docs)
    alone.ingest()
    monkeypatch.setattr(flow, "BATCH_CHARACTERS", 1)
    assert world.ingest(workers=2).documents == 9
    assert world.contents() == alone.contents()
