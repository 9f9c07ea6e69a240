import json
import re
import time
from contextlib import suppress
from email.utils import formatdate

import pytest

from kbpop.kb.endpoint import Endpoint
from kbpop.kb.paging import values
from kbpop.plugin import KbpopError

QUERY = "SELECT ?s { ?s ?p ?o }"


def answer(variable, *found, headers=None):
    rows = [{variable: {"type": "literal", "value": str(value)}} for value in found]
    return (
        200,
        headers or {},
        json.dumps({"head": {"vars": [variable]}, "results": {"bindings": rows}}).encode(),
    )


def test_passing_failures_are_retried(scripted):
    server = scripted((503, {}, b""), (429, {"Retry-After": "0"}, b""), lambda request: None, answer("s", 1))
    assert len(Endpoint(server.url).query(QUERY)[1]) == 1
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("step", "message", "requests"),
    [
        ((503, {}, b"busy"), "status 503: busy", 4),
        ((400, {}, b"no such function"), "status 400: no such function", 1),
        ((429, {}, b"Operation timed out"), "timed out", 1),
        (
            (403, {}, b"<html><style>p {}</style><p>Robots must say who they are</p>"),
            "403: Robots must say",
            1,
        ),
        ((429, {"Retry-After": "7200"}, b""), "a wait of 120 minutes", 1),
        ((401, {}, b""), "Set KBPOP_ENDPOINT_USER", 1),
        ((200, {"Content-Type": "text/html"}, b"<html>"), r"\(text/html\) is not whole SPARQL results", 2),
        ((200, {}, answer("s", 1)[2][:-3] + b"!!!!>>#"), "not whole SPARQL results", 2),
        (answer("s", 1, headers={"X-SQL-State": "S1TAT"}), "only part of an answer", 1),
        ((307, {"Location": "/sparql"}, b""), "status 307", 6),
    ],
)
@pytest.mark.parametrize("token", ["", "made-up"])
def test_a_lasting_failure_is_named_after_few_tries(scripted, monkeypatch, step, message, requests, token):
    monkeypatch.setenv("KBPOP_ENDPOINT_TOKEN", token)
    message = "refuses the credentials" if token and step[0] == 401 else message
    server = scripted(step)
    with pytest.raises(KbpopError, match=f"{server.url}: .*{message}"):
        Endpoint(server.url).query(QUERY)
    assert len(server.requests) == requests


def test_a_trickle_does_not_outlive_the_deadline(scripted, monkeypatch):
    def trickle(request):
        request.send_response(200)
        request.end_headers()
        with suppress(OSError):
            for _ in range(1000):
                request.wfile.write(b" ")
                time.sleep(0.02)

    monkeypatch.setattr("kbpop.kb.endpoint.DEADLINE", 0.3)
    with pytest.raises(KbpopError, match=r"did not answer within 0\.3 seconds"):
        Endpoint(scripted(trickle).url).query(QUERY)


@pytest.mark.parametrize("status", [301, 308])
def test_a_redirect_keeps_the_query(scripted, status):
    server = scripted((status, {"Location": "/moved"}, b""), answer("s", 1))
    Endpoint(server.url).query(QUERY)
    first, second = (request for request in server.requests if request.command == "POST")
    assert (second.command, second.path, second.body) == ("POST", "/moved", first.body)


@pytest.mark.parametrize("status", [302, 307])
def test_credentials_do_not_follow_a_redirect_to_another_server(scripted, monkeypatch, status):
    monkeypatch.setenv("KBPOP_ENDPOINT_TOKEN", "made-up")
    other = scripted(answer("s"))
    server = scripted((status, {"Location": other.url}, b""))
    with pytest.raises(KbpopError, match=f"moved to {other.url}"):
        Endpoint(server.url).query(QUERY)
    assert server.requests[0].headers["Authorization"] == "Bearer made-up"
    assert not other.requests


def test_a_password_is_sent_when_asked_for_and_never_shown(scripted, monkeypatch):
    monkeypatch.setenv("KBPOP_ENDPOINT_USER", "ada")
    monkeypatch.setenv("KBPOP_ENDPOINT_PASSWORD", "made-up")
    server = scripted(
        (401, {"WWW-Authenticate": 'Basic realm="kb"'}, b""), (500, {}, b"bad: made-up key=hidden")
    )
    with pytest.raises(KbpopError) as error:
        Endpoint(server.url + "?key=hidden").query(QUERY)
    assert [request.headers["Authorization"] for request in server.requests] == [
        None,
        "Basic YWRhOm1hZGUtdXA=",
    ]
    assert str(error.value) == f"{server.url}: status 500: bad: *** ***."


def test_a_password_in_the_url_is_refused_and_not_shown(scripted):
    server = scripted(answer("s"))
    with pytest.raises(KbpopError, match=f"^{server.url}: put the credentials"):
        Endpoint(server.url.replace("//", "//ada:made-up@"))


def test_missing_rows_are_an_error(scripted):
    server = scripted(answer("kbpop_rows", 3), answer("s", 1, 2), answer("s"))
    with pytest.raises(KbpopError, match="counted 3 rows but gave 0"):
        values(Endpoint(server.url), QUERY, "s")


def test_a_url_is_downloaded_with_progress(bench, scripted):
    stages = []
    bench.stage = lambda description, total=None: stages.append((description.split()[0], total))
    turtle = (bench.header + "ex:a ex:p ex:b .").encode()
    bench.load(scripted((200, {"Content-Type": "text/turtle"}, turtle)).url)
    assert bench.triples() == {"ex:a ex:p ex:b"}
    assert stages[0] == ("Downloading", len(turtle))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ((404, {}, b""), "download failed: status 404: Not Found"),
        ((403, {}, b"Set a user agent"), "status 403: Set a user agent.*KBPOP_CONTACT"),
        ((200, {"Content-Length": 99}, b"<a"), "broke off after 2 of 99"),
    ],
)
def test_a_failed_download_makes_no_store(bench, scripted, step, message):
    with pytest.raises(KbpopError, match=message):
        bench.load(scripted(step).url + ".ttl")
    assert not bench.store.path.exists()


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed_as_seconds_and_as_a_date(bench, scripted, monkeypatch, as_date):
    busy = (429, {"Retry-After": formatdate(time.time() + 200, usegmt=True) if as_date else "200"}, b"")
    monkeypatch.setattr(time, "sleep", (pauses := []).append)
    Endpoint(scripted(busy, answer("s")).url).query(QUERY)
    bench.load(scripted(busy, (200, {}, b"<a:s> <a:p> <a:o> .")).url + ".nt")
    assert pauses == [pytest.approx(200, abs=30)] * 2


def test_the_user_agent_names_the_client_its_user_and_the_library(bench, scripted, monkeypatch):
    monkeypatch.setenv("KBPOP_CONTACT", "ada@example.org\r\n")
    server = scripted(answer("s"), (200, {}, b"<a:s> <a:p> <a:o> ."))
    Endpoint(server.url).query(QUERY)
    bench.load(server.url + ".nt")
    form = r"kbpop/[\d.]+ \(ada@example\.org; .*bot\) \w+/[\d.]+"
    assert [bool(re.fullmatch(form, request.headers["User-Agent"])) for request in server.requests] == [
        True
    ] * 2


def test_a_token_that_http_does_not_allow_is_not_shown(scripted, monkeypatch):
    monkeypatch.setenv("KBPOP_ENDPOINT_TOKEN", "made\nup")
    with pytest.raises(KbpopError, match="a character that HTTP does not allow") as error:
        Endpoint(scripted(answer("s")).url).query(QUERY)
    assert "made" not in str(error.value)
