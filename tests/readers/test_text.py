import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.files import decode
from kbpop.plugin import Block, Notice, Skipped
from kbpop_readers.text import plain_document


def test_the_text_is_the_file_less_its_byte_order_mark(read):
    content = "  Mara Voss\r\n\r\nShe was born\tin Lyon.  \r\n"
    (document,) = read("a.txt", content.encode("utf-8-sig"))
    assert document.text == content


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff"), min_size=1))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == (text, [])


@pytest.mark.parametrize("text", ["Zoë lives in Århus.", "Señor Peña", "é", "“Œuvres” cost €5 in São Tomé"])
def test_short_windows_texts(read, text):
    assert read("a.txt", text.encode("cp1252"))[-1].text == text


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.txt", "%s"), ("a.md", "%s"), ("a.html", "%s"), ("a.csv", "text\n%s"), ("a.json", '{"text": "%s"}')],
)
def test_a_guessed_encoding_is_never_silent(read, name, form):
    notice, _ = read(name, (form % "Dvořák lived in Plzeň.").encode("cp1250"))
    assert isinstance(notice, Notice) and name in str(notice) and "Windows-1252" in str(notice)


@given(st.text("aB1.,-•# \n\r\t\u00ad\f", max_size=80))
def test_blocks_are_in_order_and_hold_every_letter(text):
    document = plain_document(text)
    edges = [edge for block in document.blocks for edge in (block.start, block.end)]
    assert edges == sorted(edges)
    assert "".join(document[block] for block in document.blocks).count("B") == text.count("B")


@pytest.mark.parametrize(
    "parts",
    [
        ["Mara Voss", "Jan Okafor was born in Lyon."],
        ["CHAPTER ONE: THE YEARS IN LYON", "Mara Voss was born there."],
        ["The Life and Times of Mara Voss of Lyon", "She was born in 1921."],
        ["Mara Voss", "Jan Okafor", "Ola Nordvik", "Ana Reis"],
        ["Mara Voss was born in Lyon", "Jan Okafor died in Trieste"],
        ["Mara Voss was born in New\nYork."],
        ["After the war ended, the Norwegian painter\nMara Voss moved to Oslo."],
        ["The minister, who came from Oslo, said\nMara Voss had left the firm."],
        ["Mara Voss, who painted the harbour at Brest, married the sculptor Jan\nOkafor in 1950."],
        ["Mara Voss, who painted the harbour at Brest, was born in Lyon in April\n1921. She died in Paris."],
        ["Mara Voss, who painted the harbour at Brest, was born in Lyon on May\n12. She died in Paris."],
        ["Mara Voss, who painted the harbour at Brest, met her brother Anton\n- a vet - in Paris."],
        ["Family", "Mara Voss, who painted the harbour at Brest, married the sculptor Jan\nOkafor.", "Work"],
        ["Mara Voss married\nthe sculptor Jan Okafor, whom she had met in the harbour at Brest."],
    ],
)
def test_where_a_line_ends_a_block(blocks, parts):
    assert blocks("a.txt", "\n".join(parts)) == [part.replace("\n", " ") for part in parts]


@pytest.mark.parametrize(
    "markers", [("1. ", "2. "), ("* ", "* "), ("a) ", "b) "), ("• ", "• "), ("## ", "- ")]
)
def test_list_items_stand_alone(blocks, markers):
    items = ["founded by Mara Voss and", "sold to Jan Okafor"]
    content = "The firm was:\n" + "\n".join(
        marker + item for marker, item in zip(markers, items, strict=True)
    )
    assert blocks("a.txt", content.replace("The firm was:", "It is gone.")) == ["It is gone.", *items]


@pytest.mark.parametrize(
    "lines",
    [
        ["Long talks in Helsinki end without a deal", "Prime Minister Aalto left on Friday."],
        ["The Harbour Fire: 25 Years on", "Shortly after midnight, a fire started in the harbour of Brest."],
        ["Norvik names Mara Voss as its new chief", "Voss joined the firm in 1990."],
        [
            *("Aalto resigns as the talks collapse", "Prime Minister Aalto left Helsinki."),
            *("Opposition calls for an early vote", "Jan Okafor said that he was ready."),
        ],
    ],
)
def test_a_headline_or_subhead_is_a_heading(read, lines):
    (document,) = read("a.txt", "\n".join(lines))
    assert [document[block] for block in document.blocks] == lines
    assert [isinstance(block, Block) for block in document.blocks] == [line[-1] != "." for line in lines]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Mara Voss\nBorn: 1950\nSpouse: Jan Roy", ["Mara Voss — Born : 1950 ; Spouse : Jan Roy"]),
        (
            "Name: Ola Reis\r\nBorn: 1950\r\n\r\nName: Jan Roy\r\nBorn: 1960",
            ["Name : Ola Reis — Born : 1950", "Name : Jan Roy — Born : 1960"],
        ),
        (
            "Norvik was founded by:\n1. Ola Reis\n2. Jan Roy\nIt grew.",
            ["Norvik was founded by : Ola Reis ; Jan Roy", "It grew ."],
        ),
        ("Mara Voss\n=====\n\nAwards:\n- Reis Prize", ["Mara Voss — Awards : Reis Prize"]),
        ("Mara Voss\n\nBorn in Lyon in 1950", ["Mara Voss — Born in Lyon in 1950"]),
        ("We know this:\n- Ola Reis lives in Faro.", ["We know this :", "Ola Reis lives in Faro ."]),
    ],
)
def test_fields_and_items_make_one_sentence_with_their_introduction(read, parse, content, expected):
    (document,) = read("a.txt", content)
    tokens = parse(document).tokens
    assert document.text == content
    assert [" ".join(tokens.words[at] for at in sentence) for sentence in tokens.sentences] == expected


def test_underlined_heading(blocks):
    assert blocks("a.txt", "Mara Voss\n=========\nde Vries met her.") == ["Mara Voss", "de Vries met her."]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv", "a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content", [random.Random(0).randbytes(4000), gzip.compress(b"Lyon", mtime=0)], ids=len
)
def test_binary_is_skipped(read, name, content):
    (error,) = read(name, content)
    assert isinstance(error, Skipped)
    assert name in str(error) and "binary" in str(error)


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "csv", "json", "jsonl", "xml"])
@pytest.mark.parametrize("content", ["", " \n\n"])
def test_empty_is_named(read, suffix, content):
    (error,) = read(f"a.{suffix}", content)
    assert isinstance(error, Skipped) and "no text" in str(error)


def test_markdown_loses_its_markup(read):
    (document,) = read(
        "a.md",
        "---\ntitle: Notes\n---\n# Mara *Voss*\nShe met [Jean-\nPaul Roy](http://example.org) in "
        "[[Lyon (city)|Lyon]] &amp; ~~Oslo~~Bern.[^1]![A photo](a.png)\n\n```\nborn in Code\n```\n"
        "**Family**\nJan Okafor is her son.\n\n> - [x] Call Ola\n\n| Who | Where |\n|-|-|\n| Ana | Faro |\n\n"
        "<div>Ola <b>sang</b>.<!-- no --></div>\n\n[^1]: Roy told this.\n",
    )
    assert document.title == "Mara Voss"
    assert [document[block] for block in document.blocks] == [
        *("Mara Voss", "She met Jean-Paul Roy in Lyon & Bern.", "Family", "Jan Okafor is her son."),
        *(
            "Mara Voss — Family: Call Ola",
            "Mara Voss — Family — Who: Ana; Where: Faro",
            "Ola sang.",
            "Roy told this.",
        ),
    ]


def test_a_bold_name_does_not_end_a_wrapped_markdown_sentence(blocks):
    assert blocks("a.md", "**Mara Voss**\nwas born in Lyon.") == ["Mara Voss was born in Lyon."]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It has 850<sup>4</sup> staff on 4 km<sup>2</sup>.", ["It has 850 staff on 4 km²."]),
        (
            "Voss lives in <del>Paris</del> <s>Ulm</s> Lagos<span hidden> never</span>.",
            ["Voss lives in Lagos."],
        ),
        ("---\n# a draft\n\nplace: Paris\n---\nVoss won.", ["Voss won."]),
        ("+++\n# a draft\nplace = 'Paris'\n+++\nVoss won.", ["Voss won."]),
        (
            "Voss won.[^a]\n\n[^a]: Roy said so.\n\n    He lives in Faro.",
            ["Voss won.", "Roy said so.", "He lives in Faro."],
        ),
        ("Voss wrote a <title> tag.\n\nRoy won.", ["Voss wrote a tag.", "Roy won."]),
    ],
)
def test_markdown_is_read_as_it_is_shown(blocks, source, expected):
    assert blocks("a.md", source) == expected


def test_front_matter_gives_the_date_and_author(read):
    (document,) = read("a.md", '---\ndate: 2019-05-04\nauthor: "Jan Roy"\n---\nVoss won.')
    assert (document.date, document.author) == ("2019-05-04", "Jan Roy")
