"""Commands for looking at facts and judging them."""

import ipaddress
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kbpop.plugin import KbpopError

from .console import opened, say
from .display import next_command
from .options import DEFAULT_STORE, StoreOption

if TYPE_CHECKING:
    from kbpop import KnowledgeBase
    from kbpop.api.records import Verdict

commands = typer.Typer()

ReviewerOption = Annotated[
    str, typer.Option(envvar="KBPOP_REVIEWER", metavar="NAME", help="Who to credit with the verdicts.")
]
Action = Literal[
    "list", "suggestions", "accept", "reject", "reject-fact", "correct", "add", "settle", "overrule",
    "link", "merge", "split", "separate", "undo", "log", "history", "precision",
]  # fmt: skip
_MANY = 1 << 30
_OPERANDS: dict[Action | None, tuple[range, str]] = {
    "accept": (range(1, _MANY), "the ids of claims"),
    "reject": (range(1, _MANY), "the ids of claims"),
    "reject-fact": (range(1, 2), "the id of a claim"),
    "correct": (range(2, _MANY), "ID FIELD=VALUE..."),
    "add": (range(4, _MANY), "FILE SUBJECT RELATION OBJECT [FIELD=VALUE]..."),
    "settle": (range(2, 5), "ID this|that|earlier|later|namesakes [rival=VALUE] [date=DATE]"),
    "overrule": (range(3, 4), "ENTITY RELATION OBJECT"),
    "link": (range(3, 4), "ID subject|object ENTITY|new"),
    "merge": (range(2, 3), "two entities"),
    "split": (range(2, 3), "two entities"),
    "separate": (range(2, _MANY), "ENTITY FILE..."),
    "undo": (range(2), "at most one verdict's number"),
    "history": (range(_MANY), "words to search for"),
}


@commands.command()
def explain(
    subject: Annotated[str, typer.Argument(metavar="ID|ENTITY", help="A claim's id, or a name or an IRI.")],
    relation: Annotated[str, typer.Argument(metavar="[RELATION]", help="Such as wasBornIn.")] = "",
    object: Annotated[str, typer.Argument(metavar="[OBJECT]", help="A name, an IRI or a value.")] = "",
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Show the evidence for a fact, or for an entity's facts, and what stands against it.

    An entity's facts are followed by its timeline.
    """
    from .reviewing import print_explanation, print_timeline

    kb = opened(store)
    for explanation in kb.explain(subject, relation, object):
        print_explanation(explanation)
    with kb.browse() as browser:
        for entity in browser.named(subject) if not relation else ():
            print_timeline(entity, browser.timeline(entity.iri or ""))


@commands.command()
def review(
    action: Annotated[Action | None, typer.Argument(metavar="[ACTION]", case_sensitive=False)] = None,
    operands: Annotated[list[str] | None, typer.Argument(metavar="[ARGUMENT]...")] = None,
    relation: Annotated[str, typer.Option(metavar="NAME", help="Only this relation's claims.")] = "",
    document: Annotated[str, typer.Option(metavar="NAME", help="Only this file's claims.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many are listed.")] = 20,
    sample: Annotated[
        bool, typer.Option("--sample", help="Draw claims at random, and count their verdicts in `precision`.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Merge, correct or add though the entities' types do not fit.")
    ] = False,
    reviewer: ReviewerOption = "",
    note: Annotated[str, typer.Option(metavar="TEXT", help="A reason to keep with the verdict.")] = "",
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Judge and correct claims, conflicts and doubtful ones first.

    With no ACTION it shows one claim at a time, and one key judges it. Pairs of entities that may be one come
    after the claims.

    \b
    list                               The queue, with each claim's id
    suggestions                        Pairs of entities that may be one
    accept ID...                       Confirm claims
    reject ID...                       Reject claims
    reject-fact ID                     Reject all the claims of its fact
    correct ID FIELD=VALUE...          Put the right claim in its place
    add FILE SUBJECT RELATION OBJECT   Add a missed claim; fields may follow
    settle ID OUTCOME                  this, that, earlier, later or namesakes
    overrule ENTITY RELATION OBJECT    Mark a triple of the KB as wrong
    link ID subject|object ENTITY|new  Correct a link, throughout its document
    merge ENTITY ENTITY                Make two entities one
    split ENTITY ENTITY                Keep two entities apart
    separate ENTITY FILE...            These documents mean a namesake
    undo [NUMBER]                      Take back a verdict, by default your latest
    log                                The verdicts in force
    history [WORD]...                  All verdicts, undone ones included
    precision                          What the random sample says of the store

    The fields are value, start, end, at, ended and role. `correct` also takes subject, relation, object and
    swap; `add` takes passage; and `settle` takes only rival and date.
    """
    counts, wanted = _OPERANDS.get(action, (range(1), "nothing more"))
    given = operands or []
    if (
        len(given) not in counts
        or (action == "link" and given[1] not in ("subject", "object"))
        or (action == "undo" and not all(number.isdecimal() for number in given))
    ):
        raise typer.BadParameter(f"`review {action}` takes {wanted}.")
    from kbpop.api.review import Implausible

    from . import reviewing
    from .sitting import Sitting

    kb = opened(store, reviewer)
    if action is None:
        Sitting(kb, relation, document, sample).run()
    elif action == "list":
        reviewing.print_queue(kb.queue(limit, relation=relation, document=document, sample=sample))
        if not (relation or document) and kb.suggestions(1):
            say(f"Some entities may be one. {next_command('review suggestions', store)} lists them.")
    elif action == "suggestions":
        reviewing.print_suggestions(kb.suggestions(limit))
    elif action in ("log", "history"):
        entries = kb.history(" ".join(given))
        reviewing.print_history([e for e in entries if action == "history" or e.undone_by is None])
    elif action == "precision":
        reviewing.print_precision(kb.precision())
    elif action == "undo":
        say(f"Undone: {reviewing.told(kb, kb.undo(int(given[0]) if given else None))}.")
    else:
        try:
            verdicts = _give(kb, action, given, note, force, sample)
        except Implausible as doubt:
            raise KbpopError(f"{doubt} If that is meant, add --force.") from doubt
        for verdict in verdicts:
            undo = next_command(f"review undo {verdict.first}", store)
            say(f"{reviewing.told(kb, verdict)}. {undo} takes it back.")
    if kb.status().pending_verdicts:
        say("Another command is writing to the store. It applies the latest verdicts when it next commits.")


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 is any free port.")] = 8765,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name by which browsers reach it.")
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Take no verdicts.")] = False,
    timeout: Annotated[
        float, typer.Option(min=0, max=1_000_000, metavar="SECONDS", help="A query's time limit. 0 is none.")
    ] = 60,
    reviewer: ReviewerOption = "",
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Serve a page for browsing and reviewing, and a read-only SPARQL endpoint."""
    server = opened(store, reviewer).serve(
        port, read_only=read_only, host=host, allow_host=allow_host or (), timeout=timeout
    )
    with suppress(KeyboardInterrupt), server as url:
        say(f"The page is at {url} and the endpoint at {url}sparql. Ctrl-C stops the server.")
        if not _is_loopback(host):
            may = "read the store" if read_only else "read the store and give verdicts"
            say(f"warning: there is no password. Anyone who can reach this address can {may}.")
        threading.Event().wait()


def _give(
    kb: "KnowledgeBase", action: Action, given: list[str], note: str, force: bool, sampled: bool
) -> "list[Verdict]":
    from .fields import ADDING, CORRECTING, SETTLING, read_fields

    match action, given:
        case "reject-fact", [claim]:
            verdict = kb.reject_fact(claim, note=note)
        case "correct", [claim, *rest]:
            verdict = kb.correct(
                claim, note=note, force=force, sampled=sampled, **read_fields(rest, CORRECTING)
            )
        case "add", [file, subject, relation, object_, *rest]:
            verdict = kb.add(
                file, subject, relation, object_, note=note, force=force, **read_fields(rest, ADDING)
            )
        case "settle", [claim, outcome, *rest]:
            verdict = kb.settle(claim, outcome.lower(), note=note, **read_fields(rest, SETTLING))
        case "overrule", [subject, relation, object_]:
            verdict = kb.overrule(subject, relation, object_, note=note)
        case "link", [claim, end, entity]:
            verdict = kb.relink(claim, end, None if entity == "new" else entity, note=note)
        case "merge", [entity, into]:
            verdict = kb.merge(entity, into, note=note, force=force)
        case "split", [entity, other]:
            verdict = kb.split(entity, other, note=note)
        case "separate", [entity, *files]:
            verdict = kb.separate(entity, files, note=note)
        case _:
            return (kb.accept if action == "accept" else kb.reject)(*given, note=note, sampled=sampled)
    return [verdict]


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
