from itertools import product

import pytest

from kbpop.api.status import overview
from kbpop.plugin import KbpopError, name_key
from kbpop.store import claims as stored
from kbpop.store import documents
from kbpop.store.catalogue import ASSERTED, STATUSES
from kbpop.store.search import Filter, search
from kbpop.store.vocabulary import YAGO
from kbpop.views import browse


@pytest.fixture
def snapshot(world):
    world.load("yago:Mara_Voss yago:wasBornIn yago:Lyon ; yago:isMarriedTo yago:Ivo_Brandt .")
    world.write(
        a="Mara Voss was born in Lyon. She lives in Oslo (70). She died in 1990 (30).",
        b="Mara Voss was born in Paris (80). Émile Roux lives in Oslo (60).",
        c="Émile Roux was born in Turin (75). Émile Roux was born in Paris (85). "
        "Mara Voss lives in Oslo (95).",
    ).ingest(min_confidence=0.5)
    with world.store.read() as snapshot:
        yield snapshot


def test_search_equals_a_scan_for_every_mix_of_filters(world, snapshot):
    claims = sorted(world.claims(), key=lambda claim: -claim.confidence)
    choices = (
        (ASSERTED, STATUSES),
        ("", "livesIn"),
        ("", "b.txt"),
        ("", f"{YAGO}Mara_Voss"),
        ("", "EMILE oslo"),
        (0, 0.7),
    )
    for options in product(*choices):
        statuses, relation, document, entity, text, least = options
        expected = [
            c
            for c in claims
            if c.status in statuses
            and c.predicate.endswith(relation)
            and c.document.startswith(document)
            and entity in ("", c.subject.iri, c.object.iri)
            and set(name_key(text).split()) <= set(name_key(f"{c.subject.label} {c.evidence.text}").split())
            and c.confidence >= least
        ]
        assert search(snapshot.db, Filter(*options)) == (expected, len(expected), False)
        assert search(snapshot.db, Filter(*options), offset=1, limit=2).claims == expected[1:3]


@pytest.mark.parametrize("text", ['"', "NOT OR", "* )(", "a:b", "'; DROP TABLE claims", "\0"])
def test_search_words_stay_words(snapshot, text):
    assert search(snapshot.db, Filter(text=text)).total == 0


def test_a_star_makes_the_last_word_a_prefix(snapshot):
    assert [search(snapshot.db, Filter(STATUSES, text=t)).total for t in ("roux tur", "roux tur*")] == [0, 1]


def test_a_document_has_its_text_mentions_and_claims(world, snapshot):
    [entry] = documents.matching(snapshot.db, "A.TXT")
    document = browse.get_document(snapshot, entry.id)
    assert document.content.text == (world.docs / "a.txt").read_text()
    mara = [
        document.content.text[m.start : m.end] for m in document.mentions if m.node.iri == f"{YAGO}Mara_Voss"
    ]
    assert mara == ["Mara Voss", "She", "She"]
    assert [claim.status for claim in document.claims] == ["known", "new", "weak"]
    assert stored.get(snapshot.db, document.claims[1].id) == document.claims[1]
    with pytest.raises(KbpopError, match="no document"):
        browse.get_document(snapshot, "nothing")


def test_an_entity_has_its_kb_triples_apart_from_its_extracted_facts(snapshot):
    [mara] = browse.find_entities(snapshot, "mara voss")
    entity = browse.get_entity(snapshot, mara.iri)
    assert [(e.object.label, e.status) for e in entity.extracted] == [
        ("Oslo", "new"),
        ("Lyon", "known"),
        ("Paris", "conflict"),
    ]
    assert [(e.object.label, e.status) for e in entity.loaded] == [("Ivo Brandt", None)]
    assert browse.get_entity(snapshot, mara.iri, limit=1).more
    [roux] = browse.find_entities(snapshot, "Roux")
    assert (roux.label, roux.type, roux.minted) == ("Émile Roux", "PER", True)


def test_an_explanation_gives_all_evidence_and_what_clashes(world, snapshot):
    explained = browse.explain(snapshot, world.claim("Oslo (70)"))
    assert ([c.document for c in explained.claims], explained.against) == (["c.txt", "a.txt"], [])
    [stated] = browse.explain(snapshot, world.claim("Paris (80)")).against
    assert (stated.object.label, stated.status) == ("Lyon", "known")
    [rival] = browse.explain(snapshot, world.claim("Turin")).against
    assert rival.claim == world.claim("Paris (85)").id


def test_the_overview_counts_facts_and_outdated_documents(world, snapshot):
    found = overview(snapshot)
    assert (found.documents, found.outdated) == (3, 0)
    assert found.facts == {"new": 2, "known": 1, "conflict": 3, "weak": 1}
    assert found.claims["new"] == 3
    world.load("yago:Oslo yago:isLocatedIn yago:Norway .")
    with world.store.read() as later:
        assert overview(later).outdated == 3
