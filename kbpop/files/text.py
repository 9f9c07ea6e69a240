"""Whole files, as bytes or as text, within a limit."""

import re
from collections.abc import Generator, Sequence
from typing import IO, NamedTuple

from kbpop.plugin import KbpopError, Notice, Skipped

MAX_TEXT_BYTES = 100_000_000
"""For a text file that is read whole, and for one record of a file that is streamed."""
MAX_PACKAGE_BYTES = 500_000_000
"""For a file that is mostly pictures, such as a PDF."""

_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_GUESSED = "it is not UTF-8, so it was read as Windows-1252. If names are garbled, save it as UTF-8."


class Decoded(NamedTuple):
    text: str
    """With its line ends as they are, and no byte-order mark."""
    notices: Sequence[Notice]
    """What to tell the user, if the encoding is a guess."""


def too_large(limit: int) -> KbpopError:
    return KbpopError(f"it is over the limit of {limit // 1_000_000} MB. Split it.")


def read_bytes(stream: IO[bytes], limit: int = MAX_TEXT_BYTES) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise too_large(limit)
    return data


def read_text(stream: IO[bytes], limit: int = MAX_TEXT_BYTES) -> Generator[Notice, None, str]:
    """For a reader, which passes the notices on: `text = yield from read_text(stream)`."""
    text, notices = decode(read_bytes(stream, limit))
    yield from notices
    return text


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """Unicode, else the encoding that the file declares, else Windows-1252. Binary data is `Skipped`."""
    from charset_normalizer import from_bytes

    # A sample of one byte turns off the library's statistics, which misread short texts with foreign
    # names. It then goes by the byte-order mark, or takes the first of these encodings that fits.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", declared or "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    text = str(match) if match is not None else "\0"
    refuse_binary(text)
    is_guess = match and match.encoding == "cp1252" and not declared
    return Decoded(text, [Notice(_GUESSED)] if is_guess else [])


def refuse_binary(text: str) -> None:
    sample = text[:8192]
    if len(_CONTROL.findall(sample)) > len(sample) / 50 or sample.startswith("%PDF-"):
        raise Skipped("it is binary, or in an unusual encoding. If it is text, save it as UTF-8.")
