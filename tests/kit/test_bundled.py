"""Every bundled plugin passes the checks that a third party's must."""

import docx
import openpyxl
import pytest

from kbpop.plugin import ZeroShot
from kbpop.registry import ROLES, Registry
from kbpop.testing import check_plugin
from kbpop_transformer.plugin import NetworkPlugin
from tests.encoder.conftest import bert
from tests.readers import writers

__all__ = ["bert"]

REGISTRY = Registry()
BUNDLED = {
    name: plugin
    for role in ROLES
    for name, plugin in REGISTRY.classes(role).items()
    if REGISTRY.version(name).startswith("kbpop ") and not issubclass(plugin, ZeroShot)  # see tests/zeroshot
}
PROSE = "Mara Voss was born in Lyon and died in Annecy."


def word_file():
    document = docx.Document()
    document.add_paragraph(PROSE)
    return writers.saved(document)


def workbook():
    book = openpyxl.Workbook()
    for row in ("Name", "Born in"), ("Mara Voss", "Lyon"), ("Jan Roy", "Annecy"):
        book.active.append(row)
    return writers.saved(book)


MAIL = f"From: Jan Roy <jan@example.org>\nSubject: Voss\n\n{PROSE}\n"
SAMPLES = {
    ".csv": f"text\n{PROSE}\n".encode(),
    ".docx": word_file(),
    ".eml": MAIL.encode(),
    ".html": f"<p>{PROSE}</p>".encode(),
    ".json": f'[{{"text": "{PROSE}"}}]'.encode(),
    ".jsonl": f'{{"text": "{PROSE}"}}\n'.encode(),
    ".mbox": f"From jan@example.org Mon May  3 10:00:00 2021\n{MAIL}".encode(),
    ".md": f"# Voss\n\n{PROSE}".encode(),
    ".pdf": writers.pdf([writers.text(72, 100, PROSE)]),
    ".txt": PROSE.encode(),
    ".xlsx": workbook(),
    ".xml": writers.dump(writers.wiki_page("Voss", f"{PROSE} [[Lyon]]")).encode(),
}


@pytest.mark.parametrize("name", BUNDLED)
def test_it_keeps_the_contract(name, tmp_path, request):
    plugin, files = BUNDLED[name](), []
    if isinstance(plugin, NetworkPlugin):  # a tiny network stands in for the one that it would download
        pytest.importorskip("torch").set_num_threads(1)
        plugin = BUNDLED[name](pretrained=request.getfixturevalue("bert"), max_steps=15, learning_rate=0.01)
    for suffix in getattr(plugin, "suffixes", ())[:1]:
        files.append(tmp_path / "sample")
        files[0].write_bytes(SAMPLES[suffix])
    check_plugin(plugin, files=files)
