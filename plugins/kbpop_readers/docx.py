"""Word documents."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from kbpop.files import MAX_PACKAGE_BYTES, MAX_TEXT_BYTES, read_bytes
from kbpop.plugin import Document, KbpopError, Reader

from .lines import joined_document, split_lines, superscript

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rt"})
"""Tracked deletions, second copies of text boxes, tab stops, and pronunciation guides."""
_OLE = b"\xd0\xcf\x11\xe0"


@dataclass
class DocxReader(Reader):
    """A Word document with its changes accepted: body, tables, text boxes and notes, but no headers."""

    name = "docx"
    suffixes = (".docx", ".docm")

    def read(self, stream: BinaryIO) -> Iterator[Document]:
        from lxml import etree

        data = read_bytes(stream, MAX_PACKAGE_BYTES)
        if data.startswith(_OLE):
            raise KbpopError("it has a password, or is in Word's old format. Save it as a plain .docx.")
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as package:
                (body,) = _related(package, "", "officeDocument")
                parts = [body, *_related(package, body, "footnotes", "endnotes")]
                blocks = [block for part in parts for block in _blocks(_xml(package, part))]
                titles = [
                    _xml(package, p).findtext("{*}title") for p in _related(package, "", "core-properties")
                ]
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            ValueError,
            etree.XMLSyntaxError,
        ) as error:
            raise KbpopError(f"it is damaged, or not a Word document: {error}") from None
        yield joined_document(blocks, "".join(filter(None, titles)))


def _xml(package: zipfile.ZipFile, name: str) -> Any:
    from lxml import etree

    with package.open(name) as part:
        data = read_bytes(part, MAX_TEXT_BYTES)
    return etree.fromstring(
        data, etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)
    )


def _related(package: zipfile.ZipFile, part: str, *kinds: str) -> list[str]:
    """The names of the parts that a part points to. The package itself is the part with no name."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if part and listing not in package.namelist():
        return []
    return [
        posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/")
        for relation in _xml(package, listing)
        if relation.get("Type", "").rpartition("/")[2] in kinds
    ]


def _blocks(root: Any) -> Iterator[str]:
    from lxml import etree

    open_paragraphs: list[list[str]] = []  # a text box's paragraphs stand inside another paragraph
    events = etree.iterwalk(root, events=("start", "end"))
    for event, element in events:
        tag = _name(element)
        if event == "end":
            if tag == "p":
                yield from split_lines("".join(open_paragraphs.pop()))
        elif tag == "p":
            open_paragraphs.append([])
        elif tag in _UNREAD:
            events.skip_subtree()
        elif tag == "r" and open_paragraphs and (text := _run(element, "".join(open_paragraphs[-1][-2:]))):
            open_paragraphs[-1].append(text)


def _run(run: Any, before: str) -> str:
    text = "".join(
        (child.text or "") if _name(child) == "t" else _SIGNS.get(_name(child), "") for child in run
    )
    for mark in run.iterfind("{*}rPr/*"):
        value = next(iter(mark.attrib.values()), "true")
        if _name(mark) in ("vanish", "strike", "dstrike") and value in ("true", "1", "on"):
            return ""
        if value == "superscript":
            text = superscript(before, text)
    return text


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
