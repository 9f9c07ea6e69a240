"""A SPARQL endpoint: requests with a deadline, bounded retries and guarded credentials.

SPARQLWrapper sends the requests that carry no secret. It would hand credentials to any server that a
redirect names, so those with credentials go through httpx.
"""

import base64
import json
import os
import re
import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from copy import copy
from http.client import HTTPException
from typing import Any, Literal, NamedTuple, Self
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit

import httpx2
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from kbpop.files import http
from kbpop.plugin import KbpopError

DEADLINE = 300.0
"""Seconds for one request and its whole answer."""
LARGEST_ANSWER = 512 << 20
_REDIRECTS = 5
_USER, _PASSWORD, _TOKEN = (f"KBPOP_ENDPOINT_{name}" for name in ("USER", "PASSWORD", "TOKEN"))
_SIBLINGS = {"update": ("sparql", "update"), "query": ("query", "sparql")}
"""Fuseki's /sparql takes only queries, and it may have no /query. Virtuoso's /sparql takes updates too."""

Binding = dict[str, dict[str, str]]
_Operation = Literal["query", "update"]


class _Answer(NamedTuple):
    status: int
    """0 if the connection failed."""
    headers: httpx2.Headers
    body: bytes


class _Misdirected(KbpopError):
    """The server may take the request at another URL."""


class Endpoint:
    """`graphs`, if there are any, make up the default graph of its queries."""

    def __init__(self, url: str, graphs: Sequence[str] = ()) -> None:
        if not http.is_url(url):
            raise KbpopError("an endpoint's URL starts with http:// or https://.")
        self.name = http.public_url(url)
        if "@" in urlsplit(url).netloc:
            raise KbpopError(f"{self.name}: put the credentials in {_USER} and {_PASSWORD}, not in the URL.")
        self.graphs = list(graphs)
        self._url = url
        self._user, self._password = os.environ.get(_USER, ""), os.environ.get(_PASSWORD, "")
        self._token = os.environ.get(_TOKEN, "").strip()
        self._login: httpx2.Auth | None = None
        self._has_answered = False

    def within(self, graphs: Sequence[str]) -> Self:
        """The same endpoint, with another default graph."""
        other = copy(self)
        other.graphs = list(graphs)
        return other

    def query(self, sparql: str) -> tuple[list[str], list[Binding]]:
        """The variables and rows of one answer to a SELECT. The server may have cut it short."""
        for pause in (*http.PAUSES[:1], None):  # a server that fails mid-stream has already said 200
            answer = self._request_either("query", sparql)
            try:
                result = json.loads(answer.body)
                return list(result["head"]["vars"]), list(result["results"]["bindings"])
            except (ValueError, KeyError, TypeError):
                if pause is not None:
                    time.sleep(pause)
        kind = answer.headers.get("Content-Type", "text/plain").partition(";")[0]
        raise self._error(f"its answer ({kind}) is not whole SPARQL results in JSON. Is that the query URL?")

    def update(self, sparql: str) -> None:
        """It may be sent more than once."""
        self._request_either("update", sparql)

    def _request_either(self, operation: _Operation, sparql: str) -> _Answer:
        """At the URL that was given or, if that has never worked, at its sibling."""
        try:
            return self._request(operation, sparql)
        except _Misdirected as error:
            given, (last, other) = self._url, _SIBLINGS[operation]
            self._url = re.sub(rf"^([^?]*)/{last}/?(?=\?|$)", rf"\1/{other}", given)
            if self._url != given and not self._has_answered:
                try:
                    return self._request(operation, sparql)
                except _Misdirected:
                    pass
            self._url = given
            raise error

    def _request(self, operation: _Operation, sparql: str) -> _Answer:
        pauses, redirects = list(http.PAUSES), 0
        while True:
            status, headers, body = answer = self._send(operation, sparql)
            if 200 <= status < 300:
                if "X-SQL-State" in headers:  # Virtuoso's sign of a partial result
                    raise self._error("it ran out of time and gave only part of an answer.")
                self._has_answered = True
                return answer
            said = self._redacted(body[:5000].decode(errors="replace"))
            wait = http.retry_after(headers.get("Retry-After", ""))
            cause = http.refusal(status, said, wait) if status else f"the connection failed: {said}"
            is_passing = status in (0, *http.PASSING) and not (status == 429 and "timed out" in said.lower())
            if status in (301, 302, 303, 307, 308) and redirects < _REDIRECTS:
                self._follow(headers.get("Location", ""))
                redirects += 1
            elif status in (401, 403):
                self._log_in(headers, cause)
            elif is_passing and pauses and wait <= http.LONGEST_PAUSE:
                time.sleep(max(pauses.pop(0), wait))
            elif status in (404, 405, 415) or (status == 400 and operation == "update"):
                raise _Misdirected(f"{self.name}: {cause}")
            else:
                raise self._error(cause)

    def _log_in(self, headers: httpx2.Headers, cause: str) -> None:
        """The password is sent in the clear only to a server that has refused and offers no digest."""
        if self._token or self._login:
            raise self._error(f"it refuses the credentials: {cause}")
        if not self._user:
            raise self._error(
                f"it refuses access: {cause} Set {_USER} and {_PASSWORD}, or {_TOKEN}, to log in."
            )
        offers_digest = "digest" in headers.get("WWW-Authenticate", "").lower()
        self._login = (httpx2.DigestAuth if offers_digest else httpx2.BasicAuth)(self._user, self._password)

    def _follow(self, location: str) -> None:
        old, new = urlsplit(self._url), urlsplit(target := urljoin(self._url, location))
        secured = (old.scheme, new.scheme, old.hostname) == ("http", "https", new.hostname)
        if new[:2] != old[:2] and not secured:
            raise self._error(
                f"it has moved to {http.public_url(target)}. If you trust that server, give its URL."
            )
        self._url = target

    def _send(self, operation: _Operation, sparql: str) -> _Answer:
        """A socket's timeout starts again with each byte, so the deadline is kept by a second thread."""
        outcome, end = Future[_Answer](), time.monotonic() + DEADLINE

        def fetch() -> None:
            try:
                has_secret = self._user or self._token
                outcome.set_result(
                    self._post(operation, sparql, end) if has_secret else self._ask(sparql, end)
                )
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        try:
            return outcome.result(DEADLINE)
        except TimeoutError:
            raise self._error(f"it did not answer within {DEADLINE:g} seconds.") from None
        except (ValueError, httpx2.InvalidURL, httpx2.LocalProtocolError):  # its text may quote a header
            raise self._error(
                "the URL or the credentials hold a character that HTTP does not allow."
            ) from None
        except (OSError, HTTPException, httpx2.HTTPError) as error:
            return _Answer(0, httpx2.Headers(), str(getattr(error, "reason", error)).encode())

    def _ask(self, sparql: str, end: float) -> _Answer:
        wrapper = SPARQLWrapper(self._url, returnFormat=JSON, agent=http.user_agent("SPARQLWrapper"))
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setTimeout(int(DEADLINE) + 1)
        wrapper.setQuery(sparql)
        for graph in self.graphs:
            wrapper.addParameter("default-graph-uri", graph)
        response: Any
        said = ""
        try:
            response = wrapper.query().response
        except HTTPError as error:
            response = error
        except SPARQLWrapperException as error:  # raised for five statuses, with the body in its text
            response, said = error.__context__, re.sub(r"(?s)^.*?Response:\nb.|.$", "", str(error))
        with response:
            if response.url != self._url:  # urllib has followed a redirect, and left the request behind
                return _Answer(303, httpx2.Headers({"Location": response.url}), b"")
            body = said.replace("\\n", " ").encode() or self._gather(
                iter(lambda: response.read1(1 << 20), b""), end
            )
            return _Answer(response.status, httpx2.Headers(response.headers.items()), body)

    def _post(self, operation: _Operation, sparql: str, end: float) -> _Answer:
        form = {operation: sparql, "default-graph-uri": self.graphs}
        headers = {
            "Accept": "application/sparql-results+json, */*;q=0.1",
            "User-Agent": http.user_agent("httpx2"),
        }
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        with httpx2.stream(
            "POST", self._url, data=form, headers=headers, auth=self._login, timeout=DEADLINE + 1
        ) as response:
            return _Answer(response.status_code, response.headers, self._gather(response.iter_bytes(), end))

    def _gather(self, blocks: Iterable[bytes], end: float) -> bytes:
        body = bytearray()
        for block in blocks:
            body += block
            if time.monotonic() > end:
                raise TimeoutError
            if len(body) > LARGEST_ANSWER:
                raise self._error(f"an answer is larger than {LARGEST_ANSWER >> 20} MB.")
        return bytes(body)

    def _redacted(self, text: str) -> str:
        basic = self._user and base64.b64encode(f"{self._user}:{self._password}".encode()).decode()
        for secret in filter(None, (basic, self._password, self._token, urlsplit(self._url).query)):
            text = text.replace(secret, "***")
        return text

    def _error(self, cause: str) -> KbpopError:
        return KbpopError(f"{self.name}: {cause}")
