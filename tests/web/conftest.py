import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from kbpop.web.server import serving
from tests.api.conftest import kb
from tests.store.world import world

__all__ = ["kb", "world"]


@pytest.fixture
def url(kb):
    with serving(kb) as address:
        yield address


@pytest.fixture
def neighbour():
    """Another site on loopback. It serves an empty page, and keeps the paths that were asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(address, body=None, **headers):
    """The status, headers and text of an answer. With a body, the request is a POST."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    request = Request(address, body.encode() if isinstance(body, str) else body, named)
    try:
        response = build_opener(ProxyHandler({})).open(request)
    except HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.headers, response.read().decode()
