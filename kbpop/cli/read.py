"""Commands that read the store. They work while another command is writing to it."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, Literal

import typer

from kbpop.plugin import KbpopError, Ontology, sentence_for

from .console import opened, printable, say
from .display import counted, print_table, relation_name
from .options import DEFAULT_STORE, ModelOption, NotesOption, StoreOption

if TYPE_CHECKING:
    from kbpop.api.records import Answer
    from kbpop.api.status import Overview

commands = typer.Typer()


@commands.command()
def query(
    text: Annotated[
        str, typer.Argument(metavar="TEXT|FILE", help="A SPARQL query, a file with one, or - for input.")
    ],
    format: Annotated[
        Literal["table", "csv", "tsv", "json", "xml", "turtle"] | None,
        typer.Option(case_sensitive=False, help="Default: a table, or Turtle for CONSTRUCT and DESCRIBE."),
    ] = None,
    timeout: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="The time limit. 0 is none.")] = 60,
    allow_network: Annotated[
        bool, typer.Option("--allow-network", help="Let SERVICE contact other servers.")
    ] = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Run SPARQL over the KB, the new facts and their provenance."""
    from kbpop.api.records import CSV, JSON, TSV, TURTLE, XML

    kinds = {"table": JSON, "csv": CSV, "tsv": TSV, "json": JSON, "xml": XML, "turtle": TURTLE}
    accept = [kinds[format]] if format else [JSON, TURTLE]
    sparql = _query_text(text)
    with (
        opened(store).browse() as browser,
        browser.answer(sparql, accept, seconds=timeout, allow_network=allow_network) as answer,
    ):
        if format == "turtle" and answer.media_type != TURTLE:
            raise KbpopError("only CONSTRUCT and DESCRIBE give Turtle. Choose another --format.")
        if format in (None, "table") and answer.media_type == JSON:
            for hint in () if _print_results(answer) else browser.hints(sparql):
                say(hint)
        else:
            with _output() as out:
                answer.copy(out, for_spreadsheet=True)
                out.write(b"\n" if format in ("json", "xml") else b"")


@commands.command()
def export(
    format: Annotated[
        Literal["jsonl", "csv", "turtle", "trig", "nquads", "jsonld", "ntriples", "tsv", "ntx", "graphml"]
        | None,
        typer.Option(
            case_sensitive=False,
            help="Default: jsonl, turtle with --facts, csv with --entities. tsv is YAGO 3's, for --facts. "
            "ntx is YAGO 4's dates of facts. graphml is a graph for Gephi or NetworkX.",
        ),
    ] = None,
    status: Annotated[
        list[str] | None,
        typer.Option(
            metavar="S",
            help="new, known, conflict, weak, rejected or all. Repeatable. Default: new and known.",
        ),
    ] = None,
    facts: Annotated[
        bool, typer.Option("--facts", help="Only the new plain triples, ready to add to the KB.")
    ] = False,
    entities: Annotated[
        bool,
        typer.Option(
            "--entities", help="A table with a row for each entity, and a column for each relation."
        ),
    ] = False,
    as_of: Annotated[
        str,
        typer.Option(metavar="DATE", help="Leave out facts known to lie outside this day, month or year."),
    ] = "",
    relation: Annotated[str, typer.Option(metavar="NAME", help="Only this relation.")] = "",
    notes: NotesOption = False,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Write claims with their provenance, facts or entities to standard output."""
    from kbpop.api.records import ASSERTED, STATUSES

    groups: dict[str, Any] = {name: (name,) for name in STATUSES} | {"asserted": ASSERTED, "all": STATUSES}
    names = [name.strip().lower() for given in status or ["asserted"] for name in given.split(",")]
    if unknown := [name for name in names if name not in groups]:
        raise typer.BadParameter(f"'{unknown[0]}' is not one of {', '.join(groups)}.", param_hint="--status")
    if facts and status:
        raise typer.BadParameter("--facts writes new facts only.", param_hint="--status")
    if status and (entities or format in ("ntx", "graphml")):
        raise typer.BadParameter("this export holds asserted facts only.", param_hint="--status")
    if facts and entities:
        raise typer.BadParameter("choose either --facts or --entities.", param_hint="--entities")
    if format == "tsv" and not (facts or entities):
        raise typer.BadParameter(
            "YAGO's TSV has no place for provenance. Add --facts, or choose csv.", param_hint="--format"
        )
    statuses = [status for name in names for status in groups[name]]
    with opened(store).browse() as browser, _output() as out:
        format = format or ("turtle" if facts else "csv" if entities else "jsonl")
        browser.export(out, format, statuses, facts, notes, entities=entities, as_of=as_of, relation=relation)


@commands.command()
def status(model: ModelOption = None, store: StoreOption = DEFAULT_STORE) -> None:
    """Count what the store holds, and list the relations that the model extracts."""
    with opened(store).browse() as browser:
        found, ontology = browser.status(), browser.ontology
    outdated = (
        f" ({found.outdated:,} read before the KB changed: ingest them again)" if found.outdated else ""
    )
    waiting = f" ({found.pending_verdicts:,} more wait for the writer)" if found.pending_verdicts else ""
    lines = {
        "Store": store,
        "KB": "loaded" if found.has_kb else "none",
        "Documents": f"{found.documents:,}{outdated}",
        "Facts": ", ".join(f"{count:,} {name}" for name, count in found.facts.items()),
        "Claims": ", ".join(f"{count:,} {name}" for name, count in found.claims.items()),
        "Verdicts": f"{found.verdicts:,}{waiting}",
        "Threshold": "not set yet" if found.threshold is None else found.threshold,
        "Setup": found.setup,
        "New IRIs": f"{found.base}…",
    }
    for name, value in lines.items():
        print(printable(f"{name:<11}{value}"))
    _print_relations(found, ontology, model)
    if found.sentences:
        print("\nYour relations are read as these sentences. kbp:sentence in the ontology words one anew.")
        print_table(["relation", "sentence"], [[relation_name(r), s] for r, s in found.sentences.items()])


def _print_relations(found: "Overview", ontology: Ontology, folder: Path | None) -> None:
    from kbpop.api.records import shorten
    from kbpop.model import Model

    try:
        model = Model.open(folder or found.model_folder)
        name = f"{model.name} ({folder or found.model_folder or 'bundled'})"
    except KbpopError as error:
        if folder:
            raise
        model, name = Model(Path()), f"{found.model} (cannot be opened: {error})"
    scores = model.scores
    print(printable(f"{'Model':<11}{name}\n"))
    rows = []
    for iri in sorted({*scores, *found.relations}, key=relation_name):
        counts, score = found.relations.get(iri, {}), scores.get(iri, {})
        figures = [
            f"{score[key]:.0f}" if score.get("n") else "" for key in ("precision", "recall", "f1", "n")
        ]
        stored = (f"{counts.get(status, 0):,}" for status in ("new", "known", "conflict"))
        sentence = sentence_for(ontology.relations[iri]) if iri in ontology.relations else ""
        meaning = sentence.replace("{subject}", "S").replace("{object}", "O")
        rows.append([shorten(iri), *stored, *figures, meaning])
    print_table(
        [
            "relation",
            "new",
            "known",
            "conflict",
            "precision",
            "recall",
            "F1",
            "of",
            "meaning, of subject S and object O",
        ],
        rows,
    )
    print("\nPrecision, recall and F1 are the model's, in percent, on that many facts held out in training.")
    if model.withheld:
        print(printable(f"Not asserted by default: {', '.join(sorted(map(relation_name, model.withheld)))}."))


def _query_text(argument: str) -> str:
    if argument == "-" or os.path.exists(argument):
        data = sys.stdin.buffer.read() if argument == "-" else Path(argument).read_bytes()
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise KbpopError(f"{argument}: a query must be UTF-8 ({error}).") from error
    if not set(argument) & set("{<: \n"):
        raise KbpopError(f"{argument}: no such file, and it is no SPARQL query.")
    return argument


def _print_results(answer: "Answer") -> int:
    """Returns the number of rows. An IRI is written so that it can be pasted into a query."""
    import pyoxigraph as ox

    from kbpop.api.records import as_sparql, shorten

    def cell(term: object) -> str:
        if isinstance(term, ox.NamedNode):
            return term.value if shorten(term.value) == term.value else as_sparql(term.value)
        return term.value if isinstance(term, ox.Literal) else str(term or "")

    columns, rows = answer.table()
    print_table(columns, [[cell(term) for term in row] for row in rows])
    sys.stdout.flush()
    say(counted(len(rows), "row"))
    return len(rows)


@contextmanager
def _output() -> Iterator[BinaryIO]:
    """Standard output, for UTF-8. A terminal gets control characters spelt out."""
    if sys.stdout.isatty():
        yield (held := io.BytesIO())
        print(printable(held.getvalue().decode().replace("\r\n", "\n")), end="")
    else:
        yield sys.stdout.buffer
    sys.stdout.flush()
