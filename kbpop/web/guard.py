"""Keeping other web sites from reading or writing through the user's browser."""

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self._app = app
        self._names = {"localhost", *map(_host_name, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(Headers(scope=scope), scope["path"])
        app = PlainTextResponse(f"{objection}\n", 403) if objection else self._app
        await app(scope, receive, send_guarded)

    def _objection(self, headers: Headers, path: str) -> str:
        host = headers.get("host", "").lower()
        # A site can point its own name at this machine, but it cannot make an address its origin.
        if (name := _host_name(host)) not in self._names and not _is_address(name):
            return f"this server does not go by the name '{name}'. `kbpop serve --allow-host NAME` adds one."
        foreign = headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        # A link may lead to the page, which holds no data, but nothing else may come from elsewhere.
        foreign |= path != "/" and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        return "requests from other web sites are refused." if foreign else ""


def _host_name(host: str) -> str:
    return re.sub(r":\d*$", "", host.lower()).strip("[]")


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
