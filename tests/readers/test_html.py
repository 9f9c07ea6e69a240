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
        ("<table><tr><td>Voss<td>Okafor</table>", ["Voss", "Okafor"]),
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
