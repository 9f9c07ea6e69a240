"""Downloads, and the manners that all of kbpop's HTTP requests share."""

import os
import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from kbpop.plugin import KbpopError
from kbpop.progress import SILENT, Progress

PAUSES = (1.0, 4.0, 15.0)
"""Seconds before each retry, unless the server asks for more."""
LONGEST_PAUSE = 300
PASSING = (429, 502, 503, 504)
"""The statuses that are worth a retry."""
_STALL_SECONDS = 60
_CONTACT = "KBPOP_CONTACT"


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def public_url(url: str) -> str:
    """The URL without the parts that can hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def user_agent(library: str) -> str:
    """In the form that Wikimedia asks of bots: the client, a way to reach its user, and the HTTP library."""
    from importlib.metadata import version

    contact = re.sub(r"[^ -~]|[()]", "", os.environ.get(_CONTACT, "")).strip()
    about = "; ".join(filter(None, (contact, "knowledge-base population bot")))
    return f"kbpop/{version('kbpop')} ({about}) {library}/{version(library)}"


def retry_after(header: str) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date. 0 if it is neither."""
    try:
        if header.strip().isdecimal():
            return float(header)
        date = parsedate_to_datetime(header)
    except ValueError:
        return 0
    return max((date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)


def refusal(status: int, body: str, wait: float = 0) -> str:
    """A failed request's status, with the server's reason and what the user can do."""
    text = re.sub(r"(?is)<(style|script)\b.*?</\1>|<[^>]*>", " ", body) if "<html" in body.lower() else body
    said = f"status {status}: {' '.join(text.split())[:300]}".rstrip(": .") + "."
    if wait > LONGEST_PAUSE:
        return f"{said} It asks for a wait of {wait / 60:,.0f} minutes."
    if status in (403, 429) and not os.environ.get(_CONTACT):
        return f"{said} Some servers, such as Wikimedia's, want your e-mail address in {_CONTACT}."
    return said


def download(url: str, folder: Path, suffixes: Mapping[str, str], progress: Progress = SILENT) -> Path:
    """`suffixes` has the media types to ask for. A file whose URL has no suffix gets that of its type."""
    import httpx2

    shown = public_url(url)
    if "@" in urlsplit(url).netloc:
        raise KbpopError(f"{shown}: the URL holds a password. Download the file, then load it.")
    path = folder / (PurePosixPath(urlsplit(url).path).name.strip(".") or "download")
    accepted = ", ".join([*suffixes, "*/*;q=0.5"])
    headers = {"Accept": accepted, "Accept-Encoding": "identity", "User-Agent": user_agent("httpx2")}
    pauses, size = list(PAUSES), None
    try:
        while True:
            with httpx2.stream(
                "GET", url, headers=headers, follow_redirects=True, timeout=_STALL_SECONDS
            ) as got:
                if got.is_success:
                    size = int(got.headers.get("Content-Length", 0)) or None
                    suffix = path.suffix or suffixes.get(
                        got.headers.get("Content-Type", "").split(";")[0], ""
                    )
                    progress.stage(f"Downloading {shown} (bytes)", size)
                    with path.with_suffix(suffix).open("wb") as file:
                        for block in got.iter_bytes():
                            progress.advance(file.write(block))
                    return path.with_suffix(suffix)
                wait = retry_after(got.headers.get("Retry-After", ""))
                if got.status_code not in PASSING or wait > LONGEST_PAUSE or not pauses:
                    reason = next(got.iter_text(5000), "") or got.reason_phrase
                    raise KbpopError(
                        f"{shown}: the download failed: {refusal(got.status_code, reason, wait)}"
                    )
            time.sleep(max(pauses.pop(0), wait))
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        cause = (
            f"broke off after {got.num_bytes_downloaded:,} of {size:,} bytes" if size else f"failed: {error}"
        )
        raise KbpopError(f"{shown}: the download {cause}.") from None
