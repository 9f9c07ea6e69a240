import io
import zipfile
from datetime import datetime

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from kbpop.plugin import KbpopError
from kbpop_readers.office import package as reader
from tests.readers.writers import saved

NAMESPACES = nsdecls("w") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def with_paragraph(inside):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {NAMESPACES}>{inside}</w:p>"))
    return document


def test_changes_are_accepted_and_hidden_text_is_left_out(blocks):
    document = with_paragraph(
        f"<w:hyperlink>{run('Vo')}{run('ss')}</w:hyperlink>{run(' never', '<w:vanish/>')}"
        + run(" was born in ", '<w:strike w:val="0"/>')
        + f"<w:del><w:r><w:delText>Rome</w:delText></w:r></w:del><w:ins>{run('Lyon')}</w:ins>"
        + run("12", '<w:vertAlign w:val="superscript"/>')
        + f"<w:r><w:instrText>PAGE</w:instrText></w:r><w:sdt><w:sdtContent>{run('.')}</w:sdtContent></w:sdt>"
    )
    assert blocks("a.docx", saved(document)) == ["Voss was born in Lyon."]


def test_a_text_box_is_read_once_and_apart(blocks):
    box = f"<w:txbxContent><w:p>{run('Okafor sang.')}</w:p></w:txbxContent>"
    choices = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    document = with_paragraph(
        f"{run('Voss was ')}<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>{run('born.')}"
    )
    assert blocks("a.docx", saved(document)) == ["Okafor sang.", "Voss was born."]


def test_tables_and_footnotes_are_read_but_no_header(read):
    document = docx.Document()
    document.core_properties.title = "Lives"
    document.sections[0].header.paragraphs[0].text = "Draft"
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "Voss", "Okafor"
    document.add_paragraph("Family\nReis was born in\nFaro.")
    notes = (
        f"<w:footnotes {NAMESPACES}><w:footnote><w:p>{run('Reis said so.')}</w:p></w:footnote></w:footnotes>"
    )
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    (found,) = read("a.docx", saved(document))
    assert found.text.split("\n\n") == ["Voss; Okafor", "Family", "Reis was born in Faro.", "Reis said so."]
    assert found.title == "Lives"


def other_zip():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("a.txt", "Voss")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"Voss", "not a Word"), (other_zip(), "not a Word"), (b"\xd0\xcf\x11\xe0\xa1\xb1", "password")],
    ids=["text", "zip", "locked"],
)
def test_bad_files(read, content, cause):
    (error,) = read("a.docx", content)
    assert type(error) is KbpopError and cause in str(error)


def test_a_part_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_TEXT_BYTES", 1_000_000)
    (error,) = read("a.docx", saved(with_paragraph(run("Voss " * 300_000))))
    assert "limit of 1 MB" in str(error)


@pytest.mark.parametrize("setting", ["hidden", "strike", "double_strike"])
def test_text_that_a_style_hides_or_strikes_is_left_out(blocks, setting):
    document = docx.Document()
    for name, kind in ("Cut", WD_STYLE_TYPE.CHARACTER), ("Draft", WD_STYLE_TYPE.PARAGRAPH):
        base = document.styles.add_style(f"{name} base", kind)
        setattr(base.font, setting, True)
        document.styles.add_style(name, kind).base_style = base
    paragraph = document.add_paragraph("Voss was born in ")
    paragraph.add_run("Rome", "Cut")
    paragraph.add_run("Lyon.")
    setattr(document.add_paragraph("Okafor died. ", "Draft").add_run("Reis won.").font, setting, False)
    assert blocks("a.docx", saved(document)) == ["Voss was born in Lyon.", "Reis won."]


@pytest.mark.parametrize(
    ("start", "properties"),
    [("M", '<w:framePr w:dropCap="drop"/>'), ("Mara Voss was born in ", '<w:rPr><w:del w:id="1"/></w:rPr>')],
    ids=["drop cap", "deleted mark"],
)
def test_a_paragraph_that_runs_on(blocks, start, properties):
    document = with_paragraph(f"<w:pPr>{properties}</w:pPr>{run(start)}")
    document.add_paragraph("Mara Voss was born in Lyon.".removeprefix(start))
    assert blocks("a.docx", saved(document)) == ["Mara Voss was born in Lyon."]


@pytest.mark.parametrize(
    ("creator", "expected"),
    [
        ("Jan Roy", ("2019-05-04", "Jan Roy")),
        ("Microsoft Office User", ("2019-05-04", "")),
        ("python-docx", ("", "")),
    ],
)
def test_date_and_author(read, creator, expected):
    document = with_paragraph(run("Voss won."))
    document.core_properties.author, document.core_properties.created = creator, datetime(2019, 5, 4)
    (found,) = read("a.docx", saved(document))
    assert (found.date, found.author) == expected
