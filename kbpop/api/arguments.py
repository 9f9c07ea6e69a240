"""The loose forms in which callers give paths and names."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from kbpop.extraction.setup import Setup
from kbpop.plugin import KbpopError
from kbpop.registry import Settings
from kbpop.store.catalogue import STATUSES, Status

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Names = str | Iterable[str]


def as_strings(given: Paths) -> tuple[str, ...]:
    """One name or path, or several."""
    if isinstance(given, str | os.PathLike):
        return (os.fspath(given),)
    return tuple(os.fspath(one) for one in given)


def as_paths(given: Paths) -> list[Path]:
    return [Path(path) for path in as_typed_paths(given)]


def as_typed_paths(given: Paths) -> list[str]:
    """An empty path, as from a variable that is not set, would otherwise mean the working directory."""
    paths = as_strings(given)
    if "" in paths:
        raise KbpopError("a path is empty. The working directory is named by a dot.")
    return [os.path.expanduser(path) for path in paths]


def as_path(given: PathLike | None) -> Path | None:
    return Path(given).expanduser() if given else None


def as_setup(
    model: PathLike | None,
    ner: str | None,
    relations: Names,
    settings: Settings | None,
    preset: str | None,
    verifiers: Names,
) -> Setup:
    return Setup(
        as_path(model),
        ner,
        as_strings(relations),
        settings or {},
        preset=preset,
        verifiers=as_strings(verifiers),
    )


def as_end(given: str) -> Literal["subject", "object"]:
    if given not in ("subject", "object"):
        raise KbpopError(f"a claim has a 'subject' and an 'object', not a '{given}'.")
    return "subject" if given == "subject" else "object"


def as_statuses(given: Names) -> list[Status]:
    names = set(as_strings(given))
    if unknown := names - {*STATUSES, "all"}:
        raise KbpopError(f"'{min(unknown)}' is no status. They are {', '.join(STATUSES)} and all.")
    return [status for status in STATUSES if names & {status, "all"}]
