"""Evidence and the review queue, in a terminal."""

import re
import sys
from collections.abc import Iterable, Sequence

import typer

from kbpop import KnowledgeBase
from kbpop.api.passages import Piece, quotation
from kbpop.api.records import (
    Argument,
    Edge,
    Event,
    Explanation,
    Filter,
    Node,
    StoredClaim,
    SuggestedMerge,
    Verdict,
    period_of,
    shorten,
)
from kbpop.api.review import summary
from kbpop.plugin import KbpopError, tidy

from .console import printable, say
from .display import counted, print_table, relation_name

_KEYS = "[a]ccept [r]eject [s]kip [b]ack [u]ndo [l]ink [m]erge [q]uit"
_DONE = "Nothing is left to review."
_COLOURS = {"subject": "cyan", "object": "yellow"}


def print_explanation(explanation: Explanation) -> None:
    _print_fact(explanation.fact, explanation.against)
    for claim in explanation.claims:
        _print_claim(claim, quotation(claim))
    if more := explanation.total - len(explanation.claims):
        print(f"  and {counted(more, 'more passage')}")
    print()


def print_queue(queue: Sequence[StoredClaim]) -> None:
    rows = [(c.id, _status(c), f"{c.confidence:.2f}", _triple(c), tidy(c.evidence.text)) for c in queue]
    if rows:
        print_table(("id", "status", "confidence", "claim", "evidence"), rows)
    else:
        say(_DONE)


def print_timeline(entity: Node, events: Sequence[Event]) -> None:
    if events:
        typer.secho(printable(f"Timeline of {entity.label}  {_term(entity)}"), bold=True)
        rows = [(event.date, _triple(event.fact), str(event.period or "")) for event in events]
        print_table(("date", "fact", "period"), rows)


def print_suggestions(suggestions: Sequence[SuggestedMerge]) -> None:
    for suggestion in suggestions:
        _print_suggestion(suggestion)
        print()
    settle = "`kbpop review merge IRI IRI` or `kbpop review split IRI IRI` settles a pair."
    say(settle if suggestions else "No entities are in doubt.")


def print_log(latest_first: Sequence[Verdict]) -> None:
    rows = [(str(v.id), v.time, summary(v), v.reviewer, v.note) for v in reversed(latest_first)]
    print_table(("number", "time", "verdict", "reviewer", "note"), rows)


class Session:
    """One claim at a time. At a terminal a key is an answer; elsewhere, a line is."""

    def __init__(self, kb: KnowledgeBase, relation: str, document: str) -> None:
        self._kb = kb
        with kb.browse() as browser:
            self._wanted = browser.checked(Filter(relation=relation, document=document))
        self._skipped = 0
        self._passed: set[frozenset[Node]] = set()
        """The suggestions that have been shown."""
        self._again = ""
        """The id of a claim to show next, whatever its place in the queue."""
        self._given: list[tuple[Verdict, str, int]] = []

    def run(self) -> None:
        try:
            while (claim := self._show()) or self._given or self._skipped or self._suggestion():
                if not claim and (suggestion := self._suggestion()):
                    if self._settle(suggestion):
                        continue
                    break
                key = _key(_KEYS if claim else "The queue ends here. [b]ack [u]ndo [q]uit")
                if key == "q":
                    break
                try:
                    self._do(key, claim)
                except KbpopError as error:
                    say(f"error: {error}")
            else:
                say(_DONE)
        except (EOFError, KeyboardInterrupt):
            say()
        if self._given:
            say(f"{counted(len(self._given), 'verdict')} given. The next `kbpop train` learns from them.")

    def _show(self) -> StoredClaim | None:
        with self._kb.browse() as browser:
            queue = browser.queue(self._wanted, self._skipped, 1)
            claim = browser.claim(self._again) if self._again else next(iter(queue), None)
            if claim:
                print()
                _print_fact(claim, browser.explain(claim, 5).against)
                _print_claim(claim, browser.in_context(claim))
        return claim

    def _suggestion(self) -> SuggestedMerge | None:
        if self._wanted.relation or self._wanted.document:
            return None
        found = self._kb.suggestions(len(self._passed) + 1)
        return next((s for s in found if frozenset((s.one, s.other)) not in self._passed), None)

    def _settle(self, suggestion: SuggestedMerge) -> bool:
        """Ask whether two entities are one. False if the person quits."""
        print()
        _print_suggestion(suggestion)
        key = _key("[m]erge [k]eep apart [s]kip [u]ndo [q]uit")
        if key in ("m", "k"):
            settle = self._kb.merge if key == "m" else self._kb.split
            verdict = settle(suggestion.one.iri or "", suggestion.other.iri or "")
            self._given.append((verdict, "", self._skipped))
            say(f"{summary(verdict)}.")
        if key in ("m", "k", "s"):
            self._passed.add(frozenset((suggestion.one, suggestion.other)))
        elif key == "u":
            self._do(key, None)
            self._passed.clear()
        return key != "q"

    def _do(self, key: str, claim: StoredClaim | None) -> None:
        verdict, self._again = None, ""
        if key == "b":
            self._skipped = max(self._skipped - 1, 0)
        elif key == "u" and self._given:
            undone, self._again, self._skipped = self._given.pop()
            say(f"Undone: {summary(self._kb.undo(undone))}.")
        elif claim and key == "s":
            self._skipped += 1
        elif claim and key in ("a", "r"):
            [verdict] = self._kb.accept(claim) if key == "a" else self._kb.reject(claim)
        elif claim:
            self._again = claim.id
            verdict = self._correct(claim, merging=key == "m") if key in ("l", "m") else None
        if claim and verdict:
            self._given.append((verdict, claim.id, self._skipped))
            say(f"{summary(verdict)}.")

    def _correct(self, claim: StoredClaim, merging: bool) -> Verdict | None:
        key = (
            _key(f"[s]ubject {claim.subject.label}, or [o]bject {claim.object.label}?")
            if claim.object.iri
            else "s"
        )
        if key not in ("s", "o"):
            return None
        end = claim.subject if key == "s" else claim.object
        name = _line(f"Search for a name or an IRI [{end.text}]:") or end.text
        with self._kb.browse() as browser:
            nodes = [node for node in browser.entities(name, 10) if node.iri != end.iri]
        choices = {str(n): node.iri for n, node in enumerate(nodes, 1)} | ({} if merging else {"n": None})
        for n, node in enumerate(nodes, 1):
            say(f"  {n}  {node.label}  {shorten(node.iri or '')}")
        if not merging:
            say("  n  a new entity, this document's own")
        if not choices:
            raise KbpopError(f"no other entity is named '{name}'.")
        if (choice := _line("Which? An empty line cancels:")) not in choices:
            return None
        if merging:
            return self._kb.merge(end.iri or "", choices[choice] or "")
        return self._kb.relink(claim, "subject" if key == "s" else "object", choices[choice])


def _line(prompt: str) -> str:
    _prompt(prompt)
    return input().strip()


def _key(prompt: str) -> str:
    if not sys.stdin.isatty():
        return _line(prompt)[:1].lower()
    _prompt(prompt)
    key = typer.getchar().lower()
    say(key if key.isalnum() else "")
    return key


def _prompt(text: str) -> None:
    sys.stdout.flush()
    print(printable(text), end=" " if sys.stdin.isatty() else "\n", file=sys.stderr, flush=True)


def _triple(fact: Edge | StoredClaim) -> str:
    return f"{fact.subject.label}  {relation_name(fact.predicate)}  {fact.object.label}"


def _status(claim: StoredClaim) -> str:
    return "confirmed" if claim.confirmed else claim.status + " (changed)" * claim.changed


def _standing(fact: Edge | StoredClaim) -> str:
    return f"{fact.status}, {fact.confidence:.2f}" if fact.status else "in the KB"


def _term(end: Node | Argument) -> str:
    return shorten(end.iri) if end.iri else f'"{end.label}"^^{shorten(end.datatype or "")}'


def _print_fact(fact: Edge | StoredClaim, against: Iterable[Edge]) -> None:
    typer.secho(printable(f"{_triple(fact)}  ({_standing(fact)})"), bold=True)
    print(printable(f"  {_term(fact.subject)} {shorten(fact.predicate)} {_term(fact.object)}"))
    for period in fact.periods if isinstance(fact, Edge) else filter(str, [period_of(fact.qualifiers)]):
        print(printable(f"  {period}"))
    for edge in against:
        typer.secho(printable(f"  conflicts with: {_triple(edge)}  ({_standing(edge)})"), fg="red")


def _print_suggestion(found: SuggestedMerge) -> None:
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


def _print_claim(claim: StoredClaim, pieces: Iterable[Piece]) -> None:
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
