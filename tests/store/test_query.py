import json
import os
import re
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

from kbpop.api.review import judge
from kbpop.views.query import CSV, JSON, TURTLE, XML, BadQuery, QueryTimeout, run_query
from tests.store.world import wait_until

ENDLESS = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(9)) + " }"


@pytest.fixture
def rows(world):
    world.load("yago:Ivo_Brandt yago:wasBornIn yago:Oslo .")
    world.write(
        a="Mara Voss was born in Lyon. Ivo Brandt was born in Oslo.", b="Mara Voss comes from Lyon."
    ).ingest()

    def ask(text, **options):
        with world.store.read() as snapshot, run_query(snapshot, text, [JSON], **options) as answer:
            return sorted(
                [term and term.value.rpartition("/")[2] for term in row] for row in answer.table().rows
            )

    return ask


@pytest.fixture
def server():
    """A SPARQL endpoint on loopback that notes each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])))
            body = json.dumps(
                {
                    "head": {"vars": ["x"]},
                    "results": {"bindings": [{"x": {"type": "literal", "value": "far"}}]},
                }
            )
            self.send_response(200)
            self.send_header("Content-Type", JSON)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

    requests = []
    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}/", requests
        httpd.shutdown()


def test_a_plain_query_sees_kb_and_new_facts_once_and_from_narrows_it(rows):
    assert rows("SELECT ?p ?c { ?p yago:wasBornIn ?c }") == [["Ivo_Brandt", "Oslo"], ["mara_voss", "lyon"]]
    assert rows("SELECT ?c FROM kbp:extracted { ?p yago:wasBornIn ?c }") == [["lyon"]]
    assert rows("SELECT ?from { ?p yago:wasBornIn ?from } # from") == [["Oslo"], ["lyon"]]
    assert rows("SELECT ?c { ?p yago:wasBornIn ?c }", default_graphs=["urn:kbpop:vocabulary#extracted"]) == [
        ["lyon"]
    ]
    assert rows("ASK { ?claim kbp:status 'known' }") == [["true"]]
    assert rows("CONSTRUCT WHERE { ?p yago:wasBornIn yago:Oslo }") == [["Ivo_Brandt", "wasBornIn", "Oslo"]]


def test_the_first_accepted_type_that_suits_the_query_is_used(world, rows):
    def kind(text, *accept):
        with world.store.read() as snapshot, run_query(snapshot, text, accept) as answer:
            assert answer.body.read()
            return answer.media_type.partition(";")[0]

    assert kind("ASK {}", TURTLE, XML, JSON) == XML
    assert kind("SELECT * {}", "text/html") == JSON
    assert kind("DESCRIBE yago:Ivo_Brandt", JSON, "application/rdf+xml") == "application/rdf+xml"
    assert kind("DESCRIBE yago:Ivo_Brandt", CSV) == CSV
    assert kind("DESCRIBE yago:Ivo_Brandt") == TURTLE


def test_service_needs_permission(rows, server):
    url, requests = server
    for keyword in ("SERVICE", "sErViCe SILENT", "SERVICE#\n", "\\u0053ERVICE"):
        with pytest.raises(BadQuery, match="allow-network"):
            rows(f"SELECT ?x {{ {keyword} <{url}> {{ ?x ?y ?z }} }}")
    assert rows("SELECT ?service { BIND('SERVICE <x> {}' AS ?service) } # service") == [["SERVICE <x> {}"]]
    assert not requests
    assert rows(f"SELECT ?x {{ SERVICE <{url}> {{ ?x ?y ?z }} }}", allow_network=True) == [["far"]]
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT ?service {\n ?s ?p", "line 2"),
        ("SELECT * { ?s dbo:x ?o }", "prefix is not declared"),
        ("DELETE WHERE { ?s ?p ?o }", "only read"),
        ("SELECT * " + "{" * 100_000 + "}" * 100_000, "too deeply nested"),
    ],
    ids=["syntax", "prefix", "update", "nesting"],
)
def test_a_bad_query_gets_its_cause(rows, text, message):
    with pytest.raises(BadQuery, match=message):
        rows(text)


def test_a_query_ends_at_its_time_limit(rows):
    with pytest.raises(QueryTimeout):
        rows(ENDLESS, seconds=0.3)


def test_a_query_ends_on_ctrl_c(world, rows):
    with world.start("query", ENDLESS) as command:
        wait_until(psutil.Process(command.pid).children)
        [child] = psutil.Process(command.pid).children()
        os.kill(command.pid, signal.SIGINT)
        assert "Traceback" not in command.communicate(timeout=60)[1]
    assert command.returncode
    child.wait(30)


def test_every_recipe_in_the_docs_finds_something(world, rows):
    world.write(
        c="Ivo Brandt was born in Turin.", d="Mara Voss lives in Oslo (30). She died in 1990."
    ).ingest()
    judge(world.store, [world.claim("Turin").id], "reject", reviewer="Kim")
    world.write(e="Ivo Brandt comes from Paris.", f="Ivo Brandt lives in Oslo since 2001.").ingest()
    page = (Path(__file__).parents[2] / "docs" / "data-model.md").read_text()
    recipes = re.findall(r"```sparql\n(.*?)```", page, re.DOTALL)
    assert recipes
    for recipe in recipes:
        assert rows(recipe), recipe
