"""Going through the review queue in a terminal. There a key is an answer; elsewhere, a line is."""

import shlex
import sys
from collections.abc import Callable

import typer

from kbpop import KnowledgeBase
from kbpop.api.conflicts import Conflict
from kbpop.api.queue import seen
from kbpop.api.records import Filter, StoredClaim, SuggestedMerge, Verdict, shorten
from kbpop.api.review import Implausible
from kbpop.plugin import KbpopError

from .console import printable, say
from .display import counted
from .fields import CORRECTING, read_fields
from .reviewing import DONE, print_claim, print_fact, print_rivals, print_suggestion, told

_KEYS = "[c]orrect reject [f]act [l]ink [m]erge [s]kip [b]ack [u]ndo [q]uit"
_OUTCOMES = {"a": "this", "o": "that", "e": "earlier", "t": "later", "n": "namesakes"}


class Sitting:
    def __init__(self, kb: KnowledgeBase, relation: str, document: str, sampled: bool) -> None:
        self._kb = kb
        self._sampled = sampled
        with kb.browse() as browser:
            self._wanted = browser.checked(Filter(relation=relation, document=document))
        self._skipped: list[str] = []
        self._passed: set[frozenset[str | None]] = set()
        """The suggestions that have been shown."""
        self._again = ""
        """The id of a claim to show next, whatever its place in the queue."""
        self._conflict: Conflict | None = None
        """That of the claim that is shown."""
        self._given: list[tuple[Verdict, str]] = []

    def run(self) -> None:
        try:
            while (claim := self._show()) or self._given or self._skipped or self._suggestion():
                suggestion = None if claim else self._suggestion()
                if suggestion:
                    print()
                    print_suggestion(suggestion)
                if (key := _key(self._choices(claim, suggestion))) == "q":
                    break
                try:
                    self._do(key, claim, suggestion)
                except KbpopError as error:
                    say(f"error: {error}")
            else:
                say(DONE)
        except (EOFError, KeyboardInterrupt):
            say()
        if self._given:
            say(f"{counted(len(self._given), 'verdict')} given. The next `kbpop train` learns from them.")

    def _show(self) -> StoredClaim | None:
        again, self._again = self._again, ""
        with self._kb.browse() as browser:
            queue = browser.queue(self._wanted, 0, len(self._skipped) + 1, self._sampled)
            claim = next((claim for claim in queue if claim.id not in self._skipped), None)
            claim = browser.find_claim(again) or claim
            self._conflict = browser.conflict(claim) if claim and not self._sampled else None
            if claim:
                print()
                print_fact(claim)
                print_claim(claim, browser.in_context(claim))
            if self._conflict:
                print_rivals(self._conflict)
        return claim

    def _suggestion(self) -> SuggestedMerge | None:
        if self._wanted.relation or self._wanted.document or self._sampled:
            return None
        found = self._kb.suggestions(len(self._passed) + 1)
        return next((s for s in found if frozenset((s.one.iri, s.other.iri)) not in self._passed), None)

    def _choices(self, claim: StoredClaim | None, suggestion: SuggestedMerge | None) -> str:
        if suggestion:
            return "[m]erge [k]eep apart [s]kip [u]ndo [q]uit"
        if not claim:
            return "The queue ends here. [b]ack [u]ndo [q]uit"
        if not self._conflict:
            return f"[a]ccept [r]eject {_KEYS}"
        overruling = " and overrule the KB" * any(side.loaded for side in self._conflict.sides[1:])
        both = "both: this [e]arlier, or la[t]er; " * self._conflict.can_change
        return f"[a]ccept this{overruling}; keep the [o]ther; {both}[n]amesakes; [r]eject as misread\n{_KEYS}"

    def _do(self, key: str, claim: StoredClaim | None, suggestion: SuggestedMerge | None) -> None:
        verdict = None
        if key == "b" and self._skipped:
            self._again = self._skipped.pop()
        elif key == "u" and self._given:
            undone, self._again = self._given.pop()
            self._passed.clear()
            say(f"Undone: {told(self._kb, self._kb.undo(undone))}.")
        elif suggestion and key in ("m", "k", "s"):
            one, other = suggestion.one.iri or "", suggestion.other.iri or ""
            self._passed.add(frozenset((one, other)))
            verdict = None if key == "s" else (self._merge if key == "m" else self._kb.split)(one, other)
        elif claim and key == "s":
            self._skipped.append(claim.id)
        elif claim:
            self._again = claim.id
            if (verdict := self._judge(key, claim)) and key not in ("l", "m"):
                self._again = ""
        if verdict:
            self._given.append((verdict, claim.id if claim else ""))
            say(f"{told(self._kb, verdict)}.")

    def _judge(self, key: str, claim: StoredClaim) -> Verdict | None:
        kb, sampled = self._kb, self._sampled
        with kb.browse() as browser:
            browser.check_unchanged(claim.id, seen(claim))
        if self._conflict and key in _OUTCOMES:
            rivals = self._conflict.sides[1:]
            rival = _line("Which value is the other?") if key in "oet" and len(rivals) > 1 else ""
            date = _line("When did it change? An empty line leaves that open:") if key in "et" else ""
            return kb.settle(claim, _OUTCOMES[key], rival, date=date)
        if key in ("a", "r"):
            return (kb.accept if key == "a" else kb.reject)(claim, sampled=sampled)[0]
        if key == "f":
            return kb.reject_fact(claim)
        if key == "c":
            fields = read_fields(_words(_line(f"FIELD=VALUE, of {', '.join(CORRECTING)}:")), CORRECTING)
            return _insisting(lambda force: kb.correct(claim, force=force, sampled=sampled, **fields))
        return self._relink(claim, merging=key == "m") if key in ("l", "m") else None

    def _merge(self, entity: str, into: str) -> Verdict | None:
        return _insisting(lambda force: self._kb.merge(entity, into, force=force))

    def _relink(self, claim: StoredClaim, merging: bool) -> Verdict | None:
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
            return self._merge(end.iri or "", choices[choice] or "")
        return self._kb.relink(claim, "subject" if key == "s" else "object", choices[choice])


def _insisting(give: Callable[[bool], Verdict]) -> Verdict | None:
    """Give a verdict, by force if the person insists."""
    try:
        return give(False)
    except Implausible as doubt:
        return give(True) if _key(f"{doubt} Is that meant? [y]es [n]o") == "y" else None


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise KbpopError(
            'put a value with spaces or an apostrophe in quotes: role="head of sales".'
        ) from error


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
