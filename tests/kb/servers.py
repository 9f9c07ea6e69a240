"""SPARQL servers on loopback: two real ones, and one that misbehaves as a test asks."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs

import pyoxigraph as ox
import pytest

from tests.store.world import wait_until

MAX_ROWS = 40
"""Virtuoso silently cuts every result to this."""
_VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 4000
CaseMode = 2
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
Charset = UTF-8
[SPARQL]
ResultSetMaxRows = {rows}
"""


class Server(NamedTuple):
    query: str
    update: str
    credentials: dict


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(program, arguments, folder, is_ready):
    found = shutil.which(program, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if not found:
        pytest.skip(f"{program} is not installed")
    with open(folder / "output", "wb") as output:
        process = subprocess.Popen([found, *arguments], cwd=folder, stdout=output, stderr=output)
    try:
        wait_until(lambda: process.poll() is not None or is_ready())
        assert process.poll() is None, (folder / "output").read_text()
        yield
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    port, folder = _free_port(), tmp_path_factory.mktemp("oxigraph")
    with _running("oxigraph", ["serve", "--bind", f"127.0.0.1:{port}"], folder, lambda: _is_listening(port)):
        yield Server(f"http://127.0.0.1:{port}/query", f"http://127.0.0.1:{port}/update", {})


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    port, folder = _free_port(), tmp_path_factory.mktemp("virtuoso")
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(sql=_free_port(), http=port, rows=MAX_ROWS))
    arguments = ["+foreground", "+configfile", "virtuoso.ini"]
    with _running(
        "virtuoso-t", arguments, folder, lambda: b"Server online" in (folder / "output").read_bytes()
    ):
        wait_until(lambda: _is_listening(port))
        new_database = {"KBPOP_ENDPOINT_USER": "dba", "KBPOP_ENDPOINT_PASSWORD": "dba"}
        yield Server(f"http://127.0.0.1:{port}/sparql", f"http://127.0.0.1:{port}/sparql-auth", new_database)


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request, monkeypatch):
    found = request.getfixturevalue(request.param)
    for name, value in found.credentials.items():
        monkeypatch.setenv(name, value)
    return found


class _Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.requests.append(self)
        step = self.server.script.pop(0) if len(self.server.script) > 1 else self.server.script[0]
        if callable(step) and not (step := step(self)):
            return
        status, headers, body = step
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_HEAD = do_POST

    def log_message(self, *arguments):
        pass


SESAME_NIL = "http://www.openrdf.org/schema/sesame#nil"


def imitation(rdf, query_path, update_path, unnamed=SESAME_NIL):
    """A step for `scripted` that serves a store. As in RDF4J, the default graph takes in all the others."""

    def serve(request):
        form = parse_qs(request.body)
        if request.path not in (query_path, update_path):
            return 404, {}, b""
        if request.path == update_path and "update" in form:
            rdf.update(form["update"][0])
            return 204, {}, b""
        if request.path != query_path or "query" not in form:
            return 400, {}, b"No 'query=' parameter"
        given = [
            ox.DefaultGraph() if g == unnamed else ox.NamedNode(g) for g in form.get("default-graph-uri", ())
        ]
        rows = rdf.query(form["query"][0], default_graph=given or [ox.DefaultGraph(), *rdf.named_graphs()])
        return 200, {}, rows.serialize(format=ox.QueryResultsFormat.JSON)

    return serve


@pytest.fixture
def scripted(monkeypatch):
    """Start a server that answers with each (status, headers, body) in turn, and then repeats the last."""
    monkeypatch.setattr("kbpop.files.http.PAUSES", (0, 0, 0))
    started = []

    def start(*script):
        started.append(http := ThreadingHTTPServer(("127.0.0.1", 0), _Scripted))
        http.script, http.requests, http.url = list(script), [], f"http://127.0.0.1:{http.server_port}/sparql"
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        return http

    yield start
    for http in started:
        http.shutdown()
        http.server_close()
