"""A wiki page as a document: its prose, lists, tables and infoboxes, with their links."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kbpop.plugin import Document

from ..structure import Element, Heading, Item, Paragraph, structured_document
from ..structure.links import linked, unlinked
from .infoboxes import infobox_fields
from .markup import ESCAPES, finished, rendered, without_apparatus, without_opaque
from .tables import TABLE_NUMBER, numbered_tables, table
from .templates import LINE_BREAK

_BOLD = re.compile(r"(?<!')'''++(?>(?:[^'\n]|'{1,2}(?!'))+)'''++(?:[ \"“”]+'''(?:[^'\n]|'(?!'))+''')*")
_QUALIFIER = re.compile(r" \([^()]*\)$")


def article(title: str, wikitext: str) -> Document:
    source = without_apparatus(without_opaque(wikitext))
    subject = linked(title, _QUALIFIER.sub("", title))
    elements = list(_elements(title, source))
    # The infobox follows the lead, so that the document opens with the sentence that defines its subject.
    lead = next((at for at, element in enumerate(elements) if isinstance(element, Heading)), len(elements))
    elements[lead:lead] = infobox_fields(source, subject)
    return replace(structured_document(elements, title, subject), record=title)


def _elements(title: str, source: str) -> Iterator[Element]:
    source, tables = numbered_tables(source)
    seeking_subject, defining = True, False
    for signs, text in _blocks(rendered(source).replace(LINE_BREAK, " ")):
        if signs == "{|":
            yield from table(tables[int(text)])
            continue
        if signs.startswith("="):
            seeking_subject = False
        elif seeking_subject and not signs and (bold := _BOLD.search(text, 0, 1000)):
            subject = linked(title.translate(ESCAPES), unlinked(bold[0]))
            text, seeking_subject = text[: bold.start()] + subject + text[bold.end() :], False
        defining = signs.endswith(";") or (defining and signs.endswith(":"))
        if not (text := finished(text)):
            continue
        if signs.startswith("="):
            yield Heading(text, len(signs))
        elif signs.endswith(("*", "#")) or (defining and signs.endswith(":")):
            yield Item(text, len(signs))
        else:
            yield Paragraph(text, verbatim=True)


def _blocks(source: str) -> Iterator[tuple[str, str]]:
    """Each block with the signs that start it: none for a paragraph. A table is given by its number."""
    paragraph: list[str] = []
    tables = 0
    for line in [*source.split("\n"), ""]:
        line = line.strip()
        sign = line[:1]
        if opens_table := line.lstrip(": ").startswith("{|"):
            tables += 1
        elif line.startswith("|}"):
            tables = max(0, tables - 1)
        elif sign == "=":
            tables = 0  # a template may have ended the table
        if not tables and sign not in "=*#:;|!" and not line.startswith("----") and "||" not in line:
            paragraph.append(line)
            continue
        if paragraph:
            yield "", " ".join(paragraph)
            paragraph = []
        if opens_table and (number := TABLE_NUMBER.search(line)):
            yield "{|", number[1]
        elif sign == "=":
            yield "=" * (len(line) - len(line.lstrip("="))), line.strip("= ")
        elif sign and not tables and sign in "*#:;":
            text = line.lstrip("*#:; ")
            yield line[: len(line) - len(text)].replace(" ", ""), text
