"""The zip file of XML parts that a document or a workbook is."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, BinaryIO

from kbpop.files import MAX_PACKAGE_BYTES, MAX_TEXT_BYTES, read_bytes, too_large
from kbpop.plugin import Document, KbpopError

from ..metadata import dated, person_name, real_title, written_date
from ..structure import Element, structured_document

_OLE = b"\xd0\xcf\x11\xe0"
_TEMPLATE_AUTHORS = frozenset({"python-docx"})
"""Libraries that leave their template's date in each file that they write."""


class Package:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        if (
            sum(part.file_size for part in self._zip.infolist() if part.filename.endswith((".xml", ".rels")))
            > MAX_TEXT_BYTES
        ):
            raise too_large(MAX_TEXT_BYTES)
        (self.main,) = self.related("", "officeDocument").values()

    def read(self, part: str) -> bytes:
        with self._zip.open(part) as stream:
            return read_bytes(stream)

    def xml(self, part: str) -> Any:
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(part), parser)

    def related(self, part: str, *kinds: str) -> dict[str, str]:
        """The parts that a part points to, by id. The package itself is the part with no name."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if part and listing not in self._zip.namelist():
            return {}
        return {
            relation.get("Id"): posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip(
                "/"
            )
            for relation in self.xml(listing)
            if relation.get("Type", "").rpartition("/")[2] in kinds
        }

    def document(self, elements: list[Element]) -> Document:
        """With the package's title, and its date and author unless the text gives them."""
        parts = map(self.xml, self.related("", "core-properties").values())
        core = {local_name(field): field.text or "" for part in parts for field in part}
        document = dated(structured_document(elements, real_title(core.get("title", ""))), elements)
        created = "" if core.get("creator") in _TEMPLATE_AUTHORS else written_date(core.get("created", ""))
        author = document.author or person_name(core.get("creator", ""))
        return replace(document, date=document.date or created, author=author)


@contextmanager
def opened(stream: BinaryIO, program: str, suffix: str) -> Iterator[Package]:
    """The package. Whatever shows it to be damaged, then or later, becomes an error that says so."""
    data = read_bytes(stream, MAX_PACKAGE_BYTES)
    if data.startswith(_OLE):
        raise KbpopError(f"it has a password, or is in {program}'s old format. Save it as a plain {suffix}.")
    try:
        yield Package(data)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, SyntaxError) as error:
        article = "an" if program[0] in "AEIOU" else "a"
        raise KbpopError(f"it is damaged, or not {article} {program} file: {error}") from None


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Any, name: str, default: str = "") -> str:
    """Whatever its namespace, which differs between the standard's strict and transitional forms."""
    return next((str(v) for key, v in element.attrib.items() if key.rpartition("}")[2] == name), default)
