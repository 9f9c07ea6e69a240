"""Counts of what a store holds. They come from running tallies, so size does not slow them."""

import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kbpop.model import Model, Scores

from .catalogue import STATUSES
from .snapshot import Snapshot


@dataclass(frozen=True)
class Overview:
    documents: int
    outdated: int
    """Documents that were read before the KB last changed."""
    claims: dict[str, int]
    facts: dict[str, int]
    """Both by status. A fact is weak if none of its claims counts, because they are weak or rejected."""
    relations: dict[str, dict[str, int]]
    """Facts by relation, then by status."""
    threshold: float | None
    base: str
    has_kb: bool
    verdicts: int
    pending_verdicts: int
    model: str
    """The name of the model that last stored a document."""
    model_folder: Path | None
    """None for the bundled model."""


def totals(db: sqlite3.Connection, rows: Literal["claims", "facts"]) -> dict[str, int]:
    found = dict(db.execute("SELECT second, sum(count) FROM tallies WHERE rows = ? GROUP BY second", (rows,)))
    return {status: found.get(status, 0) for status in STATUSES if (rows, status) != ("facts", "rejected")}


def overview(snapshot: Snapshot) -> Overview:
    db, state = snapshot.db, snapshot.state
    runs = db.execute(
        "SELECT kb, count FROM tallies JOIN runs ON id = first WHERE rows = 'documents'"
    ).fetchall()
    relations: dict[str, dict[str, int]] = {}
    for relation, status, count in db.execute(
        "SELECT first, second, count FROM tallies WHERE rows = 'facts' AND count"
    ):
        relations.setdefault(relation, {})[status] = count
    model, folder = db.execute("SELECT model, model_folder FROM runs ORDER BY id DESC").fetchone() or (
        "",
        None,
    )
    return Overview(
        documents=sum(count for _, count in runs),
        outdated=sum(count for kb, count in runs if kb != state.kb_version),
        claims=totals(db, "claims"),
        facts=totals(db, "facts"),
        relations=relations,
        threshold=state.threshold,
        base=state.base,
        has_kb=bool(state.kb),
        verdicts=state.verdicts,
        pending_verdicts=len(snapshot.pending),
        model=model,
        model_folder=Path(os.fsdecode(folder)) if folder else None,
    )


def model_scores(found: Overview, folder: Path | None = None) -> tuple[str, Scores]:
    """The name and held-out scores of a model: the one given, else the one last used."""
    folder = folder or found.model_folder
    model = Model.open(folder)
    return f"{model.name} ({folder or 'bundled'})", model.scores
