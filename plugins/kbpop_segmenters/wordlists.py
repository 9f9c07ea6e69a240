"""The user's own lists of names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from kbpop.files import decode
from kbpop.plugin import KbpopError, Skipped, name_key

from .scheme import places

_MOST_PUNCTUATION = 3
"""Tokens with no letter or digit that may stand between two words of a name."""


class WordList:
    def __init__(self, entries: Mapping[str, bool]) -> None:
        self.entries = entries
        """By name key, whether the name starts with a capital."""

    @cached_property
    def places(self) -> dict[str, int]:
        """For each word, a bit for each place that it has in entries."""
        found: dict[str, int] = {}
        for words in map(str.split, self.entries):
            for word, place in zip(words, places(len(words)), strict=True):
                found[word] = found.get(word, 0) | 1 << place
        return found

    @cached_property
    def _prefixes(self) -> dict[str, None]:
        """The garbage collector would walk through a set, but skips a dict of strings."""
        entries = map(str.split, self.entries)
        return {" ".join(words[: n + 1]): None for words in entries for n in range(len(words))}

    def find(self, keys: Sequence[str]) -> Iterator[tuple[int, int, bool]]:
        """The first token, stop and capital of each entry among tokens with these name keys."""
        for first, key in enumerate(keys):
            last = first
            while key in self._prefixes:
                if key in self.entries:
                    yield first, last + 1, self.entries[key]
                following = range(last + 1, min(last + 2 + _MOST_PUNCTUATION, len(keys)))
                last = next((n for n in following if keys[n]), 0)
                key = f"{key} {keys[last]}" if last else ""


def read_word_lists(settings: Iterable[str]) -> dict[str, WordList]:
    """By type, from `TYPE=FILE` items."""
    entries: dict[str, dict[str, bool]] = {}
    for setting in settings:
        type_, _, file = (part.strip() for part in str(setting).partition("="))
        if not (type_ and file):
            raise KbpopError(f"a word list is given as TYPE=FILE, not '{setting}'.")
        own = entries.setdefault(type_, {})
        for name in _names(Path(file).expanduser()):
            own[name_key(name)] = own.get(name_key(name), True) and name[0].isupper()
    return {type_: WordList(own) for type_, own in entries.items()}


def _names(path: Path) -> list[str]:
    try:
        text = decode(path.read_bytes()).text
    except Skipped:
        text = ""
    except OSError as error:
        raise KbpopError(f"{path}: cannot read this word list: {error.strerror}.") from error
    names = [line.strip(" \t\"'") for line in text.splitlines() if name_key(line)]
    if not names:
        raise KbpopError(f"{path}: no names here. A word list is a text file with one name on each line.")
    return names
