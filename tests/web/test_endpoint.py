"""`/sparql`, through the clients that people use."""

import re
import signal
from urllib.parse import urlencode

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, GET, JSON, POST, POSTDIRECTLY, URLENCODED, XML, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed

from kbpop.store.vocabulary import KBP
from kbpop.views import query
from kbpop.web.server import serving
from kbpop.web.sparql import preferences
from tests.store.world import wait_until
from tests.web.conftest import fetch

YAGO = rdflib.Namespace("http://yago-knowledge.org/resource/")
DIED = "SELECT ?name { ?person yago:diedIn/rdfs:label ?name } ORDER BY ?name"


def wrapped(url, text, format=JSON, method=GET, request=URLENCODED):
    client = SPARQLWrapper(f"{url}sparql", returnFormat=format)
    client.setQuery(text)
    client.setMethod(method)
    client.setRequestMethod(request)
    return client.queryAndConvert()


def names(answer):
    return [row["name"]["value"] for row in answer["results"]["bindings"]]


def ask(url, text, accept="*/*", **parameters):
    return fetch(f"{url}sparql?{urlencode({'query': text, **parameters})}", Accept=accept)


def test_sparqlwrapper(url):
    for method, request in (GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY):
        assert names(wrapped(url, DIED, JSON, method, request)) == ["Turin"]
    assert wrapped(url, DIED, XML).getElementsByTagName("literal")[0].firstChild.data == "Turin"
    assert wrapped(url, DIED, CSV) == b"name\r\nTurin\r\n"
    assert wrapped(url, 'ASK { FILTER (STRLEN("é+&𝔸") = 4) }')["boolean"] is True
    graph = wrapped(url, "CONSTRUCT WHERE { ?s yago:wasBornIn ?o }", XML)
    assert set(graph) == {(YAGO.Mara_Voss, YAGO.wasBornIn, YAGO.Lyon)}
    with pytest.raises(QueryBadFormed, match="line 1"):
        wrapped(url, "SELECT {")


def test_rdflib(url):
    store = SPARQLStore(f"{url}sparql")
    posting = SPARQLStore(f"{url}sparql", method="POST", returnFormat="json")
    whole, new = rdflib.Graph(store), rdflib.Graph(store, f"{KBP}extracted")
    for graph in whole, rdflib.Dataset(posting):
        assert [str(row.name) for row in graph.query(DIED)] == ["Turin"]
    assert list(whole.objects(YAGO.Mara_Voss, YAGO.wasBornIn)) == [YAGO.Lyon]
    assert set(new.predicates(YAGO.Mara_Voss)) == {YAGO.diedIn, YAGO.isMarriedTo}
    assert len(whole.query("CONSTRUCT WHERE { ?s yago:diedIn ?o }").graph) == 1


def test_both_clients_see_a_whole_state_during_an_ingest(world, url):
    graph = rdflib.Graph(SPARQLStore(f"{url}sparql"))
    world.write(late="Ines Reyle died in Oslo. We wait here.")
    with world.start("ingest", world.docs, "--model", world.model) as ingest:
        try:
            wait_until((world.folder / "mended.waiting").exists)
            assert names(wrapped(url, DIED)) == [str(row.name) for row in graph.query(DIED)] == ["Turin"]
            assert ingest.poll() is None
        finally:
            (world.folder / "mended").touch()
    assert names(wrapped(url, DIED)) == [str(row.name) for row in graph.query(DIED)] == ["Oslo", "Turin"]


def test_content_negotiation(url):
    for text, accept, kind in (
        (DIED, "*/*", query.JSON),
        (DIED, "text/csv;q=0.5, text/tab-separated-values", query.TSV),
        ("DESCRIBE yago:Lyon", "*/*", query.TURTLE),
        ("DESCRIBE yago:Lyon", "application/ld+json", "application/ld+json"),
    ):
        status, headers, body = ask(url, text, accept)
        assert (status, headers.get_content_type()) == (200, kind)
        assert re.search("Turin|Lyon", body)
    description = rdflib.Graph().parse(data=fetch(f"{url}sparql")[2], publicID=f"{url}sparql")
    assert rdflib.URIRef(f"{url}sparql") in description.objects()


@pytest.mark.parametrize(
    ("accept", "first"),
    [
        ("text/html,application/xml;q=0.9,*/*;q=0.8", ["text/html", "application/xml", query.JSON]),
        ("text/*, text/turtle;q=0", [query.CSV, query.TSV]),
        ("TEXT/CSV ; q=0.2, */*;q=0.1", [query.CSV, query.JSON, query.TURTLE]),
        ("", []),
    ],
)
def test_preferences(accept, first):
    assert preferences(accept)[:3] == first


def test_it_only_reads_and_says_what_is_wrong(url, neighbour):
    endpoint = f"{url}sparql"
    for (status, _, message), wanted, words in (
        (fetch(endpoint, "update=CLEAR+ALL"), 403, "only reads"),
        (fetch(endpoint, "CLEAR ALL", Content_Type="application/sparql-update"), 403, "only reads"),
        (ask(url, "DELETE WHERE { ?s ?p ?o }"), 400, "only read"),
        (ask(url, f"SELECT * {{ SERVICE <{neighbour.url}> {{ ?s ?p ?o }} }}"), 400, "another server"),
        (ask(url, DIED, **{"default-graph-uri": "no IRI"}), 400, "the query failed"),
        (fetch(endpoint, "query=ASK{}&query=ASK{}"), 400, "exactly one"),
        (fetch(endpoint, "query=", Content_Length="10000001"), 413, ""),
        (fetch(endpoint, "query=%ff"), 400, "UTF-8"),
        (fetch(endpoint, DIED, Content_Type="text/plain"), 415, "application/sparql-query"),
    ):
        assert (status, words in message) == (wanted, True), message
    assert neighbour.asked == []
    assert names(wrapped(url, DIED)) == ["Turin"]


def test_programs_get_values_as_they_are_and_the_pages_download_is_guarded(url):
    text = 'SELECT ?x { VALUES ?x { "+33" -5 "a;=2+2;" } }'
    assert ask(url, text, query.CSV)[2].split() == ["x", "+33", "-5", "a;=2+2;"]
    assert ask(url, text, query.TSV)[2].split() == ["?x", '"+33"', "-5", '"a;=2+2;"']
    download = fetch(f"{url}api/download", urlencode({"query": text}), Accept=query.CSV)
    assert download[2].split() == ["x", "'+33", "-5", "a;'=2+2;"]


def test_a_slow_query_is_stopped(kb):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
    with serving(kb, seconds=0.3) as url:
        status, _, message = ask(url, endless)
    assert (status, "time limit" in message) == (500, True)


def test_the_command_serves_on_loopback_until_ctrl_c(kb, world, kbpop):
    def interruptible():  # a test run in the background inherits a SIGINT that is ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with world.start("serve", "--port", "0", preexec_fn=interruptible) as server:
        try:
            url, port = re.search(r"(http://127\.0\.0\.1:(\d+)/)", server.stderr.readline()).groups()
            assert names(wrapped(url, DIED)) == ["Turin"]
            assert "Try another --port" in kbpop("serve", "--port", port, status=1).stderr
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)
    assert "no store" in kbpop("serve", "--store", "elsewhere", status=1).stderr
