"""What the server refuses: other sites, bad parameters, and verdicts when it is read-only."""

import json

from kbpop.web.server import serving
from tests.web.conftest import fetch


def post(url, action, body, **headers):
    return fetch(f"{url}api/{action}", body, **{"Content_Type": "application/json"} | headers)


def test_other_sites_can_neither_read_nor_write(kb, url):
    body = json.dumps({"claim": kb.queue()[0].id})
    for headers in (
        {"Host": "rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ):
        assert fetch(f"{url}api/claims", **headers)[0] == 403
        assert fetch(f"{url}sparql?query=ASK%7B%7D", **headers)[0] == 403
        assert post(url, "reject", body, **headers)[0] == 403
    assert post(url, "reject", body, Content_Type="text/plain")[0] == 415
    assert fetch(f"{url}api/undo")[0] == 405
    assert kb.verdicts() == []

    assert fetch(url, Sec_Fetch_Site="cross-site")[0] == 200
    assert post(url, "reject", body, Origin=url[:-1], Sec_Fetch_Site="same-origin")[0] == 200
    assert [(verdict.decision, verdict.reviewer) for verdict in kb.verdicts()] == [("reject", "Ann")]


def test_a_read_only_server_under_another_name(kb):
    with serving(kb, read_only=True, allowed_hosts=["KB.example"]) as url:
        assert fetch(f"{url}api/claims", Host="kb.example:80")[0] == 200
        assert post(url, "reject", json.dumps({"claim": kb.queue()[0].id}))[0] == 403
    assert kb.verdicts() == []


def test_bad_parameters_get_a_message(kb, url):
    claim = kb.queue()[0].id
    for (status, headers, message), words in (
        (fetch(f"{url}api/claims?min=nan"), "`min` must be a number"),
        (fetch(f"{url}api/claims?offset=-1"), "`offset` must be a number"),
        (fetch(f"{url}api/claim?id=%3Cb%3E"), "no claim"),
        (fetch(f"{url}api/document?id=x"), "no document"),
        (fetch(f"{url}api/entity?iri=a+b"), "no entity"),
        (post(url, "accept", "[1"), "not a JSON object"),
        (post(url, "accept", '{"claim": "\\ud800"}'), "no claim"),
        (post(url, "relink", json.dumps({"claim": claim, "end": "middle"})), "not a 'middle'"),
        (post(url, "undo", "{}"), "not in force"),
    ):
        assert (status, headers.get_content_type(), words in message) == (400, "text/plain", True), message
    assert fetch(f"{url}%2e%2e/routes.py")[0] == 404
    assert json.loads(fetch(f"{url}api/claims?text=%22+OR+*%00")[2])["total"] == 0
    assert kb.verdicts() == []
