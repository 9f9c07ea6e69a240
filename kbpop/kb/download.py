"""Fetching a knowledge base's file from the web."""

from contextlib import ExitStack
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from pyoxigraph import RdfFormat

from kbpop.cache import cache_folder
from kbpop.plugin import KbpopError
from kbpop.progress import Progress

_STALL_SECONDS = 60
_ACCEPT = "text/turtle, application/n-triples, application/rdf+xml, */*;q=0.5"


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def public_url(url: str) -> str:
    """The URL without the parts that can hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def download(url: str, stack: ExitStack, progress: Progress) -> Path:
    """A temporary copy, named for its format."""
    shown = public_url(url)
    if "@" in urlsplit(url).netloc:
        raise KbpopError(f"{shown}: the URL holds a password. Download the file, then load it.")
    # The system's temporary folder is often in memory, and too small for a KB.
    folder = Path(stack.enter_context(TemporaryDirectory(dir=cache_folder("downloads"))))
    path = folder / (PurePosixPath(urlsplit(url).path).name.strip(".") or "download")
    try:
        with urlopen(Request(url, headers={"Accept": _ACCEPT}), timeout=_STALL_SECONDS) as response:
            size = response.length
            served = RdfFormat.from_media_type(response.headers.get_content_type())
            if served and not path.suffix:
                path = path.with_suffix("." + served.file_extension)
            progress.stage(f"Downloading {shown} (bytes)", size)
            with path.open("wb") as file:
                while block := response.read(1 << 20):
                    progress.advance(file.write(block))
    except (OSError, HTTPException, ValueError) as error:
        raise KbpopError(f"{shown}: the download failed: {getattr(error, 'reason', error)}.") from None
    if size is not None and path.stat().st_size != size:
        raise KbpopError(f"{shown}: the download broke off after {path.stat().st_size:,} of {size:,} bytes.")
    return path
