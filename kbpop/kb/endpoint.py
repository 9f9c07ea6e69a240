"""The one adapter on SPARQLWrapper: requests with a deadline, bounded retries and guarded credentials."""

import base64
import json
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from email.message import Message
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib import request as http
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from kbpop.files.http import is_url, public_url
from kbpop.plugin import KbpopError

DEADLINE = 300.0
"""Seconds for one request and its whole answer."""
PAUSES = (1.0, 4.0, 15.0)
"""Seconds before each retry."""
LARGEST_ANSWER = 512 << 20
_LONGEST_PAUSE = 60
_REDIRECTS = 5
_PASSING = (429, 502, 503, 504)
_USER, _PASSWORD, _TOKEN = (f"KBPOP_ENDPOINT_{name}" for name in ("USER", "PASSWORD", "TOKEN"))

Binding = dict[str, dict[str, str]]


class _Answer(NamedTuple):
    status: int
    """0 if the connection failed."""
    headers: Message
    body: bytes


class _NoRedirects(http.HTTPRedirectHandler):
    """urllib would send a GET with no query, and send it the credentials wherever it led."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


class _Digest(http.HTTPDigestAuthHandler):
    def http_error_401(self, req: http.Request, fp: Any, code: int, msg: str, headers: Any) -> Any:
        is_digest = headers.get("WWW-Authenticate", "").lower().startswith("digest")
        if is_digest and not req.has_header("Authorization"):
            return super().http_error_401(req, fp, code, msg, headers)
        return None


class Endpoint:
    """`graphs`, if there are any, make up the default graph of its queries."""

    def __init__(self, url: str, graphs: Sequence[str] = ()) -> None:
        if not is_url(url):
            raise KbpopError("an endpoint's URL starts with http:// or https://.")
        self.name = public_url(url)
        if "@" in urlsplit(url).netloc:
            raise KbpopError(f"{self.name}: put the credentials in {_USER} and {_PASSWORD}, not in the URL.")
        self.graphs = list(graphs)
        self._url = url
        self._user, self._password, self._token = (os.environ.get(n, "") for n in (_USER, _PASSWORD, _TOKEN))
        self._basic = base64.b64encode(f"{self._user}:{self._password}".encode()).decode()
        self._authorisation = f"Bearer {self._token.strip()}" if self._token else ""

    def query(self, sparql: str) -> tuple[list[str], list[Binding]]:
        """The variables and rows of one answer to a SELECT. The server may have cut it short."""
        for pause in (*PAUSES[:1], None):  # a server that fails mid-stream has already said 200
            answer = self._request(sparql)
            try:
                result = json.loads(answer.body)
                return list(result["head"]["vars"]), list(result["results"]["bindings"])
            except (ValueError, KeyError, TypeError):
                if pause is not None:
                    time.sleep(pause)
        kind = answer.headers.get_content_type()
        raise self._error(f"its answer ({kind}) is not whole SPARQL results in JSON. Is that the query URL?")

    def update(self, sparql: str) -> None:
        """It may be sent more than once."""
        self._request(sparql)

    def _request(self, sparql: str) -> _Answer:
        pauses, redirects = list(PAUSES), 0
        while True:
            status, headers, body = answer = self._send(sparql)
            said = " ".join(self._redacted(body[:5000].decode(errors="replace")).split())[:300]
            if 200 <= status < 300:
                if "X-SQL-State" in headers:  # Virtuoso's sign of a partial result
                    raise self._error("it ran out of time and gave only part of an answer.")
                return answer
            if status in (301, 302, 303, 307, 308) and redirects < _REDIRECTS:
                self._follow(headers.get("Location", ""))
                redirects += 1
            elif status in (401, 403):
                self._authorise(headers)
            elif pauses and status in (0, *_PASSING) and not (status == 429 and "timed out" in said.lower()):
                asked = headers.get("Retry-After", "")
                time.sleep(max(pauses.pop(0), min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0))
            else:
                raise self._error(f"status {status}: {said}" if status else f"the connection failed: {said}")

    def _authorise(self, headers: Message) -> None:
        """The password is sent in the clear only to a server that has refused and offers no digest."""
        if self._authorisation or not self._user or "digest" in headers.get("WWW-Authenticate", "").lower():
            if self._user or self._token:
                raise self._error("it refuses the credentials.")
            raise self._error(f"it refuses access. Set {_USER} and {_PASSWORD}, or {_TOKEN}.")
        self._authorisation = f"Basic {self._basic}"

    def _follow(self, location: str) -> None:
        old, new = urlsplit(self._url), urlsplit(target := urljoin(self._url, location))
        secured = (old.scheme, new.scheme, old.hostname) == ("http", "https", new.hostname)
        if new[:2] != old[:2] and not secured:
            raise self._error(
                f"it has moved to {public_url(target)}. If you trust that server, give its URL."
            )
        self._url = target

    def _send(self, sparql: str) -> _Answer:
        """A socket's timeout starts again with each byte, so the deadline is kept by a second thread."""
        wrapper = SPARQLWrapper(self._url, returnFormat=JSON, agent="kbpop")
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(sparql)
        for graph in self.graphs:
            wrapper.addParameter("default-graph-uri", graph)
        if self._authorisation:
            wrapper.addCustomHttpHeader("Authorization", self._authorisation)
        outcome, end = Future[_Answer](), time.monotonic() + DEADLINE

        def fetch() -> None:
            try:
                # SPARQLWrapper's own sending goes through urllib's global opener.
                outcome.set_result(self._fetch(wrapper._createRequest(), end))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        try:
            return outcome.result(DEADLINE)
        except TimeoutError:
            raise self._error(f"it did not answer within {DEADLINE:g} seconds.") from None
        except (OSError, HTTPException) as error:
            return _Answer(0, Message(), str(getattr(error, "reason", error)).encode())
        except ValueError:  # its text may quote the header
            raise self._error(
                "the URL or the credentials hold a character that HTTP does not allow."
            ) from None

    def _fetch(self, request: http.Request, end: float) -> _Answer:
        passwords = http.HTTPPasswordMgrWithDefaultRealm()
        if self._user:
            passwords.add_password(None, self._url, self._user, self._password)
        try:
            response = http.build_opener(_NoRedirects, _Digest(passwords)).open(request, timeout=DEADLINE + 1)
        except HTTPError as error:
            response = error
        body = bytearray()
        with response:
            while block := response.read1(1 << 20):
                body += block
                if time.monotonic() > end:
                    raise TimeoutError
                if len(body) > LARGEST_ANSWER:
                    raise self._error(f"an answer is larger than {LARGEST_ANSWER >> 20} MB.")
        return _Answer(response.status, response.headers, bytes(body))

    def _redacted(self, text: str) -> str:
        query = urlsplit(self._url).query
        for secret in filter(None, (self._user and self._basic, self._password, self._token.strip(), query)):
            text = text.replace(secret, "***")
        return text

    def _error(self, cause: str) -> KbpopError:
        return KbpopError(f"{self.name}: {cause}")
