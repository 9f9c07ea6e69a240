"""The loose forms in which callers give paths and names."""

import datetime
import os
import re
from collections.abc import Iterable
from contextlib import suppress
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


def as_date(given: object) -> str:
    """A year, a month or a day, as XSD writes it. The day may not come first, as it could be the month."""
    if not given:
        return ""
    text = str(given).strip()
    if found := re.fullmatch(r"(-?\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?)?", text):
        year, *rest = filter(None, found.groups())
        month, day = (*map(int, rest), 1, 1)[:2]
        with suppress(ValueError):
            datetime.date(2000 + int(year) % 400, month, day)
            return "-".join([year, *(part.zfill(2) for part in rest)])
    for layout in ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%B %Y", "%b %Y"):
        with suppress(ValueError):
            date = datetime.datetime.strptime(text.replace(",", ""), layout).date().isoformat()
            return date if "%d" in layout else date[:7]
    if text.lower() == "today":
        return datetime.date.today().isoformat()
    raise KbpopError(f"'{text}' is no date. Put the year first, as in 2019, 2019-05 or 2019-05-31.")


def as_end(given: str) -> Literal["subject", "object"]:
    if given not in ("subject", "object"):
        raise KbpopError(f"a claim has a 'subject' and an 'object', not a '{given}'.")
    return "subject" if given == "subject" else "object"


def as_statuses(given: Names) -> list[Status]:
    names = set(as_strings(given))
    if unknown := names - {*STATUSES, "all"}:
        raise KbpopError(f"'{min(unknown)}' is no status. They are {', '.join(STATUSES)} and all.")
    return [status for status in STATUSES if names & {status, "all"}]
