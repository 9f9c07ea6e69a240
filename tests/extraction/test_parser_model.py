import pytest

from kbpop.extraction.parser_model import locate_model
from kbpop.plugin import KbpopError
from tests.kb.servers import scripted

__all__ = ["scripted"]


@pytest.mark.parametrize(
    "condarc",
    [
        "channel_alias: {}/cloud",
        "custom_channels:\n  conda-forge: {}/cloud/",
        "mirrored_channels:\n  conda-forge:\n    - {}/cloud/conda-forge",
        "channels:\n  - defaults\n  - {}/cloud/conda-forge/",
    ],
)
def test_the_parser_is_sought_on_the_users_conda_mirror(scripted, monkeypatch, tmp_path, condarc):
    mirror = scripted((404, {}, b""))
    (tmp_path / "condarc").write_text(condarc.format(mirror.url))
    for name, value in {
        "CONDARC": "condarc",
        "KBPOP_CACHE": "cache",
        "HOME": "",
        "RATTLER_CACHE_DIR": "",
    }.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    for name in ("KBPOP_PARSER", "CONDA_CHANNEL_ALIAS", "MAMBARC"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(KbpopError, match="could not fetch the parser model"):
        locate_model()
    assert mirror.requests[0].path.startswith("/sparql/cloud/conda-forge/noarch/")
