import json
import shutil

import pyoxigraph as ox
import pytest

from kbpop.api.status import overview
from kbpop.ingestion.opening import writing
from kbpop.plugin import KbpopError
from kbpop.store import Busy, Store
from kbpop.views import export


def listing(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_reader_keeps_its_state_while_the_writer_moves_on(world):
    world.load("yago:Mara_Voss yago:livesIn yago:Oslo .")
    world.write(a="Mara Voss was born in Lyon.").ingest()
    with world.store.read() as snapshot:
        world.write(a="Nothing is said now.").ingest()
        world.load("yago:Ivo_Brandt yago:livesIn yago:Turin .", replace=True)
        assert len(list(export.claims(snapshot))) == 1
        assert ox.Literal("Mara Voss was born in Lyon.") in {quad.object for quad in snapshot.rdf}
        assert snapshot.knowledge.named("Mara Voss")
    assert not world.claims()
    world.ingest()
    assert [len(list(world.store.folder.data.glob(name))) for name in ("view-*", "kb-*")] == [1, 1]


def test_a_second_writer_is_told_so(world):
    with (
        writing(world.store, create=True),
        pytest.raises(Busy, match="another kbpop command"),
        writing(world.store, wait=0),
    ):
        pass


def test_a_failed_change_of_kb_leaves_the_store_as_it_was(world):
    world.load("yago:Mara_Voss yago:livesIn yago:Oslo .")
    world.write(a="Mara Voss was born in Lyon.").ingest()
    before = world.contents(), sorted(world.store.path.glob("*/*"))

    def build(rdf, index, previous):
        rdf.bulk_load("<a:a> <a:b> <a:c> .", ox.RdfFormat.N_TRIPLES)
        raise KeyboardInterrupt

    for replace in (False, True):
        with pytest.raises(KeyboardInterrupt), writing(world.store) as writer:
            writer.change_kb(build, replace)
        assert (world.contents(), sorted(world.store.path.glob("*/*"))) == before


def test_a_newer_format_is_refused_untouched(world):
    world.write(a="Mara Voss was born in Lyon.").ingest()
    (world.store.path / "kbpop-store.json").write_text(json.dumps({"format": 3}))
    before = listing(world.store.path)
    for use in (world.claims, world.ingest, lambda: world.load("")):
        with pytest.raises(KbpopError, match="format 3"):
            use()
    assert listing(world.store.path) == before


def test_a_folder_of_other_files_is_not_made_a_store(world):
    world.write(a="Mara Voss was born in Lyon.")
    with pytest.raises(KbpopError, match="not a store"), writing(Store(world.docs), create=True):
        pass
    with pytest.raises(KbpopError, match="no store"), Store(world.docs).read():
        pass
    assert len(listing(world.docs)) == 1


def test_a_store_that_was_never_written_opens_empty(world):
    world.store.folder.create()
    with world.store.read() as snapshot:
        assert (overview(snapshot).documents, len(snapshot.rdf)) == (0, 0)


def test_a_copy_of_a_store_works_wherever_it_lies(world):
    world.write(a="Mara Voss was born in Lyon.").ingest()
    before = world.contents()
    world.store = Store(shutil.move(world.store.path, world.folder / "odd ?#% name"))
    assert world.ingest().unchanged == 1
    assert world.contents() == before


@pytest.mark.parametrize("part", ["catalogue.sqlite", "kbpop-store.json", "kbpop-data/view-*/rdf/CURRENT"])
def test_damage_gets_a_message(world, part):
    world.write(a="Mara Voss was born in Lyon.").ingest()
    next(world.store.path.glob(part)).write_text("damaged " * 1000)
    for use in (world.facts, world.write(b="Ivo Brandt lives in Oslo.").ingest):
        with pytest.raises(KbpopError, match="kbpop-store"):
            use()


@pytest.mark.parametrize("fate", ["deleted", "damaged"])
def test_the_rdf_view_can_be_thrown_away_and_built_again(world, fate):
    world.load("yago:Mara_Voss yago:livesIn yago:Oslo .")
    world.write(a="Mara Voss was born in Lyon. She lives in Oslo.").ingest()
    world.kb.reject(world.claim("Lyon"))
    before = world.contents()
    [view] = world.store.folder.data.glob("view-*")
    if fate == "deleted":
        shutil.rmtree(view)
    else:
        (view / "rdf" / "CURRENT").write_text("damaged")
        with pytest.raises(KbpopError, match="kbpop rebuild"):
            world.kb.facts()
        world.kb.rebuild()
    assert world.contents() == before
