"""Finding the files under the paths that a user names."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kbpop.files import STORE_MARKER
from kbpop.plugin import KbpopError, Skipped
from kbpop.registry import Registry

from .reading import named, reader_name

_HIDDEN = (".", "~$", "__MACOSX")  # Word's lock files and the Finder's archives are hidden at home


@dataclass(frozen=True, slots=True)
class File:
    root: Path
    """The folder that was named, or that of a named file. It is absolute, with links resolved."""
    name: str
    """The path within the root, with forward slashes."""

    @property
    def path(self) -> Path:
        return self.root / self.name

    @property
    def location(self) -> str:
        """The path as a string, which is ten times as quick to make."""
        return os.path.join(self.root, self.name)


def walk(
    paths: Iterable[Path | str], registry: Registry, exclude: Iterable[Path | str] = ()
) -> Iterator[File | KbpopError]:
    """Each file once, in order of name, or why it cannot be read: `Skipped`, if no reader takes it.

    Within a folder, hidden files and folders, stores and the folders in `exclude` are left out.
    """
    excluded = {os.path.realpath(folder) for folder in exclude}
    seen: set[str] = set()
    for path in map(Path, paths):
        for found in _named(path, excluded):
            if isinstance(found, KbpopError):
                yield found
            elif (where := found.location) not in seen:
                seen.add(where)
                try:
                    where.encode()
                    reader_name(found.name, registry)
                    yield found
                except UnicodeEncodeError:
                    yield KbpopError(f"{os.fsencode(where)!r}: the name is not valid Unicode. Rename it.")
                except KbpopError as error:
                    yield named(where, error)


def _named(path: Path, excluded: set[str]) -> Iterator[File | KbpopError]:
    if os.path.isfile(path):
        yield File(path.parent.resolve(), path.name)
    elif os.path.isfile(path / STORE_MARKER):
        yield KbpopError(f"{path}: this is a store. Name a folder of documents.")
    elif os.path.isdir(path):
        yield from _under(path.resolve(), excluded)
    else:
        yield _not_a_file(path)


def _under(root: Path, excluded: set[str]) -> Iterator[File | KbpopError]:
    visited = set(excluded)
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        try:
            entries = sorted(os.scandir(root / prefix), key=lambda entry: entry.name)
        except OSError as error:
            yield KbpopError(f"{root / prefix}: {error.strerror}.")
            continue
        if any(entry.name == STORE_MARKER for entry in entries):
            continue
        folders = []
        for entry in entries:
            if entry.name.startswith(_HIDDEN):
                continue
            if entry.is_file(follow_symlinks=False) or os.path.isfile(entry):
                yield File(root, prefix + entry.name)
            elif not os.path.isdir(entry):
                yield _not_a_file(Path(entry))
            elif (real := os.path.realpath(entry)) not in visited:
                # A link into the root repeats what is walked anyway, and one above it is a loop.
                if entry.is_symlink() and Path(os.path.commonpath([real, root])) in (root, Path(real)):
                    continue
                visited.add(real)
                folders.append(f"{prefix}{entry.name}/")
        waiting += reversed(folders)


def _not_a_file(path: Path) -> KbpopError:
    try:
        path.stat()
    except OSError as error:
        if path.is_symlink():
            return named(path, Skipped("it is a link that leads nowhere."))
        return KbpopError(f"{path}: {error.strerror}.")
    return named(path, Skipped("it is a pipe, a socket or a device, not a file."))
