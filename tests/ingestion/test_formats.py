"""The readers, through `ingest`."""

import gzip
import json

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.api.loading import load
from kbpop.extraction.setup import Setup
from kbpop.ingestion import sections
from kbpop.ingestion.ingest import ingest
from kbpop.plugin import Document, Span
from kbpop.store import documents
from kbpop.store.vocabulary import PREFIXES
from kbpop.views import browse
from tests.readers.writers import column, dump, pdf, saved, wiki_page
from tests.store.world import World

LINES = [
    "Émile Roux, as the papers of the day had it, was a painter. He was born in",
    "Lyon. He died in 1990.",
]
PROSE = " ".join(LINES)


def word_file():
    document = docx.Document()
    document.add_paragraph(PROSE)
    return saved(document)


def spans_slice_back(world):
    with world.store.read() as snapshot:
        return all(
            browse.get_document(snapshot, claim.document_id).content.text[part.start : part.end] == part.text
            for claim in world.claims()
            for part in (claim.subject, claim.object, claim.evidence)
        )


def test_every_format_gives_the_same_claims_with_spans_that_slice_back(world):
    files = {
        "a.txt": "\r\n".join(LINES).encode("utf-16"),
        "b.txt": PROSE.encode("cp1252"),
        "c.txt.gz": gzip.compress(PROSE.replace("É", "E\u0301").encode()),
        "d.md": f"# Life\n{PROSE.replace('Lyon', '[Lyon](x)')}".encode(),
        "e.html": f"<nav>Ivo Brandt lives in Oslo.</nav><p>{PROSE.replace('É', '&Eacute;')}".encode(),
        "f.pdf": pdf(*(column(72, 100, [line]) for line in LINES)),
        "g.docx": word_file(),
        "h.jsonl": json.dumps({"id": 7, "text": PROSE}).encode(),
        "i.csv": f'id;text\n8;"{PROSE}"'.encode(),
        "j.xml": dump(wiki_page("Roux", PROSE.replace("Lyon", "[[Lyon]]"))).encode(),
    }
    for name, content in files.items():
        (world.docs / name).write_bytes(content)
    report = world.ingest()
    assert (report.failed, report.skipped, ["b.txt" in note for note in report.notes]) == (0, 0, [True])
    assert [(c.document, c.subject.label, c.object.label) for c in world.claims("new")] == [
        (name, "Émile Roux", value) for name in files for value in ("Lyon", "1990")
    ]
    assert {claim.record for claim in world.claims()} == {"", "7", "8", "Roux"}
    assert [claim.evidence.page for claim in world.claims() if claim.document == "f.pdf"] == [1, 2]
    assert spans_slice_back(world)


@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_a_long_document_gives_the_same_claims_in_sections(world, monkeypatch, gap):
    world.write(
        a=gap.join(f"Mara {name} comes from Oslo." for name in ("Voss", "Lind", "Roux", "Berg", "Holt"))
    )
    whole = World(world.folder / "whole", world.docs)
    whole.ingest()
    monkeypatch.setattr(sections, "SECTION_CHARACTERS", 60)
    world.ingest()
    assert len(world.facts()) == 5
    assert world.contents() == whole.contents()
    assert spans_slice_back(world)


@given(st.lists(st.text("ab. ", min_size=1, max_size=60), min_size=1))
def test_sections_are_short_and_hold_all_the_prose(texts):
    starts = [sum(len(text) + 1 for text in texts[:n]) for n in range(len(texts))]
    blocks = tuple(Span(start, start + len(text)) for start, text in zip(starts, texts, strict=True))
    document = Document("#".join(texts), blocks)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sections, "SECTION_CHARACTERS", 20)
        parts = list(sections.sections(document))
    assert all(len(part.text) <= 20 and document.text.startswith(part.text, at) for at, part in parts)
    assert "".join(part[block] for _, part in parts for block in part.blocks) == "".join(texts)


def test_a_real_dump_that_is_cut_short_keeps_its_whole_pages(world, data):
    report = world.ingest(data / "formats" / "mediawiki" / "truncated.xml.bz2")
    [failure] = report.failures
    assert "cut short" in failure
    with world.store.read() as snapshot:
        assert len(documents.matching(snapshot.db, limit=1000)) == report.documents > 0


def test_with_real_yago4_the_bundled_model_writes_schema_org(world, data):
    load(world.store.path, [data / "yago4"])
    world.write(a="Mara Voss was born in Lyon on 9 April 1921. She died in Paris.")
    ingest(world.store, [world.docs], Setup(), workers=0)
    written = {claim.predicate.removeprefix(PREFIXES["schema"]) for claim in world.claims("new")}
    assert written >= {"birthPlace", "birthDate"}
    assert not any(":" in name for name in written)
