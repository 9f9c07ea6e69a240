"""Putting the endpoint and the page together, and running them."""

import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from kbpop.api.knowledge_base import KnowledgeBase
from kbpop.api.records import DEFAULT_SECONDS, QueryTimeout
from kbpop.api.review import Implausible
from kbpop.plugin import KbpopError

from .guard import Guard
from .routes import page_routes
from .sparql import Endpoint, spreadsheet

MOST_REQUEST_BYTES = 10_000_000


@contextmanager
def serving(
    kb: KnowledgeBase,
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    allowed_hosts: Sequence[str] = (),
    read_only: bool = False,
    seconds: float = DEFAULT_SECONDS,
) -> Iterator[str]:
    """Serve from another thread until the block ends, and give the page's URL. Port 0 is any free one."""
    kb.status()  # a store that cannot be opened is refused at once
    endpoint = Endpoint(kb, seconds)
    app = Starlette(
        routes=[
            Route("/sparql", endpoint.respond, methods=["GET", "POST"]),
            Route("/api/download", endpoint.download, methods=["POST"]),
            Route("/api/spreadsheet", spreadsheet, methods=["POST"]),
            Mount("/api", routes=page_routes(kb, read_only)),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        exception_handlers={KbpopError: _refusal, HTTPException: _refusal, OSError: _refusal},
        max_body_size=MOST_REQUEST_BYTES,
    )
    server = uvicorn.Server(
        uvicorn.Config(
            Guard(app, [host, *allowed_hosts]),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=2,
        )
    )
    with _listen(host, port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise KbpopError(f"cannot listen on {host}, port {port}: {cause}. Try another --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return PlainTextResponse(f"{error.detail}\n", error.status_code, error.headers)
    status = (
        500 if isinstance(error, OSError | QueryTimeout) else 409 if isinstance(error, Implausible) else 400
    )
    return PlainTextResponse(f"{error}\n".encode(errors="replace"), status)
