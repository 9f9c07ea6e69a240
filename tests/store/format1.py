"""A store that release 0.1.0 made with the rule-based plugins, its documents, and what it exported."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

_MADE_IN = b"/tmp/format1"


def unpack(world):
    """As if it had been made in the world's folder."""
    with tarfile.open(Path(__file__).with_name("format1.tar.xz")) as archive:
        archive.extractall(world.folder, filter="data")
    with closing(sqlite3.connect(world.store.path / "catalogue.sqlite")) as db, db:
        db.create_function("moved", 1, lambda path: path.replace(_MADE_IN, bytes(world.folder)))
        db.execute("UPDATE files SET path = moved(path)")
        db.execute("UPDATE runs SET model_folder = moved(model_folder)")
