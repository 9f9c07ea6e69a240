"""Finding the spaCy model, and fetching the default one into the user's cache."""

import os
import tempfile
from pathlib import Path

from kbpop.cache import cache_folder
from kbpop.plugin import KbpopError

_NAME, _VERSION = "en_core_web_sm", "3.8.0"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def chosen_model() -> str:
    """The spaCy package or folder that `KBPOP_PARSER` names, else the default's name."""
    return os.environ.get("KBPOP_PARSER") or f"{_NAME}-{_VERSION}"


def locate_model() -> str | Path:
    """What to give `spacy.load`."""
    import asyncio

    from filelock import FileLock

    if os.environ.get("KBPOP_PARSER"):
        return chosen_model()
    folder = cache_folder("parser") / chosen_model()
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            try:
                asyncio.run(_fetch(folder))
            except Exception as error:
                raise KbpopError(
                    f"could not fetch the parser model {_NAME} from conda-forge: {error}. "
                    "Without a network, set KBPOP_PARSER to a spaCy package or folder."
                ) from error
    return folder


async def _fetch(folder: Path) -> None:
    from rattler import Client, Gateway, package_streaming

    wanted = f"spacy-model-{_NAME} =={_VERSION}"
    found = await Gateway().query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    [package] = [p for source in found for p in source if p.sha256 == bytes.fromhex(_SHA256)]
    with tempfile.TemporaryDirectory(dir=folder.parent) as staging:
        await package_streaming.download_and_extract(Client(), package.url, Path(staging), package.sha256)
        Path(staging, "site-packages", _NAME, folder.name).rename(folder)
