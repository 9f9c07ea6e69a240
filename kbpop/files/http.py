"""Downloads, and what all of kbpop's HTTP requests share."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from kbpop.plugin import KbpopError
from kbpop.progress import SILENT, Progress

_STALL_SECONDS = 60


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def public_url(url: str) -> str:
    """The URL without the parts that can hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def download(url: str, folder: Path, suffixes: Mapping[str, str], progress: Progress = SILENT) -> Path:
    """`suffixes` has the media types to ask for. A file whose URL has no suffix gets that of its type."""
    import httpx2

    shown = public_url(url)
    if "@" in urlsplit(url).netloc:
        raise KbpopError(f"{shown}: the URL holds a password. Download the file, then load it.")
    path = folder / (PurePosixPath(urlsplit(url).path).name.strip(".") or "download")
    headers = {"Accept": ", ".join([*suffixes, "*/*;q=0.5"]), "Accept-Encoding": "identity"}
    size = None
    try:
        with httpx2.stream("GET", url, headers=headers, follow_redirects=True, timeout=_STALL_SECONDS) as got:
            if not got.is_success:
                raise KbpopError(f"{shown}: the download failed: {got.reason_phrase}.")
            size = int(got.headers.get("Content-Length", 0)) or None
            if not path.suffix:
                path = path.with_suffix(suffixes.get(got.headers.get("Content-Type", "").split(";")[0], ""))
            progress.stage(f"Downloading {shown} (bytes)", size)
            with path.open("wb") as file:
                for block in got.iter_bytes():
                    progress.advance(file.write(block))
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        if size:
            raise KbpopError(
                f"{shown}: the download broke off after {got.num_bytes_downloaded:,} of {size:,} bytes."
            ) from None
        raise KbpopError(f"{shown}: the download failed: {error}.") from None
    return path
