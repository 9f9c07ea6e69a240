"""`review` and `explain`, and settings from `kbpop.toml`."""

import os
import pty
import subprocess
import termios

import pytest
from typer.testing import CliRunner

from kbpop import KbpopError
from kbpop.cli import app
from kbpop.cli.options import plugin_settings
from tests.store.world import wait_until


@pytest.fixture
def command(kb):
    def run(*arguments, status=0, typed=None):
        line = [*arguments, "--store", str(kb.store.path)]
        result = CliRunner().invoke(app, line, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


def decisions(kb):
    return [verdict.decision for verdict in reversed(kb.verdicts())]


def test_explain_shows_the_evidence_and_what_stands_against_it(kb, world, command):
    world.write(**{"\x1b[2J": "\x1b[31m Mara Voss was born in Paris, they say."}).ingest()
    shown = command("explain", "Mara Voss", "wasBornIn", "Paris")
    assert "yago:Mara_Voss yago:wasBornIn yago:Paris" in shown
    assert "conflicts with: Mara Voss  wasBornIn  Lyon" in shown
    assert "rumour.txt: conflict, 0.90 by phrases" in shown
    assert "\\x1b[31m Mara Voss was born in Paris, they say." in shown
    assert "\\x1b[2J.txt" in shown


def test_verdicts_by_id(kb, command):
    conflict, _, weak, *_ = (line.split()[0] for line in command("review", "list").splitlines()[2:])
    assert "Rejected Mara Voss wasBornIn Paris" in command("review", "reject", conflict, "--note", "gossip")
    command("review", "accept", weak, "--reviewer", "Bo")
    command("review", "link", weak, "object", "new")
    command("review", "merge", "Tom Rile", "Tomas Reyle")
    assert "Undone: Relinked Oslo" in command("review", "undo", "3")
    assert decisions(kb) == ["reject", "accept", "merge"]
    log = command("review", "log")
    assert "gossip" in log and "Bo" in log
    for wrong in ["accept"], ["link", weak, "both", "new"], ["undo", "last"], ["log", "1"], ["bless"]:
        command("review", *wrong, status=2)


def test_a_sitting_read_from_lines(kb, command):
    lines = ["a", "u", "r", "s", "b", "s", "m", "s", "Reyle", "1", "l", "o", "Lyon", "1", "a", "q"]
    shown = command("review", typed="\n".join(lines))
    assert "4 verdicts given" in shown
    assert decisions(kb) == ["reject", "merge", "link", "accept"]
    [confirmed] = [claim for claim in kb.claims() if claim.confirmed]
    assert (confirmed.subject.label, confirmed.object.label) == ("Tomas Reyle", "Lyon")
    assert "Nothing is left" in command("review", "--relation", "wasBornIn")


def test_at_a_terminal_one_key_judges(kb, world):
    keyboard, terminal = pty.openpty()
    with world.start("review", stdin=terminal, stdout=subprocess.DEVNULL) as sitting:
        try:
            for key in b"r", b"q":
                wait_until(lambda: not termios.tcgetattr(terminal)[3] & termios.ICANON)
                os.write(keyboard, key)
                while key == b"r" and "Rejected" not in (line := sitting.stderr.readline()):
                    assert line
            assert sitting.wait(60) == 0
        finally:
            sitting.kill()
            os.close(keyboard)
            os.close(terminal)
    assert decisions(kb) == ["reject"]


def test_settings_come_from_the_file_unless_the_command_line_has_them(kb, world, command, monkeypatch):
    monkeypatch.chdir(world.folder)
    (world.folder / "kbpop.toml").write_text('[plugins.phrases]\nignore = "died in"\n')
    command("ingest", "docs", "--model", "model", "--set", "phrases.ignore=married")
    assert (len(kb.search("Turin")), len(kb.search("Reyle"))) == (1, 0)
    assert plugin_settings(["a.b=[1]", "a.c=x=y"]) == {
        "phrases": {"ignore": "died in"},
        "a": {"b": [1], "c": "x=y"},
    }
    command("ingest", "docs", "--set", "ignore", status=2)


@pytest.mark.parametrize(
    "content", [b"[plugins", b"[smm]\nk = 1", b"plugins = 1", b"[plugins]\nk = 1", b"\xff"]
)
def test_a_bad_settings_file_is_named(tmp_path, monkeypatch, content):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kbpop.toml").write_bytes(content)
    with pytest.raises(KbpopError, match=r"^kbpop\.toml: "):
        plugin_settings(None)


def test_corrections_by_id(kb, command):
    conflict, married = (claim.id for claim in kb.queue(2))
    assert "overruled the KB's Mara Voss wasBornIn Lyon" in command("review", "settle", conflict, "this")
    command("review", "correct", married, "relation=hasChild", "swap", "start=2001")
    command("review", "add", "life.txt", "Mara Voss", "livesIn", "Lyon", "ended")
    command("review", "reject-fact", kb.search("Turin")[0].id)
    command("review", "overrule", "Mara Voss", "isCitizenOf", "France")
    command("review", "separate", "Mara Voss", "rumour.txt")
    with pytest.raises(KbpopError, match="add --force"):
        command("review", "merge", "Tom Rile", "Turin")
    with pytest.raises(KbpopError, match="The fields are"):
        command("review", "correct", married, "colour=red")
    command("review", "undo", "--reviewer", "")
    assert "a namesake in 1 document (undone)" in command("review", "history", "namesake")
    log = command("review", "log")
    assert "to Tomas Reyle hasChild Mara Voss (from 2001)" in log and "livesIn Lyon (ended)" in log
    assert len(log.splitlines()) == 2 + 5


def test_a_sitting_settles_corrects_and_samples(kb, command):
    shown = command("review", typed="o\nc\nrelation=hasChild\nq")
    assert "life.txt: known" in shown
    assert [entry.decision for entry in kb.history()] == ["correct", "settle"]
    command("review", "--sample", typed="a\nq")
    assert "100% (21% to 100%)" in command("review", "precision")


def test_status_and_query_give_the_names_that_a_query_needs(kb, command):
    assert "S was born in O" in command("status").partition("yago:wasBornIn ")[2].splitlines()[0]
    assert "You may mean yago:wasBornIn." in command("query", "SELECT * { ?s kbp:wasBornIn ?o }")
