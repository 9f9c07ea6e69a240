"""Commands that bring a knowledge base in and send facts out."""

from typing import TYPE_CHECKING, Annotated

import typer

from .console import progress_bar, say
from .display import next_command
from .options import DEFAULT_STORE, NotesOption, StoreOption

if TYPE_CHECKING:
    from kbpop.kb.loading import LoadReport

commands = typer.Typer()


@commands.command()
def load(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH...", help="Files, folders, zip archives or URLs.")
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option("--endpoint", metavar="URL", help="A SPARQL endpoint to copy the KB from.")
    ] = None,
    graphs: Annotated[
        list[str] | None,
        typer.Option("--graph", metavar="IRI", help="A graph of the endpoint. Default: its default graph."),
    ] = None,
    ontology: Annotated[
        str | None,
        typer.Option(
            "--ontology",
            metavar="NAME|FILE",
            help="yago3, yago4, yago4.5, or an RDFS or OWL file. Default: told from the KB.",
        ),
    ] = None,
    essential: Annotated[
        bool, typer.Option("--essential", help="Keep only relations, types and English names.")
    ] = False,
    strict: Annotated[
        bool | None,
        typer.Option(
            "--strict/--no-strict", help="Load nothing if a line is bad. Default: only with --replace."
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop the KB that the store has. Documents and verdicts stay.")
    ] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Load a knowledge base: YAGO, any RDF, or a CSV of triples."""
    if not (paths or endpoint or ontology):
        raise typer.BadParameter("give a PATH, --endpoint or --ontology")
    if graphs and not endpoint:
        raise typer.BadParameter("it needs --endpoint", param_hint="--graph")
    from kbpop import KnowledgeBase

    with progress_bar() as progress:
        report = KnowledgeBase(store, progress=progress).load(
            paths or (),
            endpoint=endpoint,
            graphs=graphs or (),
            ontology=ontology,
            essential=essential,
            strict=strict,
            replace=replace,
        )
    _summarise(report)
    say(f"Next: {next_command('ingest FOLDER', store)}")
    raise typer.Exit(1 if report.failed else 0)


def _summarise(report: "LoadReport") -> None:
    say(f"{'loaded':>12} {'filtered':>12} {'rejected':>9}")
    for account in report.accounts:
        name = account.source + (" (not read to its end)" if account.error else "")
        say(f"{account.loaded:12,} {account.filtered:12,} {account.rejected:9,}  {name}")
    ontology = report.ontology
    say(
        f"The KB has {report.entities:,} entities and {report.facts:,} facts. "
        f"Its ontology ({ontology.name}) has {len(ontology.relations):,} relations."
    )


@commands.command()
def publish(
    url: Annotated[str, typer.Argument(metavar="URL", help="The SPARQL 1.1 Update endpoint.")],
    query_url: Annotated[
        str | None,
        typer.Option(
            "--query-url", metavar="URL", help="The same store's query endpoint, if it is elsewhere."
        ),
    ] = None,
    prefix: Annotated[
        str | None,
        typer.Option(
            "--prefix", metavar="IRI", help="The start of the graphs' names. Default: this store's own."
        ),
    ] = None,
    status: Annotated[
        list[str] | None,
        typer.Option(
            metavar="S", help="Also claims that are conflict, weak or rejected, or all. Repeatable."
        ),
    ] = None,
    notes: NotesOption = False,
    take_over: Annotated[
        bool, typer.Option("--take-over", help="Replace what another store has published under the prefix.")
    ] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Write the facts and their provenance to a remote triplestore, and retract what has gone.

    Credentials come from KBPOP_ENDPOINT_USER and KBPOP_ENDPOINT_PASSWORD, or KBPOP_ENDPOINT_TOKEN.
    """
    from kbpop import KnowledgeBase

    with progress_bar() as progress:
        report = KnowledgeBase(store, progress=progress).publish(
            url, query_url=query_url, prefix=prefix, status=status or (), notes=notes, take_over=take_over
        )
    say(
        f"Graphs: {report.written:,} written, {report.unchanged:,} unchanged, {report.retracted:,} retracted."
    )
    say(f"The facts are in <{report.facts_graph}>.")
