"""The same prose gives the same blocks, however it is saved."""

import bz2
import csv
import gzip
import io
import json
import lzma
import textwrap
import unicodedata

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.readers.writers import (
    BLOCKS,
    HEADING,
    ITEMS,
    PARAGRAPHS,
    column,
    dump,
    pdf,
    saved,
    text,
    wiki_page,
)


def plain(width=1000, gap="\n\n"):
    paragraphs = [textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS]
    items = [textwrap.fill(item, width, initial_indent="- ", subsequent_indent="  ") for item in ITEMS]
    return gap.join([HEADING, *paragraphs, "\n".join(items)]) + "\n"


def table():
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([["id", "text"], ["1", plain(60)]])
    return file.getvalue()


FILES = {
    "a.txt": plain(72),
    "a.md": "## " + plain(60).replace("Halden Press", "**Halden Press**"),
    "a.html": f"<h2>{HEADING}</h2>"
    + "".join(f"<p>{textwrap.fill(paragraph, 60)}" for paragraph in PARAGRAPHS)
    + f"<ul><li>{ITEMS[0]}<li>{ITEMS[1]}</ul>",
    "a.csv": table(),
    "a.json": json.dumps([{"text": plain()}], ensure_ascii=False, indent=1),
    "a.jsonl": json.dumps({"text": plain()}, ensure_ascii=False) + "\n",
    "a.xml": dump(wiki_page("Zoë", plain(60).replace("- ", "* ").replace(HEADING, f"== {HEADING} =="))),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(blocks, name, encoding, line_end):
    assert blocks(name, FILES[name].replace("\n", line_end).encode(encoding)) == BLOCKS


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv", "a.json"])
def test_windows_encoding(blocks, name):
    assert blocks(name, FILES[name].encode("cp1252")) == BLOCKS


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_no_break_spaces(blocks, name):
    assert blocks(name, FILES[name].replace(" ", "\xa0")) == BLOCKS


@pytest.mark.parametrize("name", FILES)
def test_decomposed_accents(blocks, name):
    assert blocks(name, unicodedata.normalize("NFD", FILES[name])) == BLOCKS


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("suffix", "packer"), [(".gz", gzip), (".BZ2", bz2), (".xz", lzma)])
def test_compressed(blocks, name, suffix, packer):
    assert blocks(name.upper() + suffix, packer.compress(FILES[name].encode())) == BLOCKS


def test_any_hard_wrapping(blocks):
    for width in range(25, 200):
        assert blocks("a.txt", plain(width)) == BLOCKS, width


def test_one_paragraph_a_line(blocks):
    assert blocks("a.txt", plain(gap="\n")) == BLOCKS


def test_word(blocks):
    document = docx.Document()
    document.add_heading(HEADING)
    for paragraph in PARAGRAPHS:
        document.add_paragraph(paragraph)
    for item in ITEMS:
        document.add_paragraph(item, style="List Bullet")
    assert blocks("a.docx", saved(document)) == BLOCKS


@given(st.integers(40, 100), st.integers(2, 12))
def test_pdf_of_any_width_and_page_length(blocks, width, lines_a_page):
    lines = plain(width).replace("\n  ", " ").replace("- ", "• ").splitlines()
    pages = [
        [text(72, 40, "Lives of the Printers", size=8), *column(72, 100, lines[at : at + lines_a_page])]
        for at in range(0, len(lines), lines_a_page)
    ]
    found = [block for block in blocks("a.pdf", pdf(*pages)) if block != "Lives of the Printers"]
    # Where a page ends after a full line and a full stop, nothing shows whether the paragraph ends too.
    assert found in (BLOCKS, [HEADING, " ".join(PARAGRAPHS), *ITEMS])
