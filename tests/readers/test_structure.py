"""Rows, items and fields give the same blocks from every format, and each block stands alone."""

import datetime
import io

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet

from kbpop.plugin import Block, KbpopError, Notice
from tests.readers.writers import saved

TITLE = "Board of Norvik Tools"
BOARD = [
    ["Name", "Position", "Born", "Place of birth"],
    ["Mara Voss", "Chair", "3 May 1950", "Lyon"],
    ["Jan Okafor", "Chief executive", "", "Port Harcourt"],
    ["Zoë Reis", "Treasurer", "1971", "Faro"],
]
ROWS = [
    f"{TITLE} — Name: Mara Voss; Position: Chair; Born: 3 May 1950; Place of birth: Lyon",
    f"{TITLE} — Name: Jan Okafor; Position: Chief executive; Place of birth: Port Harcourt",
    f"{TITLE} — Name: Zoë Reis; Position: Treasurer; Born: 1971; Place of birth: Faro",
]
TABLES = {
    "rows": (TITLE, BOARD, ROWS),
    "pairs": (
        "Mara Voss",
        [["Born", "3 May 1950"], ["Spouse", "Jan Okafor"], ["Employer", "Norvik Tools"]],
        [
            "Mara Voss — Born: 3 May 1950",
            "Mara Voss — Spouse: Jan Okafor",
            "Mara Voss — Employer: Norvik Tools",
        ],
    ),
    "two columns": (
        "Subsidiaries",
        [["Company", "Headquarters"], ["Halden Press", "Oslo"], ["Orme Mills", "Leeds"]],
        [
            f"Subsidiaries — Company: {c}; Headquarters: {h}"
            for c, h in [("Halden Press", "Oslo"), ("Orme Mills", "Leeds")]
        ],
    ),
    "sideways": (
        "Comparison",
        [
            ["Company", "Halden Press", "Orme Mills"],
            ["Founded", "1950", "1871"],
            ["Owner", "Ola Reis", "Jan Roy"],
        ],
        [
            "Comparison — Halden Press — Founded: 1950; Owner: Ola Reis",
            "Comparison — Orme Mills — Founded: 1871; Owner: Jan Roy",
        ],
    ),
}


def html(title, rows):
    return f"<h2>{title}</h2><table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


def markdown(title, rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([f"## {title}", lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def word(title, rows):
    document = docx.Document()
    document.add_heading(title, 2)
    for row, cells in zip(rows, document.add_table(len(rows), len(rows[0])).rows, strict=True):
        for text, cell in zip(row, cells.cells, strict=True):
            cell.text = text
    return saved(document)


def workbook(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return book


def excel(title, rows):
    return saved(workbook([[title], [], *rows]))


def printed(*flowables):
    file = io.BytesIO()
    platypus.SimpleDocTemplate(file).build(list(flowables))
    return file.getvalue()


def paragraph(text, style="Normal"):
    return platypus.Paragraph(text, getSampleStyleSheet()[style])


def pdf_with(*lines, **options):
    style = [(kind, (0, 0), (-1, -1), 0.5, "black") for kind in lines]
    return lambda title, rows: printed(
        paragraph(title, "Heading2"), platypus.Table(rows, style=style, **options)
    )


FORMATS = {
    "a.html": html,
    "a.md": markdown,
    "a.docx": word,
    "a.xlsx": excel,
    "ruled.pdf": pdf_with("GRID"),
    "open.pdf": pdf_with("INNERGRID"),
    "columns.pdf": pdf_with("BOX", "LINEBEFORE", colWidths=100),
    "unruled.pdf": pdf_with("LINEBELOW", colWidths=100),
    "tight.pdf": pdf_with(),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("table", TABLES)
def test_one_table_gives_the_same_blocks_from_every_format(read, name, table):
    title, rows, expected = TABLES[table]
    (document,) = read(name, FORMATS[name](title, rows))
    assert [document[block] for block in document.blocks] == [title, *expected]
    assert [block.kind for block in document.blocks] == ["heading"] + [
        "field" if table == "pairs" else "row"
    ] * len(expected)


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.docx", "a.xlsx", "ruled.pdf"])
def test_empty_rows_and_columns_and_a_repeated_header_change_nothing(blocks, name):
    rows = [[*row[:2], "", *row[2:]] for row in [*BOARD[:2], [""] * 4, BOARD[0], *BOARD[2:]]]
    assert blocks(name, FORMATS[name](TITLE, rows)) == [TITLE, *ROWS]


@pytest.mark.parametrize("lines", [["GRID"], []])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_runs_over_pages(read, lines, repeated):
    rows = [BOARD[0], *([f"Ola Reis{'s' * (n % 5)}", "Director", str(1900 + n), "Faro"] for n in range(60))]
    (document,) = read("a.pdf", pdf_with(*lines, colWidths=100, repeatRows=repeated)(TITLE, rows))
    assert [document[block] for block in document.blocks[1:]] == [
        f"{TITLE} — Name: {name}; Position: Director; Born: {year}; Place of birth: Faro"
        for name, _, year, _ in rows[1:]
    ]
    assert document.text.index("1910") < document.pages[1] < document.text.index("1950")


@pytest.mark.parametrize("lines", [["GRID"], []])
def test_a_pdf_cell_may_wrap_and_a_caption_may_stand_below(blocks, lines):
    rows = [
        ["Name", "Position"],
        ["Mara Voss", "Chief Executive Officer of Halden Press"],
        ["Ola Reis", "Chair"],
    ]
    style = [("VALIGN", (0, 0), (-1, -1), "TOP"), *((kind, (0, 0), (-1, -1), 0.5, "black") for kind in lines)]
    table = platypus.Table([list(map(paragraph, row)) for row in rows], colWidths=110, style=style)
    assert blocks("a.pdf", printed(table, paragraph(f"Table 1: {TITLE}.")))[1:] == [
        f"{TITLE} — Name: {name}; Position: {position}" for name, position in rows[1:]
    ]


def test_merged_cells(blocks):
    expected = [
        "Company: Orme; Office City: Oslo; Office Opened: 1950",
        "Company: Orme; Office City: Faro; Office Opened: 1960",
    ]
    rows = [["Company", "Office", ""], ["", "City", "Opened"], ["Orme", "Oslo", "1950"], ["", "Faro", "1960"]]
    spans = [((0, 0), (0, 1)), ((1, 0), (2, 0)), ((0, 2), (0, 3))]
    page = "<table><tr><th rowspan=2>Company<th colspan=2>Office<tr><th>City<th>Opened"
    page += "<tr><td rowspan=2>Orme<td>Oslo<td>1950<tr><td>Faro<td>1960</table>"
    document = docx.Document(io.BytesIO(word("", rows)))
    for first, last in spans:
        document.tables[0].cell(*first[::-1]).merge(document.tables[0].cell(*last[::-1]))
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), *(("SPAN", *span) for span in spans)]
    assert blocks("a.html", page) == expected
    assert blocks("a.docx", saved(document)) == expected
    assert blocks("a.xlsx", saved(workbook(rows, "A1:A2", "B1:C1", "A3:A4"))) == expected
    assert blocks("a.pdf", printed(platypus.Table(rows, style=style))) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "Norvik Tools was founded by:\n- Mara Voss,\n- Jan Roy",
            ["Norvik Tools was founded by Mara Voss", "Norvik Tools was founded by Jan Roy"],
        ),
        ("It grew. Voss had two children:\n1. Ana Voss", ["Voss had two children: Ana Voss"]),
        ("# Mara Voss\n## Awards\n- Reis Prize (1950)", ["Mara Voss — Awards: Reis Prize (1950)"]),
        (
            "# Norvik Tools\nOffices:\n- Norway\n  - Oslo",
            ["Norvik Tools — Offices: Norway", "Norvik Tools — Offices — Norway: Oslo"],
        ),
        ("# Norvik Tools\n## Offices in Europe\n- Oslo", ["Norvik Tools — Offices in Europe: Oslo"]),
        (
            "# Staff\n## Mara Voss\nBorn in Lyon. Chair of Orme since 2019.",
            ["Mara Voss — Born in Lyon.", "Mara Voss — Chair of Orme since 2019."],
        ),
        (
            "# Mara Voss\n**Born:** 1950\n**Spouse**: Jan Roy",
            ["Mara Voss — Born: 1950", "Mara Voss — Spouse: Jan Roy"],
        ),
        (
            "- Name: Ola Reis\n- Born: 1950\n- Name: Jan Roy\n- Born: 1960",
            ["Name: Ola Reis", "Ola Reis — Born: 1950", "Name: Jan Roy", "Jan Roy — Born: 1960"],
        ),
        ("---\ntitle: Mara Voss\n---\nBorn: 1950", ["Mara Voss — Born: 1950"]),
        (
            "# Mara Voss\n<dl><dt>Born<dd>Lyon<dt>Children<dd>Ana<dd>Ola</dl>",
            ["Mara Voss — Born: Lyon", "Mara Voss — Children: Ana", "Mara Voss — Children: Ola"],
        ),
        (
            "# Orme Mills\n| Field | Value |\n|-|-|\n| Founder | Ola Reis<br>Jan Roy |",
            ["Orme Mills — Founder: Ola Reis", "Orme Mills — Founder: Jan Roy"],
        ),
        ("# Mara Voss\nWe know this:\n- Jan Roy was born in Lagos.\n\nBorn in Lyon, she studied law.", []),
        (
            "# Orme\n| | |\n|-|-|\n| Founded | 1990 |\n| Chair | Jan Roy |",
            ["Orme — Founded: 1990", "Orme — Chair: Jan Roy"],
        ),
        ("Voss ran the following firms.\n\n- Orme", ["Voss ran the following firms: Orme"]),
        (
            "# Orme Mills\n## Team\n### Jan Roy\nFounder and CEO",
            ["Orme Mills — Team — Jan Roy — Founder and CEO"],
        ),
        (
            "# Jan Roy\n2001–2010: Orme Mills\n\n- Lives in Oslo",
            ["Jan Roy — 2001–2010: Orme Mills", "Jan Roy — Lives in Oslo"],
        ),
        ("# Jan Roy\n<div><span>Born</span><span>1961</span></div>", ["Jan Roy — Born: 1961"]),
        ("# Mara Voss\nNote: her brother was born in Lyon.", []),
    ],
)
def test_each_block_holds_what_it_is_about(read, source, expected):
    (document,) = read("a.md", source)
    entries = [block for block in document.blocks if isinstance(block, Block) and block.kind != "heading"]
    assert [document[block] for block in entries] == expected


def test_lists_in_word_and_pdf(blocks):
    lines = ["Norvik Tools", "It was founded by:", "It was founded by Mara Voss", "It was founded by Jan Roy"]
    document = docx.Document()
    document.add_heading(lines[0])
    document.add_paragraph(lines[1])
    document.add_paragraph("Mara Voss", style="List Number")
    document.add_paragraph("•\tJan Roy")
    items = [paragraph("• Mara Voss"), paragraph("• Jan Roy")]
    assert blocks("a.docx", saved(document)) == lines
    assert blocks("a.pdf", printed(paragraph(lines[0], "Heading1"), paragraph(lines[1]), *items)) == lines


def test_each_part_of_a_wide_row_has_the_key(blocks):
    rows = [["Rank", "Name", *(f"Score {n}" for n in range(9))], ["1", "Ola Reis", *"123456789"]]
    assert blocks("a.html", html("", rows))[1] == "Name: Ola Reis; Score 6: 7; Score 7: 8; Score 8: 9"


def test_a_table_that_only_lays_out_a_page_is_prose(blocks):
    page = "<table><tr><td>Menu<td><h1>Mara Voss</h1><p>She was born in Lyon.<tr><td>Left<td>Right</table>"
    assert blocks("a.html", page)[:3] == ["Menu", "Mara Voss", "She was born in Lyon."]


def test_spans_past_the_limit_are_refused(read, monkeypatch):
    monkeypatch.setattr("kbpop_readers.structure.tables.MAX_CELLS", 10_000)
    (error,) = read("a.html", "<table>" + "<tr><td colspan=999 rowspan=99>a<td>b" * 99)
    assert type(error) is KbpopError and "10,000 cells" in str(error)


TAGS = "table tr td th caption ul li dl dt dd h2 b p br a pre".split()
PIECES = [
    *(f"<{s}{tag}>" for tag in TAGS for s in ("", "/")),
    "<td colspan=2 rowspan=2>",
    "Name",
    "Ola Reis",
    ": ",
    "1950",
    "- ",
    "(x)",
    ". ",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_markup_is_read_without_losing_a_name(read, source):
    (document,) = read("a.html", f"<p>It won.</p>{source}")
    assert ("Ola Reis" in document.text) == ("Ola Reis" in source)
    assert all(document[block].strip() for block in document.blocks)


def test_a_workbook_shows_values_as_their_formats_do(blocks):
    book = workbook(
        [
            ["Name", "Founded", "Opened", "Stake", "Revenue", "Area"],
            ["Orme", datetime.date(1950, 5, 3), datetime.date(1960, 1, 1), 0.075, 1200000, 4.5],
        ]
    )
    for cell, form in zip(book.active[2][2:], ["yyyy", "0.0%", "[$€-407]#,##0", '0.0 "km²"'], strict=True):
        cell.number_format = form
    book.active.title = "Norvik Tools"
    book.create_sheet("Drafts").append(["Voss lost."])
    book["Drafts"].sheet_state = "hidden"
    assert blocks("a.xlsx", saved(book)) == [
        "Norvik Tools",
        "Norvik Tools — Name: Orme; Founded: 3 May 1950; Opened: 1960; "
        "Stake: 7.5%; Revenue: €1,200,000; Area: 4.5 km²",
    ]


def test_a_sheet_may_hold_notes_and_several_tables(blocks):
    rows = [
        [TITLE],
        ["Exported:", "4 May 2019"],
        [],
        *BOARD[:2],
        [],
        *BOARD[2:],
        [],
        ["Offices of Orme Mills"],
    ]
    rows += [["City", "Opened"], ["Oslo", 1950], [], ["Both lists were checked."]]
    assert blocks("a.xlsx", saved(workbook([[None, *row] for row in rows])))[2:] == [
        *(
            *ROWS,
            "Offices of Orme Mills",
            "Offices of Orme Mills — City: Oslo; Opened: 1950",
            "Both lists were checked.",
        )
    ]


def test_a_sheet_with_a_text_column_holds_records(read):
    rows = [["Stories"], ["ID", "Text", "Date"], [7, "Voss was born in Lyon.", datetime.date(2019, 5, 4)]]
    (document,) = read("a.xlsx", saved(workbook(rows)))
    assert (document.record, document.text, document.date) == ("7", "Voss was born in Lyon.", "2019-05-04")


def test_formulas_without_values_are_named(read):
    notice, _ = read("a.xlsx", saved(workbook([["Name", "Born"], ["Ola Reis", "=1900+50"]])))
    assert isinstance(notice, Notice) and "formulas" in str(notice)


@pytest.mark.parametrize(
    "content", [b"Name,Born", word("A", BOARD), excel("A", BOARD)[:900]], ids=["csv", "docx", "cut"]
)
def test_bad_workbooks(read, content):
    (error,) = read("a.xlsx", content)
    assert type(error) is KbpopError and "not an Excel" in str(error)


def test_a_small_table_that_repeats_into_a_huge_text_is_refused(read):
    (error,) = read("a.html", f"<table><tr><td rowspan=9999>{'word ' * 10_000}<td>a" + "<tr><td>b" * 9998)
    assert type(error) is KbpopError and "10,000,000 characters" in str(error)


def test_rows_of_plain_words_are_not_taken_for_another_language(blocks):
    rows = [
        ["Name", "Species"],
        ["Orme Wood", "quercus robur, fagus sylvatica, pinus nigra, abies alba, taxus"],
    ]
    assert len(blocks("a.html", html("Woods", rows))) == 2


@pytest.mark.parametrize("merged", [["A2:B2"], []])
def test_a_sheet_with_a_note_grouped_headers_and_a_date_as_a_number(blocks, merged):
    rows = [
        ["# Source: Orme"],
        ["Life", None, "Work"],
        ["Name", "Born", "Employer"],
        ["Ola Reis", 18386, "Orme"],
    ]
    born = "Life Born" if merged else "Born"
    assert blocks("a.xlsx", saved(workbook(rows, *merged))) == [
        *("Source: Orme", f"Life Name: Ola Reis; {born}: 3 May 1950; Work Employer: Orme")
    ]
