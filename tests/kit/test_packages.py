"""The output of `kbpop plugins new`, and examples/plugin, installed as their authors would."""

import json
import shutil
import site
import subprocess
import venv
from pathlib import Path

import pytest

from kbpop import KbpopError
from kbpop.scaffold import new_plugin
from tests.store.world import world

__all__ = ["world"]

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


@pytest.fixture
def python(tmp_path):
    """Run a module in a new environment. It borrows kbpop and its dependencies, to save fetching them."""
    venv.create(tmp_path / "env", symlinks=True)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    lent = "".join(f"import site; site.addsitedir({folder!r})\n" for folder in site.getsitepackages())
    (packages / "borrowed.pth").write_text(lent)

    def run(*arguments):
        command = [tmp_path / "env/bin/python", "-m", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_they_install_pass_their_checks_are_listed_and_their_facts_reach_the_store(world, python, tmp_path):
    python("kbpop", "plugins", "new", "Old Mentors")
    shutil.copytree(EXAMPLE, tmp_path / "example")
    offline = "--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"
    python("pip", "install", *offline, "./kbpop-old-mentors", "./example")
    assert "6 passed" in python("pytest", "kbpop-old-mentors", "example")
    listed = " ".join(python("kbpop", "plugins").split())
    assert "old-mentors extractor kbpop-old-mentors 0.1.0 always" in listed
    assert "sponsors extractor kbpop-sponsors 0.1.0 always" in listed

    world.write(a="Mara Voss mentored Ines Reyle. Tomas Reyle sponsors Ines Reyle. He lives in Oslo.")
    (tmp_path / "kbpop.toml").write_text("[plugins.old-mentors]\nconfidence = 0.75\n")
    python("kbpop", "ingest", "docs", "--model", "model")
    claims = map(json.loads, python("kbpop", "export").splitlines())
    assert {(c["extractor"], c["predicate"], c["confidence"]) for c in claims} == {
        ("old-mentors", "https://example.org/old-mentors#mentored", 0.75),
        ("sponsors", "https://example.org/sponsors#sponsors", 0.9),
        ("phrases", "http://yago-knowledge.org/resource/livesIn", 0.9),
    }


def test_the_example_takes_under_thirty_lines():
    assert len((EXAMPLE / "kbpop_sponsors" / "__init__.py").read_text().splitlines()) < 30


def test_nothing_is_written_over_or_outside(tmp_path):
    folder = new_plugin("kbpop_mentors", tmp_path)
    for name, words in ("mentors", "exists already"), ("../up", "cannot name"), ("csk", "installed"):
        with pytest.raises(KbpopError, match=words):
            new_plugin(name, tmp_path)
    assert list(tmp_path.iterdir()) == [folder]
