"""`train` deletes and overwrites nothing but what it wrote."""

import shutil
from pathlib import Path

import pytest

from kbpop import KbpopError, KnowledgeBase

GARDEN = Path(__file__).parents[2] / "examples" / "garden"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    kb = KnowledgeBase(folder / "store")
    kb.load(GARDEN / "kb.csv", ontology=GARDEN / "ontology.ttl")
    kb.train(GARDEN / "notes", out=folder / "model", ner="smm", export=folder / "examples.jsonl", workers=1)
    return folder


@pytest.mark.parametrize("own", ["scores.json", "csk/notes.txt", "csk/runs/1.json"])
def test_a_persons_files_in_a_models_folder_are_not_deleted(trained, tmp_path, own):
    out = shutil.copytree(trained / "model", tmp_path / "model")
    (out / own).parent.mkdir(exist_ok=True)
    (out / own).write_text("Years of work.")
    with pytest.raises(KbpopError, match="would delete"):
        KnowledgeBase(trained / "store").train(GARDEN / "notes", out=out, workers=1)
    assert (out / own).exists()


def test_the_export_overwrites_no_input_and_a_model_is_replaced(trained, tmp_path):
    kb, labelled = KnowledgeBase(trained / "store"), shutil.copy(trained / "examples.jsonl", tmp_path)
    (link := tmp_path / "link.jsonl").symlink_to(labelled)
    out = shutil.copytree(trained / "model", tmp_path / "model")
    for export in (labelled, link, out / "examples.jsonl"):
        with pytest.raises(KbpopError, match="--export"):
            kb.train(labelled=labelled, out=out, export=export, workers=1)
    assert Path(labelled).read_bytes() == (trained / "examples.jsonl").read_bytes()
    assert kb.train(labelled=labelled, out=out, workers=1).model.folder == out
