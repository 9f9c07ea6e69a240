"""Opening a file, compressed or not."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import IO, Any, BinaryIO

from kbpop.plugin import KbpopError

MAX_EXPANSION = 200
"""How many times its own size a compressed document may unpack to. Prose reaches about 5."""
FREE_BYTES = 32_000_000
"""A file may unpack to this much, however small it is."""

_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}


def unpacked_name(name: str) -> str:
    """A file's name, less any .gz, .bz2 or .xz."""
    suffix = PurePath(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in _UNPACKERS else name


def open_file(path: Path) -> BinaryIO:
    return unpack(path.open("rb"), path.name, max(FREE_BYTES, MAX_EXPANSION * path.stat().st_size))


def unpack(stream: BinaryIO, name: str, limit: float = float("inf")) -> BinaryIO:
    """The bytes of a stream, unpacked if its name says that it is compressed. Closing one closes both."""
    unpacker = _UNPACKERS.get(PurePath(name).suffix.lower())
    return io.BufferedReader(_Unpacked(stream, unpacker(stream), limit), 1 << 16) if unpacker else stream


class _Unpacked(io.RawIOBase):
    """Hands over all that can be unpacked before it reports damage."""

    def __init__(self, packed: BinaryIO, unpacked: io.BufferedIOBase, limit: float) -> None:
        self._packed, self._unpacked, self._left = packed, unpacked, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._unpacked.readinto1(buffer)
        except EOFError:
            raise KbpopError("the compressed file is cut short. Copy or download it again.") from None
        except (OSError, lzma.LZMAError, zlib.error) as error:
            raise KbpopError(f"it is damaged, or not compressed as its name says: {error}.") from None
        self._left -= count
        if self._left < 0:
            raise KbpopError(f"it unpacks to over {MAX_EXPANSION} times its size, which is the limit.")
        return count

    def close(self) -> None:
        self._unpacked.close()
        self._packed.close()
        super().close()
