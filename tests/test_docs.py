"""The docs' commands, code and queries work, their links lead somewhere, and the reference is the help."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from kbpop.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)")


def runnable(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(kind, code) for skip, kind, code in blocks if not skip and kind in ("sh", "python", "sparql")]


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda page: page.stem)
def test_the_blocks_run_in_order(page, tmp_path, monkeypatch, kbpop):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("kbpop-store"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KBPOP_STORE", raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for kind, code in runnable(page):
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
        elif kind == "sparql":
            kbpop("query", code)
        else:
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, code + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def reference():
    group = typer.main.get_command(app)
    root = group.context_class(group, info_name="kbpop", terminal_width=100)
    helps = {
        name: command.get_help(command.context_class(command, root, name))
        for name, command in group.commands.items()
    }
    return "\n".join(f"## {name}\n\n```text\n{text}\n```\n" for name, text in helps.items())


def test_the_command_reference_is_the_help():
    """With KBPOP_REWRITE_DOCS=1, this brings the page up to date."""
    page = ROOT / "docs" / "commands.md"
    introduction = page.read_text(encoding="utf-8").partition("## ")[0]
    if os.environ.get("KBPOP_REWRITE_DOCS"):
        page.write_text(introduction + reference(), encoding="utf-8")
    names = re.compile(r"^## .*|^ +--[\w-]+", re.M)  # the layout varies with Typer's release
    assert names.findall(page.read_text(encoding="utf-8")) == names.findall(reference())


def test_the_architecture_names_only_files_that_exist():
    root = Path(__file__).parents[1]
    named = re.findall(r"`((?:kbpop|plugins)/[\w/.]*)`", (root / "docs" / "architecture.md").read_text())
    assert len(named) > 30
    assert [path for path in named if not (root / path).exists()] == []
