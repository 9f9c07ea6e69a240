"""The files that the recipe's steps read and write."""

import gc
import json
import pickle
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import smart_open

LABELS = Path(__file__).parent / "labels"


def read_lines(path: Path) -> list[dict[str, Any]]:
    with smart_open.open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_lines(records: Iterable[Mapping[str, Any]], path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def keep(items: Iterable[Any], path: Path) -> None:
    """Examples and analyses pass from step to step as pickles, which only the recipe itself reads."""
    path.write_bytes(pickle.dumps(list(items)))


def kept(*paths: Path) -> list[Any]:
    """The items of some pickles, or of all those in a folder."""
    files = [file for path in paths for file in (sorted(path.glob("*.pickle")) if path.is_dir() else [path])]
    gc.disable()  # it would walk millions of new objects again and again
    items = [item for file in files for item in pickle.loads(file.read_bytes())]
    gc.freeze()
    gc.enable()
    return items
