"""Evidence, the review queue and the verdicts, as a terminal shows them."""

import re
from collections.abc import Iterable, Sequence

import typer

from kbpop import KnowledgeBase
from kbpop.api.conflicts import Conflict
from kbpop.api.history import HistoryEntry
from kbpop.api.passages import Piece, quotation
from kbpop.api.queue import Precision
from kbpop.api.records import (
    Argument,
    Edge,
    Event,
    Explanation,
    Node,
    StoredClaim,
    SuggestedMerge,
    Verdict,
    period_of,
    shorten,
)
from kbpop.plugin import tidy

from .console import printable, say
from .display import counted, print_table, relation_name

DONE = "Nothing is left to review."
_PASSAGES_A_SIDE = 3
_COLOURS = {"subject": "cyan", "object": "yellow"}


def print_explanation(explanation: Explanation) -> None:
    print_fact(explanation.fact, explanation.against)
    for claim in explanation.claims:
        print_claim(claim, quotation(claim))
    if more := explanation.total - len(explanation.claims):
        print(f"  and {counted(more, 'more passage')}")
    print()


def print_queue(queue: Sequence[StoredClaim]) -> None:
    rows = [(c.id, _status(c), f"{c.confidence:.2f}", _triple(c), tidy(c.evidence.text)) for c in queue]
    if rows:
        print_table(("id", "status", "confidence", "claim", "evidence"), rows)
    else:
        say(DONE)


def print_timeline(entity: Node, events: Sequence[Event]) -> None:
    if events:
        typer.secho(printable(f"Timeline of {entity.label}  {_term(entity)}"), bold=True)
        rows = [(event.date, _triple(event.fact), str(event.period or "")) for event in events]
        print_table(("date", "fact", "period"), rows)


def print_suggestions(suggestions: Sequence[SuggestedMerge]) -> None:
    for suggestion in suggestions:
        print_suggestion(suggestion)
        print()
    settle = "`kbpop review merge IRI IRI` or `kbpop review split IRI IRI` settles a pair."
    say(settle if suggestions else "No entities are in doubt.")


def print_history(entries: Sequence[HistoryEntry]) -> None:
    def undone(entry: HistoryEntry) -> str:
        return (
            "" if entry.undone_by is None else f" (undone{f' by {entry.undone_by}' * bool(entry.undone_by)})"
        )

    rows = [(str(e.number), e.time, e.summary + undone(e), e.reviewer, e.note) for e in reversed(entries)]
    print_table(("number", "time", "verdict", "reviewer", "note"), rows)


def print_precision(rows: Sequence[Precision]) -> None:
    def share(row: Precision) -> str:
        return f"{row.right / row.sampled:.0%} ({row.low:.0%} to {row.high:.0%})" if row.sampled else ""

    cells = [(f"{row.threshold:g}", f"{row.claims:,}", f"{row.sampled:,}", share(row)) for row in rows]
    if cells:
        print_table(("threshold", "not judged", "sampled", "precision (95% interval)"), cells)
    say("`kbpop review --sample` draws claims at random. Each verdict on them narrows the estimate.")


def print_rivals(conflict: Conflict) -> None:
    for side in conflict.sides[1:]:
        typer.secho(printable(f"  conflicts with: {_triple(side.fact)}  ({_standing(side.fact)})"), fg="red")
        for claim in side.claims[:_PASSAGES_A_SIDE]:
            print_claim(claim, quotation(claim))


def told(kb: KnowledgeBase, verdict: Verdict) -> str:
    with kb.browse() as browser:
        entry = browser.told(verdict.id)
    return entry.summary + f", in place of {entry.replaces}" * bool(entry.replaces)


def _triple(fact: Edge | StoredClaim) -> str:
    return f"{fact.subject.label}  {relation_name(fact.predicate)}  {fact.object.label}"


def _status(claim: StoredClaim) -> str:
    return "confirmed" if claim.confirmed else claim.status + " (changed)" * claim.changed


def _standing(fact: Edge | StoredClaim) -> str:
    standing = f"{fact.status}, {fact.confidence:.2f}" if fact.status else "in the KB"
    return standing + ", overruled" * (isinstance(fact, Edge) and fact.overruled)


def _term(end: Node | Argument) -> str:
    return shorten(end.iri) if end.iri else f'"{end.label}"^^{shorten(end.datatype or "")}'


def print_fact(fact: Edge | StoredClaim, against: Iterable[Edge] = ()) -> None:
    typer.secho(printable(f"{_triple(fact)}  ({_standing(fact)})"), bold=True)
    print(printable(f"  {_term(fact.subject)} {shorten(fact.predicate)} {_term(fact.object)}"))
    for period in fact.periods if isinstance(fact, Edge) else filter(str, [period_of(fact.qualifiers)]):
        print(printable(f"  {period}"))
    for edge in against:
        typer.secho(printable(f"  conflicts with: {_triple(edge)}  ({_standing(edge)})"), fg="red")


def print_suggestion(found: SuggestedMerge) -> None:
    title = f"Are these one? {found.one.label}  and  {found.other.label}  ({found.confidence:.2f})"
    typer.secho(printable(title), bold=True)
    print(printable(f"  {found.reason}"))
    for side, evidence, claims in (
        (found.one, found.one_evidence, found.one_claims),
        (found.other, found.other_evidence, found.other_claims),
    ):
        print(printable(f"  {_term(side)}  {'; '.join(f'{kind}: {value}' for kind, value in evidence)}"))
        for claim in claims:
            print(printable(f"    {claim.document}: {tidy(claim.evidence.text)}"))


def print_claim(claim: StoredClaim, pieces: Iterable[Piece]) -> None:
    where = [claim.document, claim.record, claim.evidence.page and f"page {claim.evidence.page}"]
    source = ", ".join(tidy(part) for part in where if part)
    print(
        printable(f"  {source}: {_status(claim)}, {claim.confidence:.2f} by {claim.extractor}, id {claim.id}")
    )
    typer.echo("    " + "".join(map(_styled, pieces)))


def _styled(piece: Piece) -> str:
    """Colours are dropped where the output is no terminal."""
    colour = next((_COLOURS[label] for label in piece.labels if label in _COLOURS), None)
    return typer.style(printable(re.sub(r"\s+", " ", piece.text)), fg=colour, dim=not piece.labels or None)
