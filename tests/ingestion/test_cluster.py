import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from kbpop.ingestion import flow
from kbpop.plugin import KbpopError
from tests.store.world import World, wait_until

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_same_facts_as_a_local_run(world, monkeypatch):
    monkeypatch.setattr(flow, "BATCH_CHARACTERS", 1)
    local = World(world.folder / "local", world.docs)
    for each in (world, local):
        each.load("yago:Oslo yago:isLocatedIn yago:Norway .")
    world.write(**{f"d{n}": f"John Smith was born in 19{n % 3}0. He lives in Oslo." for n in range(12)})
    world.write(d5="We wait here. Mara Voss lives in Oslo.")
    contact = world.folder / "scheduler.json"
    shared = (
        "--scheduler-file",
        contact,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    )

    with ExitStack() as stack:

        def dask(*arguments, **environment):
            command = [sys.executable, "-m", "dask", *map(str, (*arguments, *shared))]
            process = stack.enter_context(
                subprocess.Popen(command, env=os.environ | environment, cwd=world.folder)
            )
            stack.callback(process.kill)
            return process

        background = stack.enter_context(ThreadPoolExecutor())
        dask("scheduler", "--port", 0)
        homes = [world.folder / name for name in ("one", "two")]
        workers = [
            dask(
                "worker",
                "--nthreads",
                1,
                "--no-nanny",
                "--local-directory",
                home,
                KBPOP_MENDED=f"{home}.mended",
            )
            for home in homes
        ]
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        run = background.submit(world.ingest, scheduler=address)

        wait_until(lambda: run.done() or any(world.folder.glob("*.waiting")), 300)
        assert not run.done(), run.result()
        assert all(list(home.rglob("model.json")) and list(home.rglob("index.json")) for home in homes)
        stuck = int((world.folder / "two.mended.waiting").exists())
        workers[stuck].send_signal(signal.SIGKILL)
        for name in ("one.mended", "two.mended", "mended"):
            (world.folder / name).touch()
        report = run.result(timeout=300)
        assert not list(homes[1 - stuck].rglob("model.json"))

    assert (report.documents, report.failed) == (12, 0)
    local.ingest()
    assert world.contents() == local.contents()


def test_a_scheduler_that_is_not_there_gets_a_message(world, monkeypatch):
    monkeypatch.setattr("kbpop.runtime.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused, pytest.raises(KbpopError, match="cannot reach the Dask scheduler"):
        unused.bind(("127.0.0.1", 0))
        world.write(a="Mara Voss lives in Oslo.").ingest(
            scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        )
