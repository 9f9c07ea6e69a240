"""Finding the spaCy model, and fetching the default one into the user's cache."""

import os
import tempfile
from pathlib import Path
from typing import Any

from kbpop.cache import cache_folder
from kbpop.plugin import KbpopError

_NAME, _VERSION = "en_core_web_sm", "3.8.0"
_CHANNEL = "conda-forge"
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


def conda_channel() -> str:
    """The URL of the mirror that conda or mamba is set to use for conda-forge, or else the channel's name."""
    import yaml

    home = Path.home()
    files: list[str | Path] = ["/etc/conda/.condarc", "/etc/conda/condarc", "C:/ProgramData/conda/.condarc"]
    files += [
        Path(os.environ[name], ".condarc")
        for name in ("CONDA_ROOT", "MAMBA_ROOT_PREFIX")
        if name in os.environ
    ]
    files += [home / ".config/conda/.condarc", home / ".conda/.condarc", home / ".condarc", home / ".mambarc"]
    files += [os.environ.get("CONDARC", ""), os.environ.get("MAMBARC", "")]
    settings: dict[str, Any] = {}
    for file in filter(Path.is_file, map(Path, files)):  # a later one wins
        settings |= yaml.safe_load(file.read_bytes()) or {}
    alias = os.environ.get("CONDA_CHANNEL_ALIAS") or settings.get("channel_alias")
    server = (settings.get("custom_channels") or {}).get(_CHANNEL) or alias
    urls = [
        *(settings.get("mirrored_channels") or {}).get(_CHANNEL, ()),
        *(url for url in settings.get("channels") or () if url.rstrip("/").endswith("/" + _CHANNEL)),
        *([f"{server.rstrip('/')}/{_CHANNEL}"] if server else ()),
    ]
    return os.path.expandvars(urls[0]) if urls else _CHANNEL


async def _fetch(folder: Path) -> None:
    from rattler import Client, Config, Gateway, package_streaming

    wanted = f"spacy-model-{_NAME} =={_VERSION}"
    config = Config.load_from_default_locations("pixi")  # its mirrors, proxies and certificates
    client = Client.from_config(config)
    found = await Gateway(client=client).query([conda_channel()], ["noarch"], [wanted], recursive=False)
    [package] = [p for source in found for p in source if p.sha256 == bytes.fromhex(_SHA256)]
    with tempfile.TemporaryDirectory(dir=folder.parent) as staging:
        await package_streaming.download_and_extract(client, package.url, Path(staging), package.sha256)
        Path(staging, "site-packages", _NAME, folder.name).rename(folder)
