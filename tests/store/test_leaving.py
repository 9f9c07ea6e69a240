"""What leaves the store, in exports and publications, and whose graphs a publication may change."""

import secrets
import shutil

import pytest

from kbpop import KbpopError, KnowledgeBase
from kbpop.kb.endpoint import Endpoint
from kbpop.kb.paging import values
from tests.kb.servers import oxigraph

__all__ = ["oxigraph"]

PRIVATE = ("Kim Reviewer", "a private note", "Turin", "Paris")


@pytest.fixture
def reviewed(world):
    world.write(
        a="Mara Voss was born in Lyon.", b="Mara Voss lives in Turin.", c="Mara Voss lives in Paris (30)."
    ).ingest()
    kb = KnowledgeBase(world.store.path, reviewer="Kim Reviewer")
    kb.accept(world.claim("Lyon"), note="a private note")
    kb.reject(world.claim("Turin"), note="a private note")
    return kb


def published(server, report):
    prefix = report.facts_graph.removesuffix("extracted")
    query = f'SELECT ?g ?s ?p ?o {{ GRAPH ?g {{ ?s ?p ?o }} FILTER(STRSTARTS(STR(?g), "{prefix}")) }}'
    return " ".join(value for (value,) in values(Endpoint(server.query), query, "o"))


def test_an_export_has_no_names_notes_or_doubted_claims_unless_asked(reviewed, tmp_path):
    for name in ("claims.ttl", "claims.nq", "claims.jsonld", "claims.csv", "claims.jsonl"):
        reviewed.export(tmp_path / name)
        text = (tmp_path / name).read_text()
        assert "Lyon" in text
        assert [word for word in PRIVATE if word in text] == []
    reviewed.export(tmp_path / "all.ttl", status="all", notes=True)
    assert all(word in (tmp_path / "all.ttl").read_text() for word in PRIVATE)


def test_a_publication_has_none_either_and_takes_back_what_was_asked_for_once(reviewed, oxigraph):
    text = published(oxigraph, reviewed.publish(oxigraph.update))
    assert "born in Lyon" in text
    assert [word for word in PRIVATE if word in text] == []
    asked = published(oxigraph, reviewed.publish(oxigraph.update, status="all", notes=True))
    assert all(word in asked for word in PRIVATE)
    assert published(oxigraph, reviewed.publish(oxigraph.update)).count(" ") == text.count(" ")


def test_a_forgotten_documents_notes_are_not_published_even_when_asked_for(reviewed, world, oxigraph):
    reviewed.forget([world.docs / "a.txt", world.docs / "b.txt"])
    text = published(oxigraph, reviewed.publish(oxigraph.update))
    assert "private" not in text
    assert "private" not in published(oxigraph, reviewed.publish(oxigraph.update, notes=True))


def test_a_copy_of_a_store_publishes_graphs_of_its_own(world, oxigraph):
    world.write(a="Mara Voss was born in Lyon.", b="Ivo Brandt lives in Oslo.").ingest()
    original = world.kb.publish(oxigraph.update)
    copy = KnowledgeBase(shutil.copytree(world.store.path, world.folder / "copy"))
    copy.forget(world.docs / "a.txt")
    assert "Lyon" not in published(oxigraph, copy.publish(oxigraph.update))
    assert "Lyon" in published(oxigraph, original)
    moved = KnowledgeBase(world.store.path.rename(world.folder / "moved")).publish(oxigraph.update)
    assert (moved.facts_graph, moved.written) == (original.facts_graph, 0)


def test_a_copy_takes_over_a_prefix_only_when_told_to(world, oxigraph):
    prefix = f"http://example.org/{secrets.token_hex(4)}/"
    world.write(a="Mara Voss was born in Lyon.").ingest()
    original = world.kb.publish(oxigraph.update, prefix=prefix)
    copy = KnowledgeBase(shutil.copytree(world.store.path, world.folder / "copy"))
    copy.forget(world.docs)
    with pytest.raises(KbpopError, match="--take-over"):
        copy.publish(oxigraph.update, prefix=prefix)
    assert "Lyon" in published(oxigraph, original)
    assert copy.publish(oxigraph.update, prefix=prefix, take_over=True).retracted
    assert "Lyon" not in published(oxigraph, copy.publish(oxigraph.update, prefix=prefix))
