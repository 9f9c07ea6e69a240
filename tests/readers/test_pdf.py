from bisect import bisect_right

import pytest

from kbpop.plugin import KbpopError, Skipped
from tests.readers.writers import SCAN, column, pdf, text

LEFT = [
    "Mara Voss, a painter of harbours, was",
    "born in Lyon and studied under Henri",
    "Delorme. In 1950 she married Jan",
]
RIGHT = ["Okafor, a sculptor who had come from", "Lagos to work at the foundry in Saint", "Denis."]
STORY = " ".join(LEFT + RIGHT)


def page_of(document, words):
    return bisect_right(document.pages, document.text.index(words))


@pytest.mark.parametrize("order", ["by column", "by row", "right first"])
@pytest.mark.parametrize("offset", [0, 5])
def test_two_columns_under_a_title(blocks, order, offset):
    left, right = column(72, 160, LEFT), column(270, 160 + offset, RIGHT)
    rows = [line for row in zip(left, right, strict=True) for line in row]
    drawn = {"by column": left + right, "by row": rows, "right first": right + left}[order]
    title = "Two Painters and Their Harbours, 1921 to 1990"
    closing = "This closing line is set across both of the columns of the page, and is read last."
    page = [text(72, 120, title, size=16), *drawn, text(72, 230, closing)]
    assert blocks("a.pdf", pdf(page)) == [title, STORY, closing]


def test_three_columns(blocks):
    lines = LEFT + RIGHT
    page = [line for n in range(3) for line in column(20 + 195 * n, 160, lines[2 * n : 2 * n + 2])]
    assert blocks("a.pdf", pdf(page)) == [STORY]


@pytest.mark.parametrize("note_size", [8, 10])
def test_a_sentence_crosses_a_footnote_a_footer_and_a_header(read, note_size):
    def furniture(number):
        return [
            text(72, 40, "Harbour Review"),
            text(400, 40, f"Spring 2020, {number}"),
            text(300, 760, f"Page {number} of 2"),
        ]

    first = [
        *furniture(1),
        text(72, 600, "Family", bold=True),
        text(72, 612, LEFT[0]),
        text(72, 624, "born in Lyon", "^1", " and studied under Henri"),
        text(72, 636, LEFT[2]),
        text(72, 700, "^1", " Her father was born in Graz.", size=note_size),
    ]
    (document,) = read("a.pdf", pdf(first, [*furniture(2), *column(72, 100, RIGHT)]))
    assert [document[block] for block in document.blocks] == ["Family", "Her father was born in Graz.", STORY]
    assert [page_of(document, words) for words in ("Graz", "Jan", "Okafor")] == [1, 1, 2]


def test_a_footnote_keeps_its_page_inside_a_long_paragraph(read):
    lines = LEFT + RIGHT
    middle = [*column(72, 100, lines[1:4]), text(72, 700, "2 Delorme died in Nice.", size=8)]
    (document,) = read("a.pdf", pdf(column(72, 600, lines[:1]), middle, column(72, 100, lines[4:])))
    before, after = STORY.split("Delorme. ")
    assert [document[b].strip() for b in document.blocks] == [
        before + "Delorme.",
        "Delorme died in Nice.",
        after,
    ]
    assert [page_of(document, words) for words in ("Mara", "Nice", "Lagos")] == [1, 2, 3]


def test_a_header_on_one_page_only_stays_out_of_the_sentence(blocks):
    second = [text(72, 40, "Voss and Okafor"), *column(72, 100, RIGHT)]
    assert sorted(blocks("a.pdf", pdf(column(72, 600, LEFT), second))) == [STORY, "Voss and Okafor"]


def test_like_sentences_at_the_top_of_each_page_are_no_header(blocks):
    pages = [
        [text(72, 80, f"Voss won the prize in {year}."), text(72, 120, "She was glad.")]
        for year in (1950, 1951)
    ]
    assert " ".join(blocks("a.pdf", pdf(*pages))).count("won the prize") == 2


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [
        ("Mar-", "seille", "Marseille"),
        ("Jean-", "Paul", "Jean-Paul"),
        ("Lyon-", "based", "Lyon-based"),
        ("co-", "founder", "co-founder"),
        ("sea-", "green", "sea-green"),
        ("UNES-", "CO", "UNESCO"),
        ("1921–", "1990", "1921–1990"),
        ("Okafor –", "Reis", "Okafor – Reis"),
    ],
)
def test_hyphens_at_line_ends(blocks, end, start, whole):
    page = column(72, 200, [f"Voss, who liked sea-green paint, wrote {end}", f"{start} on the wall."])
    assert blocks("a.pdf", pdf(page)) == [f"Voss, who liked sea-green paint, wrote {whole} on the wall."]


def test_a_word_is_mended_across_pages(blocks):
    pages = [text(72, 700, "Mara Voss was born in Mar-")], [text(72, 100, "seille in 1921.")]
    assert blocks("a.pdf", pdf(*pages)) == ["Mara Voss was born in Marseille in 1921."]


def test_cells_do_not_run_together(blocks):
    rows = [("Mara Voss", "Lyon"), ("Jan Okafor", "Lagos")]
    page = [
        text(72 + 150 * x, 200 + 12 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)
    ]
    assert blocks("a.pdf", pdf(page)) == [cell for row in rows for cell in row]


def test_a_watermark_is_left_out_and_a_turned_page_is_read(blocks):
    watermark = f"q 0.7 0.7 -0.7 0.7 200 300 cm {text(0, 792, 'DRAFT', size=60)} Q"
    turned = ["q 0 1 -1 0 700 0 cm", *column(72, 200, RIGHT), "Q"]
    assert blocks("a.pdf", pdf([watermark, *column(72, 400, LEFT)], turned)) == [STORY]


@pytest.mark.parametrize("stamp", [[], [text(72, 770, "Scanned by Acme")]])
def test_a_scan_is_skipped(read, stamp):
    (error,) = read("scan.pdf", pdf([SCAN, *stamp], [SCAN]))
    assert isinstance(error, Skipped)
    assert "scan.pdf" in str(error) and "OCR" in str(error)


def test_scanned_pages_among_others_are_named(read):
    document, error = read("a.pdf", pdf([SCAN], [], [SCAN, *column(72, 200, LEFT + RIGHT)]))
    assert document.text == STORY and page_of(document, "Mara") == 3
    assert isinstance(error, Skipped) and "pages (1)" in str(error)


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<01> <01>]"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(column(72, 200, LEFT))[:200], "damaged"),
        (b"Voss", "not a PDF"),
        (pdf([], trailer=LOCK), "password"),
    ],
    ids=["cut", "text", "locked"],
)
def test_bad_files(read, content, cause):
    (error,) = read("a.pdf", content)
    assert type(error) is KbpopError and cause in str(error)


def test_an_item_s_hanging_indent(blocks):
    page = [text(72, 200, "•"), text(90, 200, "Voss won the Lindqvist"), text(90, 212, "Prize")]
    page.append(text(72, 224, "Okafor won nothing at all, then or in any later year."))
    assert blocks("a.pdf", pdf(page))[0] == "Voss won the Lindqvist Prize"


def test_a_justified_line_of_two_words_is_no_table(blocks):
    page = [
        text(72, 200, LEFT[0]),
        text(72, 212, "great-granddaughter"),
        text(232.6, 212, "to"),
        text(72, 224, "Ola."),
    ]
    assert blocks("a.pdf", pdf(page)) == [f"{LEFT[0]} great-granddaughter to Ola."]


@pytest.mark.parametrize("lines", [LEFT + RIGHT, ["Voss won."]], ids=["paragraph", "line"])
def test_prose_and_a_larger_sideways_table_are_both_read(blocks, lines):
    rows = [("Name", "Born"), *((f"Ola Reis of Faro and Graz {n}", str(1900 + n)) for n in range(20))]
    table = [
        text(72 + 200 * x, 300 + 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)
    ]
    found = blocks("a.pdf", pdf([*column(72, 100, lines), "q 0 1 -1 0 800 0 cm", *table, "Q"]))
    assert sorted(found) == sorted(
        [" ".join(lines), *(f"Name: {name}; Born: {year}" for name, year in rows[1:])]
    )


def test_two_columns_of_prose_under_their_headings_are_no_table(blocks):
    page = [text(72, 148, "Life", bold=True), text(270, 148, "Family", bold=True)]
    found = blocks("a.pdf", pdf([*page, *column(72, 160, RIGHT), *column(270, 160, RIGHT)]))
    assert found == ["Life", " ".join(RIGHT), "Family", " ".join(RIGHT)]


@pytest.mark.parametrize(
    "title", ["about:blank", "Microsoft Word - cv.doc", "untitled", "cv_final", "Two Painters"]
)
def test_a_title_that_a_program_made_up_is_none(read, title):
    page = [text(72, 20, "5/4/19, 3:43 PM"), *column(72, 200, LEFT + RIGHT), text(72, 775, "about:blank")]
    info = f"<< /Title ({title}) /Author (Jan Roy) /CreationDate (D:20190504120000Z) >>"
    (document,) = read("a.pdf", pdf(page, info=info))
    assert (document.title, document.text) == (title if title == "Two Painters" else "", STORY)
    assert (document.date, document.author) == ("2019-05-04", "Jan Roy")
