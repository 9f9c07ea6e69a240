"""Opening, unpacking and decoding files, and cutting CSV into rows. Plugins may import this too.

Errors are `KbpopError`s that give the cause, and the caller adds the file's name. Downloads are in
`kbpop.files.http`, which is slower to import.
"""

from .csv import SEPARATORS, Row, csv_rows, csv_separator
from .text import (
    MAX_PACKAGE_BYTES,
    MAX_TEXT_BYTES,
    Decoded,
    decode,
    read_bytes,
    read_text,
    refuse_binary,
    too_large,
)
from .unpacking import open_file, unpack, unpacked_name

STORE_MARKER = "kbpop-store.json"
"""The file that makes a folder a store. A walk through the user's folders passes over those."""

__all__ = [
    "MAX_PACKAGE_BYTES",
    "MAX_TEXT_BYTES",
    "SEPARATORS",
    "STORE_MARKER",
    "Decoded",
    "Row",
    "csv_rows",
    "csv_separator",
    "decode",
    "open_file",
    "read_bytes",
    "read_text",
    "refuse_binary",
    "too_large",
    "unpack",
    "unpacked_name",
]
