import pytest

from kbpop.plugin import KbpopError

STORY = "Mara Voss was born in Lyon, where her father kept a small shop that sold brushes and paints."
AROUND = """
<header><p>The Daily Harbour is owned by Acme.</p></header>
<nav><a href="/">Home</a></nav>
<div><a href="/a">Okafor marries Reis</a> | <a href="/b">Nordvik dies in Bern</a></div>
<div class="cookie-banner">We use cookies.</div>
<div class="wrapper has-sidebar">{}</div>
<aside>Okafor lives in Oslo.</aside>
<div id="comments"><p>Voss was really born on Mars, and everyone who has read the papers knows that she was.
<p>She was not, and you have been told so many times by the people who knew her best, and by me.</div>
<footer>Acme is based in Leeds.</footer><script>document.write("Reis won.")</script>
"""


@pytest.mark.parametrize("wrapper", ["{}", "<main>{}</main>", "<article>{}</article>"])
def test_only_the_main_text_is_read(read, wrapper):
    (document,) = read(
        "a.html", "<title>Voss</title>" + AROUND.format(wrapper.format(f"<h1>Voss</h1><p>{STORY}"))
    )
    assert document.text == f"Voss\n\n{STORY}"
    assert document.title == "Voss"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Voss died.", ["Voss died."]),
        (
            "<p><a href=a>Mara Voss</a> of <a href=b>Halden Press International</a>.",
            ["Mara Voss of Halden Press International."],
        ),
        (
            "<p>Vo<b>ss</b> &amp;&nbsp;Son<sup><a href=#n>[1]</a></sup> own 4 km<sup>2</sup>.",
            ["Voss & Son own 4 km²."],
        ),
        ("<p>Born in 1921<sup>3</sup> on the 4<sup>th</sup>.", ["Born in 1921 on the 4th."]),
        ("<p>Voss <span hidden>never </span><i style='display: none'>once </i>won.", ["Voss won."]),
        (
            "<div>Mara Voss<br>Jan Okafor was born in<br>Lyon.</div>",
            ["Mara Voss", "Jan Okafor was born in Lyon."],
        ),
        ("<table><tr><td>Voss<td>Okafor</table>", ["Voss; Okafor"]),
        ("<pre><code>x = 1</code></pre><pre>Voss was born in\nLyon.</pre>", ["Voss was born in Lyon."]),
        ("<html><body><p>Voss won.</p></body></html><p>Okafor lost.", ["Voss won.", "Okafor lost."]),
        (
            '<?xml version="1.0" encoding="UTF-8"?><html xmlns="urn:x">'
            '<head><title/><script src="a"/></head><body><p>Voss won.</p></body></html>',
            ["Voss won."],
        ),
        ("<form><p>Voss won.</p><button>Send</button></form>", ["Voss won."]),
    ],
)
def test_markup(blocks, source, expected):
    assert blocks("a.html", source) == expected


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-8"])
def test_a_declared_encoding_counts_unless_the_page_is_utf8(blocks, encoding):
    source = '<meta charset="iso-8859-2"><p>Wałęsa lives in Gdańsk.'
    assert blocks("a.html", source.encode(encoding)) == ["Wałęsa lives in Gdańsk."]


def test_nesting_past_the_limit_is_refused(read):
    (error,) = read("a.html", "<p>Voss won.</p>" + "<div>" * 5000 + "Okafor lost.")
    assert type(error) is KbpopError and "cannot be read" in str(error)


SITE = "<nav>" + "<a href=/a>News</a>" * 30 + "</nav>"


@pytest.mark.parametrize("site", ["", SITE], ids=["alone", "in a site"])
@pytest.mark.parametrize("name", ["related-party-transactions", "share-capital", "social-life", "social"])
def test_a_section_is_not_dropped_for_its_name(blocks, site, name):
    heading, fact = name.replace("-", " ").capitalize(), "Okafor sold the mill at Faro to Halden Press."
    section = f'<section id="{name}"><h2>{heading}</h2><p>{fact}</section>'
    around = '<div class="social-share">Tell your friends.</div><div class="related-posts">Reis wins.</div>'
    page = f"{site}<article>{f'<p>{STORY}' * 4}{section}{around}</article>"
    assert blocks("a.html", page) == [*[STORY] * 4, heading, fact]


def test_a_page_needs_no_body_tag(read):
    (document,) = read("a.html", f"<!doctype html><title>Life</title><article><p>{STORY}</p></article>")
    assert (document.title, document.text) == ("Life", STORY)


def test_teasers_around_a_sites_article_are_left_out_but_not_its_table(blocks):
    table = "<table><tr><th>Name<th>Born<tr><td><a href=/v>Mara Voss</a><td>1921</table>"
    teaser = "<div><h3>Elsewhere</h3><p>Reis marries Nordvik in a secret ceremony.</div>"
    page = f"{SITE}<div><article>{f'<p>{STORY}' * 4}{table}</article>{teaser}</div>"
    assert blocks("a.html", page) == [*[STORY] * 4, "Name: Mara Voss; Born: 1921"]


def test_an_introduced_list_of_links_is_no_menu(blocks):
    page = "<p>Orme owns:<ul><li><a href=a>Halden Press</a></ul>"
    page += "<h2>See also</h2><ul><li><a href=b>Ola Reis</a></ul>"
    assert blocks("a.html", page) == ["Orme owns:", "Orme owns Halden Press", "See also"]


@pytest.mark.parametrize(
    "head",
    [
        '<meta property="article:published_time" content="2019-05-04T23:00:00-07:00">'
        '<meta name=Author content="Jan Roy">',
        '<script type="application/ld+json">'
        '{"datePublished": "2019-05-04", "author": {"name": "Jan Roy"}}</script>',
        "<h1>Voss</h1><p>By Jan Roy<p>4 May 2019",
    ],
)
def test_date_and_author(read, head):
    (document,) = read("a.html", f"{head}<p>{STORY}")
    assert (document.date, document.author) == ("2019-05-04", "Jan Roy")
