"""Commands that change which documents the store holds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .console import progress_bar, say
from .display import counted, headline, next_command, relation_name
from .options import (
    DEFAULT_STORE,
    ModelOption,
    NerOption,
    RelationsOption,
    SetOption,
    StoreOption,
    WorkersOption,
    plugin_settings,
)

if TYPE_CHECKING:
    from kbpop.ingestion.report import Report

commands = typer.Typer()
_LISTED = 20


@commands.command()
def ingest(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Files and folders.")] = None,
    model: ModelOption = None,
    ner: NerOption = None,
    relations: RelationsOption = None,
    settings: SetOption = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="X", help="Assert claims from this confidence up. The store keeps it."
        ),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="IRI", help="How new entities' IRIs start. The store keeps it.")
    ] = None,
    workers: WorkersOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Extract on the workers of this Dask scheduler.")
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Retract files that have vanished from the paths.")
    ] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Extract facts from new and changed documents into the store."""
    from kbpop.extraction.setup import Setup
    from kbpop.ingestion.ingest import ingest
    from kbpop.store import Store

    if not paths and min_confidence is None and base is None:
        raise typer.BadParameter("name a file or a folder of documents.", param_hint="PATH")
    setup = Setup(model, ner, tuple(relations or ()), plugin_settings(settings))
    with progress_bar() as progress:
        report = ingest(
            Store(store),
            paths or [],
            setup,
            min_confidence=min_confidence,
            base=base,
            workers=workers,
            scheduler=scheduler,
            prune=prune,
            progress=progress,
        )
    _summarise(report, store)
    raise typer.Exit(1 if report.failed else 0)


@commands.command()
def forget(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files and folders, which need not exist.")
    ],
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Retract documents, and the facts that rest on them alone."""
    from kbpop.ingestion.files import forget
    from kbpop.store import Store

    say(f"Forgot {counted(forget(Store(store), paths), 'document')}.")


def _summarise(report: "Report", store: Path) -> None:
    others = {name: getattr(report, name) for name in ("unchanged", "retracted", "skipped", "failed")}
    say(
        f"Ingested {counted(report.documents, 'document')}"
        + "".join(f", {n:,} {name}" for name, n in others.items() if n)
        + "."
    )
    facts = []
    for status, word in (("new", "new"), ("known", "known"), ("conflict", "conflicting")):
        change = report.facts[status] - report.facts_before[status]
        shown = f" ({change:+,})" if change and any(report.facts_before.values()) else ""
        facts.append(f"{report.facts[status]:,} {word}{shown}")
    say(f"Facts in the store: {', '.join(facts)}.")
    for claim in report.examples:
        say(f"\n{headline(claim)}")
    if report.vanished:
        say(f"\n{counted(len(report.vanished), 'file')} vanished. --prune retracts their claims:")
        for path in report.vanished[:_LISTED]:
            say(f"  {path}")
        if len(report.vanished) > _LISTED:
            say(f"  and {len(report.vanished) - _LISTED:,} more")
    if report.unreachable:
        say(f"\nThe model cannot extract: {', '.join(relation_name(r.iri) for r in report.unreachable)}.")
        say("`kbpop train` learns them. owl:equivalentProperty and owl:inverseOf map known ones onto them.")
    if report.facts["new"] or report.facts["known"]:
        export, serve = (next_command(command, store) for command in ("export --format csv", "serve"))
        say(f"\nNext: {export}, or {serve} to browse and review")
    elif any(report.facts.values()):
        say(f"\nNo claim is asserted. Next: {next_command('export --status weak --status conflict', store)}")
