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
    PresetOption,
    RelationsOption,
    SetOption,
    StoreOption,
    VerifierOption,
    WorkersOption,
    plugin_settings,
)

if TYPE_CHECKING:
    from kbpop.ingestion.report import Report

commands = typer.Typer()
_LISTED = 20


@commands.command()
def ingest(
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH...", help="Files and folders.")] = None,
    preset: PresetOption = None,
    model: ModelOption = None,
    ner: NerOption = None,
    relations: RelationsOption = None,
    verifiers: VerifierOption = None,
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
    reset_setup: Annotated[
        bool, typer.Option("--reset-setup", help="Drop the model, plugins and settings that the store keeps.")
    ] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Extract facts from new and changed documents into the store.

    The store keeps the model, the plugins and their settings, so the next run needs none of those options.
    """
    from kbpop import KnowledgeBase

    if not paths and min_confidence is None and base is None:
        raise typer.BadParameter("name a file or a folder of documents.", param_hint="PATH")
    with progress_bar() as progress:
        report = KnowledgeBase(store, progress=progress).ingest(
            paths or [],
            model=model,
            ner=ner,
            relations=relations or (),
            preset=preset,
            verifiers=verifiers or (),
            settings=plugin_settings(settings),
            min_confidence=min_confidence,
            base=base,
            workers=workers,
            scheduler=scheduler,
            prune=prune,
            reset_setup=reset_setup,
        )
    _summarise(report, store)
    raise typer.Exit(1 if report.failed else 0)


@commands.command()
def forget(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files and folders, which need not exist.")
    ],
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Retract documents and the facts that rest on them alone, and erase their words from the store."""
    from kbpop import KnowledgeBase

    with progress_bar() as progress:
        count = KnowledgeBase(store, progress=progress).forget(paths)
    say(f"Forgot {counted(count, 'document')}.")


@commands.command()
def rebuild(store: StoreOption = DEFAULT_STORE) -> None:
    """Make the facts, the search index and the RDF view again. Nothing is extracted."""
    from kbpop import KnowledgeBase

    with progress_bar() as progress:
        KnowledgeBase(store, progress=progress).rebuild()
    say("Rebuilt the store's views.")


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
    for place in report.out_of_reach[:_LISTED]:
        say(f"\n{place} is empty or leads nowhere, as if its disk were away.")
        say("Its documents keep their claims. If they are gone for good, `kbpop forget` retracts them.")
    if report.unreachable:
        say(f"\nThe model cannot extract: {', '.join(relation_name(r.iri) for r in report.unreachable)}.")
        say("`kbpop train` learns them. owl:equivalentProperty and owl:inverseOf map known ones onto them.")
    if report.unchecked:
        names = [relation_name(relation.iri) for relation in report.unchecked]
        more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
        say(f"\nConfidences are unchecked for: {', '.join(names[:_LISTED])}{more}.")
        say("Review a hundred claims, and `kbpop train` learns from the verdicts and measures the result.")
    if report.facts["new"] or report.facts["known"]:
        export, serve = (next_command(command, store) for command in ("export --format csv", "serve"))
        say(f"\nNext: {export}, or {serve} to browse and review")
    elif any(report.facts.values()):
        say(f"\nNo claim is asserted. Next: {next_command('export --status weak --status conflict', store)}")
