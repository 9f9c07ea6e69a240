"""The single writer. Nothing that it does is seen, or kept, before `commit`."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from kbpop.plugin import KbpopError, Knowledge
from kbpop.progress import Progress

from . import catalogue, graphs, journal
from .derivation import Derivation
from .draft import Draft
from .findings import Findings, passage_number
from .folder import Folder, sync
from .identity import Identity
from .journal import Verdict
from .snapshot import open_knowledge
from .vocabulary import digest

_CHUNK = 2000
"""Rows that are derived again at a time, which bounds memory."""


class KbChange(NamedTuple):
    rdf: ox.Store
    """Its default graph is the KB. Keep no reference to it after the change."""
    folder: Path
    """Empty, for the name index and the ontology."""
    previous: Path | None


class Extracted(NamedTuple):
    """A document, ready to be stored."""

    key: str
    record: str
    title: str
    digest: str
    text: str
    findings: Findings


class Writer:
    def __init__(self, folder: Folder, progress: Progress) -> None:
        self._folder = folder
        self._progress = progress
        self.db = catalogue.open_for_writing(folder.catalogue)
        self.state = catalogue.read_state(self.db)
        self._draft: Draft | None = None
        self._derivation: Derivation | None = None
        self._changed = False
        self._tidy()

    @property
    def kb_folder(self) -> Path | None:
        return self._folder.kbs / self.state.kb if self.state.kb else None

    @cached_property
    def knowledge(self) -> Knowledge:
        return open_knowledge(self.kb_folder)

    @contextmanager
    def change_kb(self, replace: bool = False) -> Iterator[KbChange]:
        """Change the KB's triples and its index. They commit together, with the statuses that follow."""
        self.commit()
        self._discard_draft()
        folder = self._folder.kbs / secrets.token_hex(8)
        folder.mkdir(parents=True)
        self._draft = Draft(self._folder, 0 if replace else self.state.snapshot)
        try:
            yield KbChange(self._draft.rdf, folder, self.kb_folder)
        except BaseException:
            self._discard_draft()
            raise
        sync(*folder.rglob("*"), folder, folder.parent)
        self.knowledge = open_knowledge(folder)
        self.state = self.state._replace(kb=folder.name, kb_version=self.knowledge.version)
        if replace or self._draft.kb_has_provenance():
            self.state = self.state._replace(rules="")
        self._derive(afresh=True)
        self.commit()

    def configure(self, threshold: float | None = None, base: str | None = None) -> None:
        """Set the least confidence that is asserted, or the base of new IRIs. Nothing is extracted again."""
        try:
            ox.NamedNode(f"{base or self.state.base}thing/name")
        except ValueError as error:
            raise KbpopError(
                f"'{base}' cannot start an IRI ({error}). Try https://example.org/id/."
            ) from error
        if base and base[-1].isalnum():
            base += "/"
        threshold = self.state.threshold if threshold is None else threshold
        state = self.state._replace(threshold=threshold, base=base or self.state.base)
        if state != self.state or (state.rules and state.rules != self._rules()):
            if self._derivation:
                self._derivation.settle()
            self.state, self._derivation = state, None
            self._derive(afresh=True)

    def add_run(self, software: str, model: str, model_folder: Path | None, setup: str) -> int:
        self._derive()
        run = (secrets.token_hex(8), journal.now(), software, model, setup)
        self._open_draft().add(graphs.run_quads(*run))
        return catalogue.inserted(
            self.db,
            f"INSERT INTO runs ({graphs.RUN}, model_folder, kb) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*run, model_folder and bytes(model_folder), self.state.kb_version),
        )

    def put(self, file: int, run: int, document: Extracted) -> None:
        """Store a document, in place of any with the same key."""
        derivation = self._derive()
        self.db.execute(
            "INSERT INTO documents (key, file, record, title, digest, run) VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
            "ON CONFLICT (key) DO UPDATE SET title = ?4, digest = ?5, run = ?6",
            (document.key, file, document.record, document.title, document.digest, run),
        )
        (number,) = self.db.execute("SELECT id FROM documents WHERE key = ?", (document.key,)).fetchone()
        self.db.execute(
            "REPLACE INTO contents VALUES (?, ?, ?)", (number, document.text, document.findings.dumps())
        )
        derivation.add(number, document.key, document.text, document.findings)

    def retract(self, documents: sqlite3.Cursor) -> int:
        """Remove the documents that a query selects, as (id, key), and return how many there were."""
        found = documents.fetchall()
        for count, (number, key) in enumerate(found, 1):
            self._derive().remove(number, key)
            self.db.execute("DELETE FROM documents WHERE id = ?", (number,))
            self.db.execute("DELETE FROM contents WHERE document = ?", (number,))
            if count % _CHUNK == 0:
                self._derive().settle()
        return len(found)

    def fresh_verdicts(self) -> list[Verdict]:
        return journal.read(self._folder.journal, after=self.state.verdicts)

    def commit(self) -> None:
        """Apply new verdicts, and publish all that has changed as one state."""
        self._apply(self.fresh_verdicts())
        if self._changed:
            self._derive().settle()
            self.state = self.state._replace(snapshot=self.state.snapshot + 1)
            self._open_draft().publish(self.state.snapshot, self.state.kb)
            catalogue.write_state(self.db, self.state)
        self.db.execute("COMMIT")
        self.db.execute("BEGIN IMMEDIATE")
        if self._changed:
            self._folder.sweep(self.state.snapshot, self.state.kb)
        self._changed = False

    def close(self) -> None:
        self._discard_draft()
        try:
            self.db.rollback()
            self.state = catalogue.read_state(self.db)
        finally:
            self.db.close()
            self._folder.clear_work()
        self._tidy()

    def _tidy(self) -> None:
        self._folder.clear_work()
        self._folder.sweep(self.state.snapshot, self.state.kb)

    def _open_draft(self) -> Draft:
        self._draft = self._draft or Draft(self._folder, self.state.snapshot)
        return self._draft

    def _discard_draft(self) -> None:
        if self._draft:
            self._draft.close()
        self._draft = self._derivation = None

    def _verdicts(self) -> list[Verdict]:
        verdicts = journal.read(self._folder.journal)
        if len(verdicts) < self.state.verdicts:
            raise KbpopError(
                f"the store {self._folder.name} has lost verdicts. Put back its verdicts.sqlite."
            )
        return verdicts[: self.state.verdicts]

    def _identity(self, verdicts: list[Verdict]) -> Identity:
        return Identity(self.db, self.knowledge.ontology, self.state.base, verdicts)

    def _rules(self) -> str:
        relations = self.knowledge.ontology.relations.values()
        limits = sorted(
            (r.iri, r.single_valued, r.transitive) for r in relations if r.single_valued or r.transitive
        )
        return digest(self._identity([]).rules, limits)

    def _derive(self, afresh: bool = False) -> Derivation:
        """The derivation, about to be used. With `afresh`, every fact is judged again first."""
        self._changed = True
        if self._derivation is None:
            identity, threshold = self._identity(self._verdicts()), self.state.threshold or 0
            self._derivation = Derivation(self.db, self._open_draft(), self.knowledge, identity, threshold)
            if self.state.rules != (rules := self._rules()):
                self.state = self.state._replace(rules=rules)
                self._rebuild(self._derivation)
            elif afresh:
                for facts in self._chunks("facts", "Judging facts again"):
                    self._derivation.reconsider(facts)
        return self._derivation

    def _rebuild(self, derivation: Derivation) -> None:
        """Derive everything from the stored findings."""
        draft = self._open_draft()
        for graph in list(draft.rdf.named_graphs()):
            draft.rdf.remove_graph(graph)
        for table in ("claims", "facts"):  # in chunks, as a statement's journal is in memory
            for rows in self._chunks(table, f"Clearing {table}"):
                self.db.execute(f"DELETE FROM {table} WHERE id <= ?", (rows[-1],))
        for table in ("names", "nestings"):
            self.db.execute(f"DELETE FROM {table}")
        self.db.execute("INSERT INTO words (words) VALUES ('delete-all')")
        for run in self.db.execute(f"SELECT {graphs.RUN} FROM runs"):
            draft.add(graphs.run_quads(*run))
        self._describe(self._verdicts())
        for documents in self._chunks("documents", "Deriving facts again"):
            for document in documents:
                derivation.refresh(document, whole=True)
            derivation.settle()

    def _chunks(self, table: str, task: str) -> Iterator[list[int]]:
        (total,) = self.db.execute("SELECT total(count) FROM tallies WHERE rows = ?", (table,)).fetchone()
        if total:
            self._progress.stage(task, int(total))
        chunk, query = [0], f"SELECT id FROM {table} WHERE id > ? ORDER BY id LIMIT {_CHUNK}"
        while chunk := [number for (number,) in self.db.execute(query, (chunk[-1],))]:
            yield chunk
            self._progress.advance(len(chunk))

    def _describe(self, verdicts: list[Verdict]) -> None:
        self._open_draft().add(
            "".join(graphs.verdict_quads(verdict, self.state.base) for verdict in verdicts)
        )

    def _apply(self, fresh: list[Verdict]) -> None:
        if not fresh:
            return
        derivation = self._derive()
        before = derivation.identity.rulings
        self.state = self.state._replace(verdicts=fresh[-1].id)
        verdicts = self._verdicts()
        derivation.identity = self._identity(verdicts)
        self._describe(fresh)
        for verdict in fresh:
            verdict = verdicts[verdict.undoes - 1] if verdict.undoes else verdict
            if verdict.claim:
                rows = self.db.execute(
                    "SELECT id FROM documents WHERE key = ? "
                    "UNION SELECT document FROM claims WHERE passage = ?",
                    (verdict.claim.document, passage_number(verdict.claim.quote)),
                )
                derivation.stale.update(number for (number,) in rows)
        for entity in (v.entity for v in verdicts if v.decision == "merge" and v.entity):
            if (was := before.merged(entity)) != derivation.identity.rulings.merged(entity):
                rows = self.db.execute("SELECT document FROM names WHERE entity = ?", (before.iri(was),))
                derivation.stale.update(number for (number,) in rows)
