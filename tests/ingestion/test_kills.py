"""KBPOP_KILLS sets the number of kills."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count, cycle, groupby
from pathlib import Path

import pytest

from kbpop import KbpopError
from kbpop.api.loading import load
from tests.store import format1
from tests.store.world import HEADER, World

KILLS = int(os.environ.get("KBPOP_KILLS", "6"))
MIGRATE = {"migrate": True}
PLACES = ("Lyon", "Paris", "Oslo")


class Trial:
    """A store with old documents and an old KB, and commands that bring it up to date."""

    def __init__(self, world, victim):
        self.world, self.victim = world, victim
        world.load("yago:Ada_Lind yago:wasBornIn yago:Lyon .")
        world.write(secret="Ada Lind died in Turin, an xylophonist.", **self.texts(range(6), 0)).ingest()
        world.kb.accept(world.claim("xylophonist"), note="xylophonist")
        (world.docs / "d0.txt").unlink()
        world.write(**self.texts(range(3, 14), 1))
        kb = world.folder / "newer.ttl"
        kb.write_text(
            HEADER + "yago:Ada_Lind yago:livesIn yago:Lyon . yago:Paris yago:isLocatedIn yago:Lyon ."
        )
        ingest = {"docs": str(world.docs), "model": str(world.model)}
        forget = {"forget": str(world.docs / "secret.txt")}
        self.commands = [ingest, {"kb": str(kb)}, forget, MIGRATE, ingest, {"kb": str(kb), "replace": True}]
        format1.unpack(old := World(world.folder / "old"))
        self.old = old.store.path
        self.original = shutil.copytree(world.store.path, world.folder / "original")
        self.before = world.contents()

    @staticmethod
    def texts(numbers, edition):
        return {
            f"d{n}": f"Ada Lind lives in {PLACES[(n + edition) % 3]}. "
            f"John Smith was born in 19{n % 2}{edition}."
            for n in numbers
        }

    def run(self, command, kill_after=None):
        """From the original store. Returns how it ended, its last reported commit, and its time."""
        shutil.rmtree(self.world.store.path)
        shutil.copytree(self.old if "migrate" in command else self.original, self.world.store.path)
        print(
            json.dumps({"store": str(self.world.store.path), **command}), file=self.victim.stdin, flush=True
        )
        _, pid = json.loads(self.victim.stdout.readline())
        started, committed = time.monotonic(), 0
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(pid, signal.SIGKILL)
        for event, number in map(json.loads, self.victim.stdout):
            if event == "ended":
                return number, committed, time.monotonic() - started
            committed = number

    def check_and_finish(self, command, committed, after):
        world = self.world
        found = world.contents()
        assert "migrate" in command or world.kb.status().version >= committed
        if "kb" in command:
            assert found in (self.before, after)
            load(world.store.path, [command["kb"]], replace=command.get("replace", False))
        elif "forget" in command:
            assert found in (self.before, after)
            with suppress(KbpopError):  # it may be gone already, and then only the erasing is finished
                world.kb.forget(command["forget"])
            files = (path for path in world.store.path.rglob("*") if path.is_file())
            assert not any(b"xylophonist" in path.read_bytes() for path in files)
        elif "migrate" in command:
            assert found == after
            assert not {"kb", "snapshots", "kbpop-migration"} & {
                path.name for path in world.store.path.iterdir()
            }
        else:
            assert readings(found) <= readings(self.before) | readings(after), "a document is half written"
            world.ingest(prune=True)
        assert world.contents() == after
        assert sorted(path.name[:2] for path in world.store.folder.data.glob("[!e]*")) == ["kb", "vi"]


def readings(contents):
    claims = map(json.loads, contents[0])
    return {frozenset(claim["id"] for claim in own) for _, own in groupby(claims, lambda c: c["document"])}


@pytest.fixture
def trial(world):
    script = Path(__file__).with_name("victim.py")
    with subprocess.Popen(
        [sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as victim:
        yield Trial(world, victim)


def test_after_a_kill_or_a_full_disk_the_store_opens_and_a_rerun_equals_an_unbroken_run(trial):
    unbroken = []
    for command in trial.commands:
        status, _, seconds = trial.run(command)
        assert status == 0
        unbroken.append((command, seconds, trial.world.contents()))
    chance = random.Random(0)
    for _, (command, seconds, after) in zip(range(KILLS), cycle(unbroken)):
        for attempt in count():  # a run that ends before its kill does not count
            status, committed, _ = trial.run(command, chance.uniform(0, seconds * 0.8**attempt))
            if status:
                break
        assert status == signal.SIGKILL
        trial.check_and_finish(command, committed, after)

    # A limit on file size makes writes fail as a full disk does: first Oxigraph's, then the catalogue's.
    for (command, _, after), limit in (
        (unbroken[1], 40_000),
        (unbroken[3], 40_000),
        (unbroken[0], 40_000),
        (unbroken[0], 300_000),
    ):
        status, committed, _ = trial.run({**command, "file_size": limit})
        assert status == 2, f"{command} fails with a message at {limit} bytes"
        trial.check_and_finish(command, committed, after)
