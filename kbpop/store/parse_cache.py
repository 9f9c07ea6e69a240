"""The file in which training keeps its parses. Processes share it, and it is no part of any store."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path


class ParseCache:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=600)
        self._db.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, tokens BLOB)")

    def get(self, key: bytes) -> bytes:
        """Empty if there is none."""
        return next(
            (value for (value,) in self._db.execute("SELECT tokens FROM parses WHERE key = ?", (key,))), b""
        )

    def put(self, items: Iterable[tuple[bytes, bytes]]) -> None:
        with self._db:
            self._db.executemany("REPLACE INTO parses VALUES (?, ?)", items)

    def close(self) -> None:
        self._db.close()
