import bz2

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpop.extraction.documents import read_file
from kbpop.plugin import Document, KbpopError, Notice, Skipped
from kbpop_readers.mediawiki.article import article
from tests.readers.writers import dump, wiki_page

VOSS = """{{Infobox artist|name={{nowrap|Mara Voss}}|spouse=[[Jan Okafor]]}}
[[File:Voss.jpg|thumb|Voss in [[Rome]] with [http://example.org a friend]]]
'''Mara''' "'''Mo'''" '''Voss''' ({{IPA|fɔs}}; born {{birth date|1921|4|9|df=y}}) is a [[France|French]]
[[painter]].<ref name="a">Born in [[Oslo]].</ref> She painted ''[[harbour]]s''<ref name=a/><!-- [[Bern]] -->.
== Life ==
{| class="wikitable"
| [[Faro]] ||
{|
| Graz
|}
Leeds
|}
* '''Prizes''' from [[académie_Reis|the {{lang|fr|Académie}}]] and [[Lyon#Guilds|a guild]]
== Notes and references ==
=== Books ===
* [[Ola Nordvik]], ''Voss''
== Legacy ==
[[AT&amp;T]] owns [[wikt:oil|oils]].
[[Category:Painters]] [[fr:Mara Voss]]
"""


def test_an_article_keeps_its_prose_and_links(read):
    (document,) = read("a.xml", dump(wiki_page("Mara Voss", VOSS)))
    assert [document[block] for block in document.blocks] == [
        'Mara "Mo" Voss (born 9 April 1921) is a French painter. She painted harbours.',
        "Mara Voss — Spouse: Jan Okafor",
        *("Life", "Mara Voss — Life: Prizes from the Académie and a guild", "Legacy", "AT&T owns oils."),
    ]
    assert [(document[link], link.target) for link in document.links] == [
        *(('Mara "Mo" Voss', "Mara Voss"), ("French", "France"), ("painter", "Painter")),
        *(("harbours", "Harbour"), ("Mara Voss", "Mara Voss"), ("Jan Okafor", "Jan Okafor")),
        *(("Mara Voss", "Mara Voss"), ("the Académie", "Académie Reis"), ("AT&T", "AT&T")),
    ]
    assert document.title == document.record == "Mara Voss"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{Birth date and age|mf=yes|1921|04|09}}", "April 9, 1921"),
        ("{{death date and age|1990|7|3|1921|4|9}}", "July 3, 1990"),
        ("{{birth date|year=1921|month=4|day=9}}", "April 9, 1921"),
        ("{{start date|1950|6}}", "June 1950"),
        ("{{as of|2010|lc=y}}", "as of 2010"),
        ("{{convert|1.85|m|ftin|abbr=on}}", "1.85 m"),
        ("{{convert|5|ft|11|in|m}}", "5 ft 11 in"),
        ("{{convert|3|to|4|km2|0}}", "3 to 4 km²"),
        ("{{convert|3|to|4|to|5|to|6|to|7}}", "3 to 4 to 5 to 6 to 7"),
        ("{{nowrap|{{formatnum:1200}} [[ship]]s}}", "1200 ships"),
        ("1921{{ndash}}1990{{citation needed|date=May}}", "1921–1990"),
        ("''Harbour''{{'s}} and ''Dock'''s owner", "Harbour's and Dock's owner"),
        ("<nowiki>[[not a link]]</nowiki> x < y<br/>z", "[[not a link]] x < y z"),
        ("4 km<sup>2</sup> in 1921<sup>3</sup>", "4 km² in 1921"),
        ("Voss {{unclosed [[Lyon]] <ref>won", "Voss unclosed Lyon won"),
        ("{{nowrap|" * 500 + "deep" + "}}" * 500 + "Voss", "Voss"),
    ],
    ids=lambda value: value[:30],
)
def test_markup_in_sentences(source, expected):
    assert article("T", source).text == expected


def entries(source, title="Mara Voss (painter)"):
    document = article(title, source)
    return [document[block] for block in document.blocks if getattr(block, "kind", "heading") != "heading"]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("birth_date={{birth date|1921|4|9|df=y}}", ["Born: 9 April 1921"]),
        ("birth_place = [[Lyon]], [[France|FR]]<ref>No|one</ref>", ["Place of birth: Lyon, FR"]),
        ("image=a.jpg|caption=In [[Rome]]|latd=4|website=b.org|spouse=|name=Mara Voss", []),
        ("awards={{plainlist|\n* Reis Prize\n* Faro Medal}}", ["Awards: Reis Prize", "Awards: Faro Medal"]),
        ("writer=Jan Roy<br>(book)<br/>Ola Reis", ["Writer: Jan Roy (book)", "Writer: Ola Reis"]),
        ("spouse={{marriage|[[Jan Roy]]|1950|1960}}", ["Spouse: Jan Roy (married 1950, until 1960)"]),
        ("leader_title1=[[Mayor]]|leader_name1=Ola Reis", ["Mayor: Ola Reis"]),
        ("area_total_km2=47.9|country={{FRA}}", ["Area: 47.9 km²", "Country: France"]),
        ("order=5th|office=Mayor of Lyon|term_start=1970", ["Office: Mayor of Lyon; From: 1970"]),
        ("years2=1950–52|clubs2=[[Faro FC]]|caps2=9", ["Club: Faro FC; Years: 1950–52"]),
        ("years=1950<br>1951|clubs=Faro<br>Graz", ["Club: Faro; Years: 1950", "Club: Graz; Years: 1951"]),
    ],
)
def test_an_infobox_gives_fields_about_the_page(parameters, expected):
    assert entries("{{Infobox person|" + parameters + "}}") == [f"Mara Voss — {field}" for field in expected]


def test_a_later_infobox_is_about_what_it_names():
    source = "A film.\n== Music ==\n{{Infobox album|name=Tides|artist=Jan Roy}}{{Infobox album|artist=Ola}}"
    assert entries(source) == ["Tides — Artist: Jan Roy"]


def test_a_row_keeps_its_headers_spans_and_links():
    source = """== Awards ==
{| class="wikitable"
! Year !! scope="col" | Prize !! Result
|-
| rowspan="2" | 1950 || [[Reis Prize|Reis]] || {{won}}
|-
| style="color:red" | Faro Medal
| {{nom}}
|}"""
    assert entries(source) == [
        "Mara Voss — Awards — Year: 1950; Prize: Reis; Result: Won",
        "Mara Voss — Awards — Year: 1950; Prize: Faro Medal; Result: Nominated",
    ]
    document = article("Mara Voss", source)
    assert ("Reis", "Reis Prize") in [(document[link], link.target) for link in document.links]


def test_templates_of_cells_stay_out_of_prose():
    assert article("T", "She {{won}} left {{FRA}}<br>early.").text == "She left early."


PIECES = [
    *"ab |=\n*:<>&;(),#",
    "[[",
    "]]",
    "{{",
    "}}",
    "'''",
    "{{convert|",
    "{{dts|",
    "to|",
    "<ref>",
    "{|",
    "\n{|\n|",
    "\n|-\n!",
    "||",
    "{{Infobox|born=",
    "&#2;",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_gives_links_inside_blocks(source):
    document = article("T", source)
    assert not set(document.text) & set("\x01\x02\x03")
    for link in document.links:
        assert any(block.start <= link.start < link.end <= block.end for block in document.blocks)


def test_every_page_is_accounted_for(read):
    revisions = wiki_page("Reis", "Reis won.").replace(
        "<revision>", "<revision><text>Old.</text></revision><revision>"
    )
    pages = [
        wiki_page("Mo Voss", "#REDIRECT [[Mara Voss]]", '<ns>0</ns><redirect title="Mara Voss"/>'),
        wiki_page("M. Voss", "#redirect[[mara_Voss#Life]]"),
        wiki_page("Talk:Reis", "Reis lost.", "<ns>1</ns>"),
        revisions,
    ]
    first, second, reis, others = read(
        "enwiki-pages-articles1.xml-p1p41242.bz2", bz2.compress(dump(*pages).encode())
    )
    assert first.redirect == second.redirect == "Mara Voss"
    assert reis.text == "Reis won."
    assert isinstance(others, Skipped) and str(others).endswith(": 1.")


@pytest.mark.parametrize(
    ("name", "cut"),
    [
        ("a.xml", lambda whole: whole[:-40]),
        ("a.xml.bz2", lambda whole: bz2.compress(whole[:-40]) + bz2.compress(whole[-40:])[:20]),
    ],
)
def test_a_cut_dump_keeps_its_whole_pages(read, name, cut):
    *documents, error = read(name, cut(dump(*(wiki_page(title, "She won.") for title in "ABC")).encode()))
    assert [document.title for document in documents] == ["A", "B"]
    assert type(error) is KbpopError and "cut short" in str(error)


@pytest.mark.parametrize(
    ("content", "cause"), [("<svg/>", "not a MediaWiki dump"), (dump(language="de"), "not in English")]
)
def test_other_xml_is_skipped(read, content, cause):
    (error,) = read("a.xml", content)
    assert isinstance(error, Skipped) and cause in str(error)


@pytest.mark.parametrize(
    ("name", "pages", "last"),
    [("enwiki-pages-articles.xml.bz2", 205, "not articles"), ("truncated.xml.bz2", 13, "cut short")],
)
def test_real_dumps(data, registry, name, pages, last):
    items = read_file(data / "formats" / "mediawiki" / name, registry)
    *documents, error = (item for item in items if not isinstance(item, Notice))
    assert len(documents) == pages and all(isinstance(document, Document) for document in documents)
    assert last in str(error)
