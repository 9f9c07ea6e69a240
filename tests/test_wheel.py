"""The wheel holds all that the source has, and works outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLACES = {"kbpop": "kbpop", "plugins": "", "ontologies": "kbpop/ontologies"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for name in PLACES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, folder)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=folder, check=True)
    [wheel] = (folder / "dist").iterdir()
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def test_every_source_file_is_in_the_wheel(installed):
    missing = [
        path
        for name, place in PLACES.items()
        for path in (ROOT / name).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
        if not (installed / place / path.relative_to(ROOT / name)).exists()
    ]
    assert not missing


def test_the_bundled_model_is_under_30_mb(installed):
    assert 0 < sum(path.stat().st_size for path in (installed / "kbpop" / "bundled").rglob("*")) < 30e6


def test_the_wheels_code_loads_a_kb_and_answers_a_query(installed, kbpop):
    environment = {"PYTHONPATH": str(installed)}
    where = [sys.executable, "-c", "import kbpop; print(kbpop.__file__)"]
    assert bytes(installed) in subprocess.check_output(
        where, env=os.environ | environment, cwd=installed.parent / "dist"
    )
    kbpop("load", ROOT / "examples" / "kb.ttl", env=environment)
    assert "Lyon" in kbpop("query", "SELECT ?c { ?p yago:wasBornIn ?c }", env=environment).stdout
