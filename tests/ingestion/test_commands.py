import json
import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from kbpop.cli import app, main


@pytest.fixture
def command(world):
    def run(*arguments, status=0):
        result = CliRunner().invoke(
            app, [*arguments, "--store", str(world.store.path)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


def test_ingest_sums_up_on_standard_error_and_names_what_failed(world, kbpop):
    world.write(**{"\x1b[31m": "Mara Voss was born in Lyon.", "b": "We raise here."})
    (world.docs / "photo.png").write_bytes(b"\x89PNG")
    done = kbpop("ingest", "docs", "--model", "model", status=1)
    assert done.stdout == ""
    assert "\x1b" not in done.stderr
    for part in (
        "1 document, 1 skipped, 1 failed",
        "1 new, 0 known",
        "Mara Voss  wasBornIn  Lyon",
        "b.txt",
        "photo.png",
        "Next: `kbpop export",
    ):
        assert part in done.stderr


def test_reading_commands(world, command):
    world.write(**{"=a": "Mara Voss was born in Lyon. She lives in Oslo (30)."}).ingest()
    files = "SELECT ?file { ?document kbp:path ?file }"
    (world.folder / "q.rq").write_text(files, encoding="utf-8-sig")
    assert command("query", str(world.folder / "q.rq")).stdout.split() == ["file", "------", "=a.txt"]
    assert command("query", files, "--format", "csv").stdout.split() == ["file", "'=a.txt"]
    assert command("query", files, "--format", "tsv").stdout.split() == ["?file", '"\'=a.txt"']
    assert (
        json.loads(command("query", files, "--format", "json").stdout)["results"]["bindings"][0]["file"][
            "value"
        ]
        == "=a.txt"
    )
    assert 'kbp:path "=a.txt"' in command("query", "CONSTRUCT WHERE { ?d kbp:path ?p }").stdout

    assert json.loads(command("export").stdout)["status"] == "new"
    assert json.loads(command("export", "--status", "weak").stdout)["status"] == "weak"
    assert len(command("export", "--status", "all", "--format", "csv").stdout.splitlines()) == 3
    assert '"Mara Voss"@en' in command("export", "--facts").stdout
    for wrong in (
        ["--status", "true"],
        ["--format", "tsv"],
        ["--format", "xls"],
        ["--facts", "--status", "weak"],
    ):
        command("export", *wrong, status=2)

    status = " ".join(command("status").stdout.split())
    assert "Documents 1 Facts 1 new, 0 known, 0 conflict, 1 weak" in status
    assert "wasBornIn 1 0 0" in status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ingest gone", "gone: no such file"),
        ("ingest docs --model docs", "no model here"),
        ("ingest docs --model model --ner nobody", "no recogniser is named 'nobody'"),
        ("ingest docs --model model --set phrases.nothing=1", "no setting 'nothing'"),
        ("ingest docs --model model --store docs/a.txt", "is a file"),
        ("ingest docs --model model --store docs/a.txt/below", "Not a directory"),
        ("ingest kbpop-store --model model", "this is a store"),
        ("ingest bad.pdf --model model", "bad.pdf"),
        ("load gone.ttl", "gone.ttl: no such file"),
        ("load bad.ttl", "bad.ttl:1"),
        ("load bad.ttl.gz", "bad.ttl.gz"),
        ("load bad.zip", "bad.zip"),
        ("load bad.rdf", "bad.rdf"),
        ("load bad.jsonld", "bad.jsonld"),
        ("load bad.ttl --ontology yago9", "yago9"),
        ("query SELECT{", "not valid SPARQL"),
        ("query bad.rq", "must be UTF-8"),
        ("query docs", "docs"),
        ("export --store gone", "no store at gone"),
        ("status --store docs", "no store at docs"),
        ("forget gone.txt", "gone.txt"),
        ("publish nowhere", "starts with http"),
    ],
)
def test_bad_input_gets_its_cause_and_loses_nothing(world, monkeypatch, capsys, arguments, cause):
    world.write(a="Mara Voss was born in Lyon.").ingest()
    before = world.contents()
    for name in arguments.split():
        if name.startswith("bad."):
            (world.folder / name).write_bytes(b"<a> \xff\xfe {")
    monkeypatch.chdir(world.folder)
    monkeypatch.delenv("KBPOP_STORE", raising=False)
    monkeypatch.setattr(sys, "argv", ["kbpop", *arguments.split()])
    with pytest.raises(SystemExit, match="1"):
        main()
    assert cause in capsys.readouterr().err
    assert world.contents() == before


def test_the_threshold_changes_with_no_path_and_documents_are_forgotten(world, command):
    world.write(a="Mara Voss lives in Oslo (30).").ingest()
    command("ingest", status=2)
    assert "1 new (+1)" in command("ingest", "--min-confidence", "0.2").stderr
    assert "Forgot 1 document" in command("forget", "a.txt").stderr
    assert not world.claims()


def test_version(kbpop):
    assert kbpop("--version").stdout == f"kbpop {version('kbpop')}\n"
