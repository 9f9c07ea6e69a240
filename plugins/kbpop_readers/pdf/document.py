"""From a PDF's pages to a document that knows where each page starts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kbpop.plugin import Block, Document, Span

from ..metadata import dated, person_name, real_title, written_date
from ..structure import Paragraph, Table
from ..structure.layout import text_of
from ..structure.outline import Outline
from ..structure.wording import is_label
from .fragments import Fragment, Page
from .prose import PagedElement, blocks
from .tables import with_tables

_PRINTOUT = re.compile(r"Skia|Chrom|Mozilla|Safari|wkhtml|OCR|Tesseract|[Ss]can|Paper Capture")
"""Programs that copy an older document, so that the file's date is not that of the text."""


def document(pages: Sequence[Page], metadata: Mapping[str, str]) -> Document:
    title = real_title(metadata.get("Title", ""))
    elements = list(_continued(list(blocks(list(_with_tables(pages))))))
    outline = Outline(title, "")
    texts: list[str] = []
    spans: list[Span] = []
    starts: list[int] = []
    at = 0
    for element, lines in elements:
        written = list(outline.written(element))
        # Where the outline has rewritten the text, all of it counts as on its first page.
        unchanged = len(written) == 1 and written[0].text == text_of([element])
        for page, offset in lines if unchanged else lines[:1]:
            starts += [at + offset] * (page + 1 - len(starts))
        for text, kind in written:
            spans.append(Block(at, at + len(text), kind) if kind else Span(at, at + len(text)))
            texts.append(text)
            at += len(text) + 2
    text = "\n\n".join(texts)
    page_starts = tuple(min(start, len(text)) for start in [*starts, *[at] * (len(pages) - len(starts))])
    found = dated(Document(text, tuple(spans), title, pages=page_starts), [e.element for e in elements])
    is_copy = _PRINTOUT.search(metadata.get("Creator", "") + metadata.get("Producer", ""))
    return replace(
        found,
        date=found.date or ("" if is_copy else written_date(metadata.get("CreationDate", ""))),
        author=found.author or person_name(metadata.get("Author", "")),
    )


def _with_tables(pages: Sequence[Page]) -> Iterator[Page]:
    header: Sequence[Fragment] = ()
    for page in pages:
        fragments = with_tables(page.fragments, header)
        last = max((f for f in fragments if f.table), key=lambda table: table.y, default=None)
        header = last.header if last and page.depth(last.bottom) > 0.75 else ()
        yield page._replace(fragments=fragments, turned=[with_tables(turned) for turned in page.turned])


def _continued(elements: Sequence[PagedElement]) -> Iterator[PagedElement]:
    """With its header given to a table that goes on from the page before."""
    above: Table | None = None
    page = 0
    for element, lines in elements:
        if isinstance(element, Table):
            if above and lines[0][0] == page + 1 and not element.caption and _width(element) == _width(above):
                is_new = all(cell.header for cell in element.rows[0]) and element.rows[0] != above.rows[0]
                rows = [above.rows[0], *element.rows] if _is_header(above) else element.rows
                element = element if is_new else Table(rows, continued=True)
            above, page = element, lines[0][0]
        elif not (
            isinstance(element, Paragraph) and len(element.text) < 70
        ):  # a running line may stand between
            above = None
        yield PagedElement(element, lines)


def _width(table: Table) -> int:
    return sum(cell.columns for cell in table.rows[0])


def _is_header(table: Table) -> bool:
    """Whether its first row names the columns."""
    return all(cell.header or is_label(cell.text) for cell in table.rows[0][1:]) or _width(table) > 2
