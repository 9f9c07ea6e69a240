"""The resolver role, through a small resolver that joins initials, and the IRIs that it leaves behind."""

import sys
from dataclasses import dataclass
from itertools import permutations

import pytest

from kbpop.extraction.setup import Setup
from kbpop.ingestion.ingest import ingest
from kbpop.plugin import Cluster, PluginError, Profile, Resolution, Resolver, Suggestion, hookimpl
from kbpop.registry import Registry
from tests.store.world import World

BLOCKS = []
SAME_AS = "SELECT ?old ?new { ?old owl:sameAs ?new }"
PEOPLE = "urn:kbpop:entity:per/"


@dataclass
class Surnames(Resolver):
    """People of one surname are one if they live in one place. Otherwise they may be."""

    name = "surnames"
    priority = 1000

    def profiles(self, document, document_id, entities, kb):
        return [
            Profile(
                entity.label,
                entity.type,
                keys=(entity.label.split()[-1],),
                evidence=tuple(("home", entities[s.other].label) for s in entity.statements if not s.inverse),
            )
            for entity in entities
        ]

    def resolve(self, block, constraints, kb):
        BLOCKS.append(({profile.label for profile in block}, constraints))
        if any(profile.label == "Bad Plugin" for profile in block):
            return Resolution([])
        homes = {}
        for n in sorted(range(len(block)), key=lambda n: -len(block[n].label)):
            homes.setdefault(block[n].evidence, []).append(n)
        first, *others = (members[0] for members in homes.values())
        return Resolution(
            list(map(Cluster, homes.values())), [Suggestion(first, n, 0.5, "a surname") for n in others]
        )


@hookimpl
def kbpop_resolvers():
    return [Surnames]


@pytest.fixture
def resolve(world, monkeypatch):
    registry = Registry([sys.modules[__name__]])
    monkeypatch.setattr("kbpop.ingestion.writer.Registry", lambda: registry)

    def run(world=world, *paths):
        BLOCKS.clear()
        return ingest(
            world.store, paths or [world.docs], Setup(world.model), prune=not paths, registry=registry
        )

    return run


def subjects(world):
    return [claim.subject.iri.removeprefix(PEOPLE) for claim in world.claims()]


def test_clusters_do_not_depend_on_order_and_an_ingest_resolves_only_what_it_touches(world, resolve):
    world.write(a="Jo Voss lives in Oslo.", b="Johanna Voss lives in Oslo.", c="Jo Voss lives in Lyon.")
    resolve()
    one, same, other = subjects(world)
    assert one == same == "johanna_voss" != other
    assert {claim.subject.label for claim in world.claims()} == {"Johanna Voss", "Jo Voss"}
    for n, order in enumerate(list(permutations(sorted(world.docs.iterdir())))[1::2]):
        again = World(world.folder / str(n), world.docs)
        for path in order:
            resolve(again, path)
        assert again.contents() == world.contents()
        assert again.kb.query(SAME_AS) == []
    world.write(d="Ivo Brandt lives in Oslo.")
    resolve()
    assert [labels for labels, _ in BLOCKS] == [{"Ivo Brandt"}]
    world.write(e="Ivo Brandt lives in Oslo, as ever.")
    resolve()
    assert BLOCKS == []


def test_a_new_resolver_extracts_nothing_and_exported_iris_still_lead_to_their_entities(world, resolve):
    world.write(a="Jo Voss lives in Oslo.", b="Johanna Voss lives in Oslo.").ingest()
    assert [claim.subject.iri for claim in world.kb.claims()] == [f"{PEOPLE}jo_voss", f"{PEOPLE}johanna_voss"]
    assert resolve().documents == 0
    assert world.kb.query(SAME_AS) == [(f"{PEOPLE}jo_voss", f"{PEOPLE}johanna_voss")]
    world.write(c="Johanna Maria Voss lives in Oslo.")
    resolve()
    for _ in range(2):
        assert set(world.kb.query(SAME_AS)) == {
            (PEOPLE + old, f"{PEOPLE}johanna_maria_voss") for old in ("jo_voss", "johanna_voss")
        }
        assert len(world.kb.search(entity=f"{PEOPLE}jo_voss")) == 3
        world.kb.rebuild()
    assert "sameAs" in world.exported("ntriples", facts=True)


def test_people_settle_suggestions_and_their_word_wins(world, resolve):
    world.write(a="Johanna Voss lives in Oslo.", b="Jo Voss lives in Lyon.")
    resolve()
    [suggested] = world.kb.suggestions()
    assert (suggested.one.label, suggested.other_evidence) == ("Johanna Voss", (("home", "Lyon"),))
    merged = world.kb.merge(suggested.other.iri, suggested.one.iri)
    assert (subjects(world), world.kb.suggestions()) == (["johanna_voss"] * 2, [])
    assert BLOCKS[-1][1].together == [{0, 1}]
    assert world.kb.query(SAME_AS) == [(suggested.other.iri, suggested.one.iri)]
    world.kb.undo(merged)
    assert (world.kb.suggestions(), world.kb.query(SAME_AS)) == ([suggested], [])
    world.kb.split(suggested.one.iri, suggested.other.iri)
    assert world.kb.suggestions() == []
    world.write(b="Jo Voss lives in Oslo.")
    resolve()
    assert len(set(subjects(world))) == 2
    assert any(constraints.apart for _, constraints in BLOCKS)
    world.kb.undo()
    assert subjects(world) == ["johanna_voss"] * 2
    world.contents()


def test_a_resolver_that_loses_a_profile_is_named_and_changes_nothing(world, resolve):
    world.write(a="Jo Voss lives in Oslo.")
    resolve()
    before = world.contents()
    world.write(b="Bad Plugin lives in Oslo.")
    with pytest.raises(PluginError, match="'surnames' must put each profile in one cluster"):
        resolve()
    assert world.contents() == before
