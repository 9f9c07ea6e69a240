"""Walking folders, limits, and the checks on what a reader returns."""

import gzip
import os

import pytest

from kbpop.extraction.documents import File, read_file, walk
from kbpop.extraction.documents.folders import STORE_MARKER
from kbpop.extraction.documents.reading import MAX_DOCUMENT_CHARACTERS
from kbpop.plugin import Document, KbpopError, Link, PluginError, Reader, Skipped, Span, hookimpl
from kbpop.registry import Registry


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("Voss won.")


def test_hidden_folders_stores_and_loops_are_not_walked(tmp_path, registry):
    root = tmp_path / "docs"
    make(root, "b.txt", "a.md", "z/c.txt", ".git/d.txt", "._b.txt", "~$b.docx", "out/e.txt", "../other/g.txt")
    make(root, f"kb/{STORE_MARKER}", "kb/f.txt")
    for link, target in {
        "z/up": "..",
        "above": "..",
        "again": "z",
        "more": "../other",
        "more/self": ".",
    }.items():
        (root / link).symlink_to(target)
    found = list(walk([root], registry, exclude=[root / "out"]))
    assert found == [File(root.resolve(), name) for name in ("a.md", "b.txt", "more/g.txt", "z/c.txt")]


def test_a_file_is_the_same_however_it_is_named(tmp_path, registry, monkeypatch):
    make(tmp_path, "docs/a.txt")
    monkeypatch.chdir(tmp_path)
    assert list(walk(["docs/a.txt", "docs", tmp_path / "docs"], registry)) == [
        File(tmp_path / "docs", "a.txt")
    ]


def test_what_cannot_be_read_is_named(tmp_path, registry):
    make(tmp_path, "a.png", "b", "e.txt")
    os.mkfifo(tmp_path / "c.txt")
    (tmp_path / "d.txt").symlink_to("d.txt")
    missing, *skipped, found = walk([tmp_path / "missing", tmp_path], registry)
    assert type(missing) is KbpopError and "missing: No such file" in str(missing)
    for error, cause in zip(skipped, [".png files", "no suffix", "pipe", "leads nowhere"], strict=True):
        assert isinstance(error, Skipped) and cause in str(error)
    assert found.name == "e.txt"


def test_a_vanished_file_is_a_failure(tmp_path, registry):
    (error,) = read_file(tmp_path / "a.txt", registry)
    assert type(error) is KbpopError and "a.txt: No such file" in str(error)


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz"])
def test_wrong_compression(read, suffix):
    (error,) = read(f"a.txt.{suffix}", "Mara Voss was born in Lyon in 1921.")
    assert type(error) is KbpopError and "not compressed as its name says" in str(error)


def test_limit_on_unpacking(read):
    (error,) = read("a.txt.gz", gzip.compress(b"a" * 1_000_000) * 100)
    assert type(error) is KbpopError and "200 times" in str(error)


def test_limit_on_a_document(read):
    (error,) = read("a.txt", "a" * (MAX_DOCUMENT_CHARACTERS + 1))
    assert type(error) is KbpopError and "10,000,000 characters" in str(error)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (lambda: "Voss won.", "not a Document"),
        (lambda: Document(b"Voss won."), "not a string"),
        (lambda: Document("Voss won.", blocks=(Span(0, 5), Span(4, 9))), "blocks"),
        (lambda: Document("Voss won.", pages=(0, 99)), "pages"),
        (lambda: Document("Voss won.", links=(Link(0, 99, "Voss"),)), "link"),
        (lambda: Document("Voss won.", blocks=(Span(1, 9),)), "cuts the word 'Voss'"),
        (lambda: Document("Voss won.", date="4 May 2019"), "date"),
        (lambda: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_reader_is_named_with_the_file(tmp_path, result, cause):
    class Faulty(Reader):
        name = "faulty"
        suffixes = (".odd.txt",)

        def read(self, stream):
            yield result()

    make(tmp_path, "a.odd.txt")
    registry = Registry(
        extra=[type("Package", (), {"kbpop_readers": staticmethod(hookimpl(lambda: [Faulty]))})]
    )
    (error,) = read_file(tmp_path / "a.odd.txt", registry)
    assert isinstance(error, PluginError)
    assert all(part in str(error) for part in ("a.odd.txt", "'faulty'", cause))
