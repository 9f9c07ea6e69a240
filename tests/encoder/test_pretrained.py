import shutil

import huggingface_hub
import pytest
from huggingface_hub import constants

from kbpop.plugin import KbpopError
from kbpop_transformer.pretrained import Pretrained


@pytest.fixture
def offline_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return tmp_path


def test_offline_with_nothing_cached_says_what_to_do(offline_cache):
    with pytest.raises(KbpopError, match=r"cannot fetch .* of 'some/bert'.*encoder\.pretrained=DIR"):
        Pretrained("some/bert")


def test_a_cached_model_needs_no_download(offline_cache, bert, monkeypatch):
    repository = offline_cache / "models--some--bert"
    shutil.copytree(bert, repository / "snapshots" / ("0" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", None)
    assert Pretrained("some/bert").digest == Pretrained(bert).digest


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
def test_a_damaged_or_missing_file_is_named(bert, tmp_path, file):
    folder = shutil.copytree(bert, tmp_path / "copy")
    (folder / file).write_text("cut short")
    with pytest.raises(KbpopError, match=file):
        Pretrained(str(folder))
    (folder / file).unlink()
    with pytest.raises(KbpopError, match=f"has no {file}"):
        Pretrained(str(folder))
