"""Opening a file, compressed or not."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from kbpop.plugin import KbpopError

MAX_EXPANSION = 200
"""How many times its own size a compressed file may unpack to. Prose reaches about 5."""
FREE_BYTES = 32_000_000
"""A file may unpack to this much, however small it is."""

OPENERS: dict[str, Callable[[Path], Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}


def open_file(path: Path) -> BinaryIO:
    opener = OPENERS.get(path.suffix.lower())
    if opener is None:
        return path.open("rb")
    limit = max(FREE_BYTES, MAX_EXPANSION * path.stat().st_size)
    return io.BufferedReader(_Unpacked(opener(path), limit), 1 << 16)


class _Unpacked(io.RawIOBase):
    """Hands over all that can be unpacked before it reports damage."""

    def __init__(self, packed: io.BufferedIOBase, limit: int) -> None:
        self._packed = packed
        self._left = limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._packed.readinto1(buffer)
        except EOFError:
            raise KbpopError("the compressed file is cut short. Copy or download it again.") from None
        except (OSError, lzma.LZMAError, zlib.error) as error:
            raise KbpopError(f"it is damaged, or not compressed as its name says: {error}.") from None
        self._left -= count
        if self._left < 0:
            raise KbpopError(f"it unpacks to over {MAX_EXPANSION} times its size, which is the limit.")
        return count

    def close(self) -> None:
        self._packed.close()
        super().close()
