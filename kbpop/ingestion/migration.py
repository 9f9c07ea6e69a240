"""Migrating a store of format 1, whole or not at all.

A complete new store is built in a folder inside the old one. Rewriting the marker then commits the migration,
and what remains is renaming and deleting, which the next command finishes if this one is killed.
"""

import os
import shutil
from contextlib import closing
from pathlib import Path

import pyoxigraph as ox

from kbpop.inference.spelling import Spelling
from kbpop.inference.verdicts import Reviewed, quote
from kbpop.plugin import KbpopError
from kbpop.progress import Progress
from kbpop.store import Store, documents, files, format1, identities, journal
from kbpop.store.catalogue import Catalogue
from kbpop.store.folder import Folder, Marker, remove_database, sync
from kbpop.store.format1 import OldStore
from kbpop.store.journal import Reference, Verdict
from kbpop.store.vocabulary import KB, digest

from .memory import UNKNOWN
from .writer import Writer

_PATIENCE = 3600
"""Seconds to wait for another command that is migrating the store, or still writing to it."""


def migrate(store: Store, progress: Progress) -> None:
    folder, new = store.folder, Store(store.path / "kbpop-migration")
    if not os.access(folder.path, os.W_OK):
        raise KbpopError(
            f"the store {folder.name} must be migrated, but cannot be written to. Use a copy of it."
        )
    with store.explaining_failures(), folder.writer_lock(_PATIENCE):
        if folder.marker().format == 1:
            with closing(OldStore(folder)) as old:
                progress.note(
                    f"Migrating the store {folder.name} to a new format, which older releases cannot read."
                )
                shutil.rmtree(new.path, ignore_errors=True)
                try:
                    _build(new, old, folder, progress)
                except BaseException:
                    shutil.rmtree(new.path, ignore_errors=True)
                    raise
            folder.mark(Marker(unfinished="migration"))
        if folder.marker().unfinished:
            _move_in(new.folder, folder)
            folder.mark(Marker())


def _build(new: Store, old: OldStore, home: Folder, progress: Progress) -> None:
    new.folder.create()
    with new.transaction(wait=0) as transaction, closing(Writer(transaction, progress, None)) as writer:
        setup = {UNKNOWN: True} | ({"model": model} if (model := old.model()) else {})
        kept = {name: old.state[name] for name in ("id", "threshold", "base") if name in old.state}
        writer.remember(
            **kept, inode=home.path.stat().st_ino, resolver=Spelling.name, setup=setup if old.runs() else {}
        )
        if old.state.get("kb"):
            progress.stage("Copying the KB")
            writer.change_kb(lambda triples, index, _: _copy_kb(old, triples, index), replace=True)
        _copy_documents(old, writer, home.path, progress)
        verdicts = [_placed(writer.db, verdict) for verdict in old.verdicts]
        # Links and merges are anchored in the entities as they are without them.
        journal.append(new.folder.journal, [v._replace(entity=None, target=None) for v in verdicts])
        writer.rebuild()
        writer.commit()
        if anchored := [_anchored(writer.db, writer.state.base, v) for v in verdicts if v.target]:
            journal.overwrite(new.folder.journal, anchored)
            writer.rebuild()
            writer.commit()
        new.folder.note_export(writer.state.view)
        transaction.empty_log()


def _copy_kb(old: OldStore, triples: ox.Store, index: Path) -> None:
    """Through a dump, since Oxigraph never deletes a string, and the old database has the documents' too."""
    dump = index / "kb.nt"
    ox.Store.read_only(str(old.rdf)).dump(dump, ox.RdfFormat.N_TRIPLES, from_graph=KB)
    triples.bulk_load(path=dump, lenient=True)
    dump.unlink()
    shutil.copytree(old.index, index, copy_function=os.link, dirs_exist_ok=True)


def _copy_documents(old: OldStore, writer: Writer, home: Path, progress: Progress) -> None:
    db = writer.db
    progress.stage("Copying documents", old.count_documents())
    runs = {number: documents.add_run(db, run) for number, run in old.runs().items()}
    for file in old.files():
        files.add(db, home, file.folder, file.within, file.key)
        writer.rename([file.within])
        stored = files.at(db, bytes(file.folder / file.within))
        assert stored
        files.finish(db, stored.number, file.signature, file.notes, len(file.notes))
        for run, record in old.documents(file.number):
            documents.put(db, stored.number, runs[run], record)
            progress.advance()


def _placed(db: Catalogue, verdict: Verdict) -> Verdict:
    """With all that is kept now of a judged claim, if its document, or that document after a move, has it."""
    if not (old := verdict.claim):
        return verdict
    own = documents.number_of(db, old.document)
    for number in [own] if own else documents.with_passage(db, old.passage):
        record, file = documents.load(db, number), digest(files.key_of(db, number))
        if own or verdict.decision == "link":
            verdict = verdict._replace(claim=old._replace(document=record.key, file=file))
        judged = (old.subject.entity.label, old.relation, old.object.entity.label, old.passage)
        for claim in record.claims:
            subject, object_ = (record.entities[end.entity].label for end in (claim.subject, claim.object))
            if (subject, claim.relation, object_, claim.passage) == judged:
                found = quote(Reviewed(record, record.entities, record.claims), claim.key, file)
                return verdict._replace(claim=found._replace(subject=old.subject, object=old.object))
    return verdict


def _anchored(db: Catalogue, base: str, verdict: Verdict) -> Verdict:
    def anchored(reference: Reference | None) -> Reference | None:
        if not (reference and reference.minted):
            return reference
        return reference._replace(anchors=tuple(identities.anchors(db, base + reference.term)))

    entity = anchored(verdict.entity) if verdict.decision == "merge" else verdict.entity
    return verdict._replace(entity=entity, target=anchored(verdict.target))


def _move_in(new: Folder, folder: Folder) -> None:
    for source, target in ((new.catalogue, folder.catalogue), (new.journal, folder.journal)):
        if source.exists():
            remove_database(target)
            source.rename(target)
    if new.data.exists():
        new.data.rename(folder.data)
    sync(folder.path)
    format1.remove_remains(folder)
    shutil.rmtree(new.path, ignore_errors=True)
