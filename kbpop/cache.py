"""The user's cache: downloaded models and parses, all of which can be made again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("KBPOP_CACHE") or user_cache_path("kbpop")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
