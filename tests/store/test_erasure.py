"""What `forget` erases, and who can read a store."""

import os
import stat

import pytest

SECRET = "Zebulon Quillfeather"
BORN = f"{SECRET} was born in Lyon, an xylophonist."
WORDS = (b"zebulon", b"quillfeather", b"xylophonist")


def traces(world):
    """The files that hold a word of the secret document. Oxigraph leaves strings this rare uncompressed."""
    files = (path for path in world.store.path.rglob("*") if path.is_file())
    return [path.name for path in files if any(word in path.read_bytes().lower() for word in WORDS)]


def test_no_file_holds_a_forgotten_documents_words(world):
    world.load("yago:Lyon yago:isLocatedIn yago:France .")
    world.write(
        secret=f"An earlier draft, by an xylophonist. {BORN}", other="Mara Voss lives in Oslo."
    ).ingest()
    world.write(secret=f"{BORN} {SECRET} lives in Oslo.").ingest()
    world.load("yago:Oslo yago:isLocatedIn yago:Norway .")
    world.kb.reject(world.claim("was born"), note="he is no xylophonist")
    world.kb.undo(*world.kb.accept(world.claim("feather lives")))
    world.kb.relink(world.claim("Mara"), "subject", SECRET)
    world.kb.merge(world.claim("was born").subject.iri, "Lyon")
    assert len(traces(world)) >= 3
    assert world.kb.forget(world.docs / "secret.txt") == 1
    assert traces(world) == []
    assert [claim.subject.label for claim in world.claims()] == ["Mara Voss"]
    assert world.kb.query("ASK { yago:Lyon yago:isLocatedIn yago:France }")
    world.contents()


@pytest.mark.parametrize("fate", ["pruned", "moved"])
def test_a_document_that_was_pruned_or_moved_is_erased_too(world, fate):
    world.write(secret=BORN, other="Mara Voss lives in Oslo.").ingest()
    world.kb.accept(world.claim("was born"), note="a fine xylophonist")
    path = (world.docs / "secret.txt").rename(world.docs / ("moved.txt" if fate == "moved" else ".hidden"))
    world.ingest(prune=True)
    world.kb.forget(path if fate == "moved" else world.docs / "secret.txt")
    assert traces(world) == []


def test_a_merge_keeps_a_name_until_its_last_document_is_forgotten(world):
    world.write(first=BORN, other="Mara Voss lives in Oslo.", third="Ivo Brandt lives in Turin.").ingest()
    world.kb.merge("Mara Voss", SECRET, note="one person")
    world.write(later=f"{SECRET} lives in Paris.").ingest()
    world.kb.forget(world.docs / "third.txt")
    assert world.kb.verdicts()[0].note == "one person"
    world.kb.forget(world.docs / "first.txt")
    assert world.claim("Mara").subject.iri == world.claim("Paris").subject.iri
    world.kb.forget(world.docs / "later.txt")
    assert traces(world) == []


def test_a_rejection_outlasts_the_erasure_of_its_words(world, kbpop):
    world.write(secret=BORN).ingest()
    world.kb.reject(world.claim("was born"))
    world.kb.forget(world.docs)
    assert traces(world) == []
    assert "a document that has been forgotten" in kbpop("review", "log").stdout
    world.ingest()
    assert world.statuses() == {"secret Lyon": "rejected"}


def test_what_a_reader_holds_is_named_and_erased_by_the_next_writer(world, caplog):
    world.write(secret=BORN, other="Mara Voss lives in Oslo.").ingest()
    with world.store.read():
        world.kb.forget(world.docs / "secret.txt")
    assert "still hold the forgotten words" in caplog.text
    world.kb.ingest(min_confidence=0.5)
    assert traces(world) == []


@pytest.mark.parametrize("folder_exists", [False, True])
def test_only_its_owner_can_read_a_store(world, folder_exists):
    umask = os.umask(0o022)
    try:
        if folder_exists:
            world.store.path.mkdir()
        world.write(secret=BORN).ingest()
        world.kb.accept(world.claim("was born"))
    finally:
        os.umask(umask)
    holders = [path for path in world.store.path.rglob("*") if path.name in traces(world)]
    assert holders
    for path in holders:
        way = [place for place in (path, *path.parents) if place.is_relative_to(world.store.path)]
        assert any(not place.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for place in way), path
