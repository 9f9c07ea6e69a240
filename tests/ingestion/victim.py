"""Runs each command on standard input in a fork that a test may kill, with the parser loaded only once.

It prints the fork's pid, a line after each of its commits, and then how it ended.
"""

import json
import os
import resource
import sys
from contextlib import redirect_stdout
from pathlib import Path

from kbpop import KnowledgeBase
from kbpop.api.loading import load
from kbpop.extraction.parser import shared_parser
from kbpop.extraction.setup import Setup
from kbpop.ingestion import flow
from kbpop.ingestion.ingest import ingest
from kbpop.ingestion.writer import Writer
from kbpop.ontology.bundled import bundled_ontology
from kbpop.plugin import KbpopError
from kbpop.progress import SILENT
from kbpop.registry import Registry
from kbpop.store import Store


def tell(*message):
    os.write(1, f"{json.dumps(message)}\n".encode())


def announced(writer, commit=Writer.commit):
    commit(writer)
    tell("committed", writer.state.view)


def run(store, docs=None, model=None, kb=None, replace=False, forget=None, migrate=False, file_size=None):
    if file_size:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
    if kb:
        load(store, [kb], replace=replace)
    elif forget:
        KnowledgeBase(store).forget(forget)
    elif docs:
        setup = Setup(Path(model), settings={"phrases": {"ignore": ""}})
        ingest(Store(store), [Path(docs)], setup, prune=True, registry=REGISTRY)
    elif migrate:
        KnowledgeBase(store, progress=SILENT).status()


Writer.commit = announced
flow.COMMIT_SECONDS, flow.BATCH_CHARACTERS = 0, 150
REGISTRY = Registry()
shared_parser()
bundled_ontology()
for line in sys.stdin:
    if pid := os.fork():
        tell(
            "ended", os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT).si_status
        )  # unreaped, the pid stays ours
        continue
    tell("started", os.getpid())
    try:
        with redirect_stdout(None):
            run(**json.loads(line))
    except (KbpopError, OSError):
        os._exit(2)
    os._exit(0)
