"""Reading one file with the plugin for its format, and checking what the plugin returns."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePath

from kbpop.files import open_file, unpacked_name
from kbpop.plugin import MAX_DOCUMENT_CHARACTERS, Document, KbpopError, Notice, PluginError, Skipped
from kbpop.registry import Registry, Settings

from .language import keep_english, left_out_of

_DUMP_PART = re.compile(r"\.xml-p\d+p\d+$")
_DATE = re.compile(r"(?:-?\d{4}(?:-\d\d){0,2})?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LETTER = re.compile(r"[^\W\d_]")


def read_file(
    path: Path, registry: Registry, settings: Settings | None = None
) -> Iterator[Document | KbpopError]:
    """The file's documents, each with a record of its own, and an error for whatever is not read.

    Nothing is raised, and something is always yielded. An error names the file and the cause. It is
    `Skipped` if there is no English prose to read, a `Notice` if the file is read, and otherwise a failure.
    """
    empty = True
    try:
        for item in _documents(path, registry, settings or {}):
            empty &= isinstance(item, Notice)
            yield named(path, item) if isinstance(item, KbpopError) else item
        if empty:
            raise Skipped("it holds no text.")
    except KbpopError as error:
        yield named(path, error)


def reader_name(file_name: str, registry: Registry) -> str:
    """The reader for a file. Of those that take its suffix, the one with the longest suffix wins."""
    name = _DUMP_PART.sub(".xml", unpacked_name(file_name.lower()))
    readers = [
        reader for reader in registry.classes("reader").values() if name.endswith(tuple(reader.suffixes))
    ]
    if matches := [(len(s), reader.name) for reader in readers for s in reader.suffixes if name.endswith(s)]:
        return str(max(matches)[1])
    suffix = PurePath(name).suffix
    cause = f"no reader takes {suffix} files." if suffix else "its name has no suffix, such as .txt."
    broken = "".join(f" Package '{p}' failed to load: {why}." for p, why in registry.failures.items())
    raise Skipped(cause + broken)


def named(where: object, error: KbpopError) -> KbpopError:
    """An error of the same kind that says where it arose."""
    kind = next(kind for kind in (Notice, Skipped, PluginError, KbpopError) if isinstance(error, kind))
    return kind(f"{where}: {error}")


def outcome(error: KbpopError) -> str:
    """The word that stands before an error's message."""
    return "note" if isinstance(error, Notice) else "skipped" if isinstance(error, Skipped) else "failed"


def _documents(path: Path, registry: Registry, settings: Settings) -> Iterator[Document | KbpopError]:
    name = reader_name(path.name, registry)
    records: Counter[str] = Counter()
    foreign, example = 0, ""
    try:
        reader = registry.create("reader", name, settings.get(name))
        with open_file(path) as stream:
            for item in reader.read(stream):
                checked = item if isinstance(item, KbpopError) else _checked(item, name, records)
                if isinstance(item, Document) and isinstance(checked, Document):
                    left_out = left_out_of(item, checked)
                    foreign, example = foreign + len(left_out), example or "".join(left_out[:1])
                yield checked
    except KbpopError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise KbpopError(f"{error.strerror}.") from error
        raise PluginError(f"the reader '{name}' failed: {type(error).__name__}: {error}") from error
    if foreign:
        passages = "1 passage is" if foreign == 1 else f"{foreign:,} passages are"
        yield Notice(f"{passages} not in English, and not read: '{example[:60]}…'")


def _checked(document: Document, reader: str, records: Counter[str]) -> Document | KbpopError:
    if fault := fault_of(document):
        raise PluginError(f"the reader '{reader}' returned {fault}.")
    if document.redirect:
        return document
    # JSON can spell half of a character, which nothing downstream can write.
    text, title, record, author = (
        _SURROGATE.sub("\ufffd", s) for s in (document.text, document.title, document.record, document.author)
    )
    unique = _unique(record, records)
    try:
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise KbpopError(f"it is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. Split it.")
        if not _LETTER.search(text):
            raise Skipped("it holds no text.")
        return keep_english(replace(document, text=text, title=title, record=unique, author=author))
    except KbpopError as error:
        return named(f"record {unique}", error) if unique else error


def _unique(record: str, records: Counter[str]) -> str:
    """The record's name, numbered if an earlier record of the file has it."""
    records[record] += 1
    return record if records[record] == 1 else _unique(f"{record} ({records[record]})".lstrip(), records)


def fault_of(document: object) -> str:
    """What is wrong with something that a reader gave as a document, if anything is."""
    if not isinstance(document, Document):
        return f"a {type(document).__name__}, not a Document"
    if not all(isinstance(s, str) for s in (document.text, document.title, document.record)):
        return "a text, title or record that is not a string"
    size = len(document.text)
    edges = [edge for block in document.blocks for edge in (block.start, block.end)]
    for what, offsets in (("blocks", edges), ("pages", document.pages)):
        if any(a > b for a, b in pairwise([0, *offsets, size])):
            return f"{what} that are out of order or outside the text"
    if not all(0 <= link.start < link.end <= size for link in document.links):
        return "a link that is empty or outside the text"
    if word := next(filter(None, map(document.word_cut_by, document.blocks)), ""):
        return f"a block that cuts the word '{word}'"
    if not isinstance(document.author, str) or not _DATE.fullmatch(str(document.date)):
        return "an author that is not a string, or a date that is not like 2019, 2019-05 or 2019-05-04"
    return ""
