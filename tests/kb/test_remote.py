"""Against real servers. Each test has graphs of its own on them."""

import secrets

import pyoxigraph as ox
import pytest

from kbpop.kb.endpoint import Endpoint
from kbpop.kb.paging import pages, term, values
from kbpop.kb.remote import remote_kb
from kbpop.plugin import KbpopError
from kbpop.store.vocabulary import KBP, RDFS, XSD, YAGO
from kbpop.training.distant import Supervisor
from kbpop.views import publishing
from tests.kb.servers import MAX_ROWS, imitation
from tests.store.world import World

PEOPLE = [f"{YAGO}Zoë_Number_{n}" for n in range(3 * MAX_ROWS + 7)]
CROWD = " ".join(f"Ivo {name}son lives in Lyon." for name in "ABCDEFGHIJKLMNOPQRST")
AWKWARD = '"} ; DROP ALL # \\u0022 \\ ‘é’ 𝒳 %s\t<b>'


def new_graph(server, triples):
    graph = f"http://example.org/{secrets.token_hex(4)}"
    lines = triples.splitlines()
    inserts = (
        f"INSERT DATA {{ GRAPH <{graph}> {{ {' '.join(lines[n : n + 30])} }} }}"
        for n in range(0, len(lines), 30)
    )
    Endpoint(server.update).update(" ; ".join(inserts))
    return graph


@pytest.fixture
def people(server):
    return new_graph(
        server,
        "".join(f"<{iri}> <{YAGO}wasBornIn> <{YAGO}Lyon> .\n" for iri in PEOPLE)
        + f'<{YAGO}Lyon> <{RDFS}label> "Lyons"@en, "Lyons"@fr ; '
        + f'<{YAGO}wasCreatedOnDate> "1921-04-09"^^<{XSD}date> .',
    )


def graphs_under(server, prefix):
    query = f'SELECT DISTINCT ?g {{ GRAPH ?g {{ ?s ?p ?o }} FILTER(STRSTARTS(STR(?g), "{prefix}")) }}'
    return {graph for (graph,) in values(Endpoint(server.query), query, "g")}


def facts_in(server, graph):
    rows = values(Endpoint(server.query, [graph]), "SELECT ?s ?p ?o { ?s ?p ?o }", *"spo")
    return {" ".join(part.rpartition("/")[2] for part in row) for row in rows if row[1].startswith(YAGO)}


def test_load_gets_every_row_however_few_come_at_a_time(bench, server, people):
    report = bench.load(endpoint=server.query, graphs=[people])
    assert bench.triples() == {bench.short(f"{iri} yago:wasBornIn yago:Lyon") for iri in PEOPLE} | {
        'yago:Lyon rdfs:label "Lyons"@en',
        'yago:Lyon rdfs:label "Lyons"@fr',
        'yago:Lyon yago:wasCreatedOnDate "1921-04-09"^^xsd:date',
    }
    assert (report.accounts[0].loaded, report.ontology.name) == (len(PEOPLE) + 3, "yago3")


def test_rows_with_one_key_are_not_lost_between_pages(server, monkeypatch):
    monkeypatch.setattr("kbpop.kb.paging.PAGE", 4)
    monkeypatch.setattr("kbpop.kb.paging._AT_ONCE", 0)
    graph = new_graph(
        server, "".join(f'<{iri}> <{RDFS}label> "x"@en, "x"@fr, "x"@de .' for iri in PEOPLE[:5])
    )
    found = pages(Endpoint(server.query, [graph]), "SELECT ?s ?o { ?s ?p ?o }", "so")
    rows = [(term(row["s"]), term(row["o"])) for page in found for row in page]
    assert len(rows) == len(set(rows)) == 15


def test_supervision_comes_straight_from_an_endpoint(server, people):
    with remote_kb(server.query, [people]) as remote:
        assert [entity.iri for entity in remote.knowledge.named("lyons")] == [YAGO + "Lyon"]
        known = Supervisor(remote.select, remote.knowledge.ontology).known(PEOPLE)
    assert known == {iri: {YAGO + "Lyon": {YAGO + "wasBornIn"}} for iri in PEOPLE}


def test_publishing_repeats_retracts_and_keeps_to_its_own_graphs(world, server, people, monkeypatch):
    monkeypatch.setattr(publishing, "_TRIPLES_A_REQUEST", 30)
    world.write(
        a="Mara Voss lives in Oslo.",
        b="Ivo Brandt was born in 1921. He lives in Paris.",
        c="Ada Quill married Ivo Brandt.",
    )
    (world.docs / f"{AWKWARD}.txt").write_text(CROWD)
    world.ingest()
    first = world.kb.publish(server.update)
    prefix = first.facts_graph.removesuffix("extracted")
    assert facts_in(server, first.facts_graph) == world.facts() > {"ivo_brandt wasBornOnDate 1921"}
    everything = Endpoint(server.query, sorted(graphs_under(server, prefix)))
    assert (f"{AWKWARD}.txt",) in values(everything, f"SELECT ?o {{ ?s <{KBP}path> ?o }}", "o")
    with world.store.read() as snapshot:
        assert (
            len(values(everything, "SELECT ?s ?p ?o { ?s ?p ?o }", *"spo"))
            == len(snapshot.rdf) + first.written + 1
        )

    again = world.kb.publish(server.update)
    assert (again.written, again.unchanged, again.retracted) == (0, first.written, 0)

    (world.docs / "c.txt").unlink()
    world.write(a="Mara Voss lives in Turin.").ingest(prune=True)
    assert world.kb.publish(server.update).retracted == 1
    assert facts_in(server, first.facts_graph) == world.facts() > {"mara_voss livesIn turin"}
    assert len(graphs_under(server, prefix + "document")) == 3
    assert len(facts_in(server, people)) == len(PEOPLE) + 1


def test_two_stores_do_not_share_graphs(world, server, tmp_path):
    other = World(tmp_path / "other").write(a="Ada Quill lives in Turin.")
    world.write(a="Mara Voss lives in Oslo.").ingest()
    other.ingest()
    graphs = [each.kb.publish(server.update).facts_graph for each in (world, other)]
    assert [facts_in(server, graph) for graph in graphs] == [world.facts(), other.facts()]


def test_a_graph_that_kbpop_did_not_publish_is_not_overwritten(world, server):
    prefix = f"http://example.org/{secrets.token_hex(4)}/"
    Endpoint(server.update).update(
        f"INSERT DATA {{ GRAPH <{prefix}extracted> {{ <{YAGO}a> <{YAGO}b> <{YAGO}c> }} }}"
    )
    world.write(a="Mara Voss lives in Oslo.").ingest()
    with pytest.raises(KbpopError, match="kbpop did not publish"):
        world.kb.publish(server.update, prefix=prefix)
    assert graphs_under(server, prefix) == {prefix + "extracted"}
    assert facts_in(server, prefix + "extracted") == {"a b c"}


def test_publishing_again_mends_a_broken_run_and_a_dropped_graph(world, oxigraph, monkeypatch):
    monkeypatch.setattr(publishing, "_TRIPLES_A_REQUEST", 12)
    world.write(a="Mara Voss lives in Oslo.", b="Ada Quill lives in Turin.").ingest()
    update = Endpoint.update

    def publish_breaking_off(prefix, allowed):
        sent = iter(range(allowed))
        with monkeypatch.context() as patch:
            patch.setattr(Endpoint, "update", lambda self, sparql: (next(sent), update(self, sparql)))
            with pytest.raises(StopIteration):
                world.kb.publish(oxigraph.update, prefix=prefix)

    prefixes = [f"http://example.org/{secrets.token_hex(4)}/" for _ in range(10)]
    for allowed, prefix in enumerate(prefixes):
        publish_breaking_off(prefix, allowed)
    (world.docs / "b.txt").unlink()
    world.ingest(prune=True)
    for prefix in prefixes:
        report = world.kb.publish(oxigraph.update, prefix=prefix)
        assert facts_in(oxigraph, report.facts_graph) == world.facts()
        assert len(graphs_under(oxigraph, prefix)) == report.written + report.unchanged + 1
    Endpoint(oxigraph.update).update(f"DROP GRAPH <{report.facts_graph}>")
    assert world.kb.publish(oxigraph.query, prefix=prefix).written == 1


def test_published_facts_and_the_servers_own_graphs_do_not_come_back_as_the_kb(
    world, bench, virtuoso, monkeypatch
):
    with pytest.raises(KbpopError, match="refuses access"):
        Endpoint(virtuoso.update).update("CLEAR SILENT GRAPH <urn:nothing>")
    for name, value in virtuoso.credentials.items():
        monkeypatch.setenv(name, value)
    new_graph(virtuoso, f"<{YAGO}Turin> <{YAGO}isLocatedIn> <{YAGO}Italy>")
    world.write(a="Mara Voss lives in Oslo.").ingest()
    world.kb.publish(virtuoso.update)
    bench.load(endpoint=virtuoso.query)
    assert "yago:Turin yago:isLocatedIn yago:Italy" in bench.triples()
    assert all(triple.startswith("yago:") for triple in bench.triples())
    monkeypatch.setenv("KBPOP_ENDPOINT_PASSWORD", "made-up")
    with pytest.raises(KbpopError, match="refuses the credentials"):
        world.kb.publish(virtuoso.update)


def test_the_command_says_where_the_facts_are(world, oxigraph, kbpop):
    world.write(a="Mara Voss lives in Oslo.").ingest()
    done = kbpop("publish", oxigraph.update, "--prefix", "http://example.org/by-command")
    assert "<http://example.org/by-command/extracted>" in done.stderr
    assert facts_in(oxigraph, "http://example.org/by-command/extracted") == {"mara_voss livesIn oslo"}


def test_years_before_christ_come_back_with_four_digits(bench, server):
    dates = {f'"-0062"^^<{XSD}gYear>', f'"-0062-09-23"^^<{XSD}date>', f'"-0384-05"^^<{XSD}gYearMonth>'}
    triples = {f"<{YAGO}Born_{n}> <{YAGO}wasBornOnDate> {date}" for n, date in enumerate(dates)}
    bench.load(endpoint=server.query, graphs=[new_graph(server, " .\n".join(triples))])
    assert bench.triples() == set(map(bench.short, triples))


@pytest.fixture
def unnamed_kb():
    rdf = ox.Store()
    rdf.update(
        f"""PREFIX : <{YAGO}> INSERT DATA {{ :Turin :isLocatedIn :Italy . :Oslo :isLocatedIn :Norway .
        GRAPH :notes {{ :Lyon :isLocatedIn :France }} }}"""
    )
    return rdf


def test_a_kb_in_the_unnamed_graph_is_still_found_after_publishing(world, bench, scripted, unnamed_kb):
    url = scripted(imitation(unnamed_kb, "/sparql", "/sparql/statements")).url
    bench.load(endpoint=url)
    before = bench.triples()
    world.write(a="Mara Voss lives in Oslo.").ingest()
    world.kb.publish(url + "/statements")
    bench.load(endpoint=url, replace=True)
    assert bench.triples() == before and len(before) == 3

    other = scripted(imitation(unnamed_kb, "/sparql", "", unnamed=None)).url
    with pytest.raises(KbpopError, match="its unnamed graph cannot be read apart"):
        bench.load(endpoint=other, replace=True)


@pytest.mark.parametrize("given", ["/sparql", "/update"])
def test_fusekis_two_urls_are_paired(world, scripted, given):
    url = scripted(imitation(rdf := ox.Store(), "/sparql", "/update")).url
    world.write(a="Mara Voss lives in Oslo.").ingest()
    report = world.kb.publish(url.replace("/sparql", given))
    assert list(
        rdf.quads_for_pattern(None, ox.NamedNode(YAGO + "livesIn"), None, ox.NamedNode(report.facts_graph))
    )
