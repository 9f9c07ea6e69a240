"""Commands that make and measure models."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.plugin import Ontology

from .console import progress_bar, say
from .display import counted, next_command, print_table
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
    from kbpop.training.scoring import Scorecard
    from kbpop.training.train import Trained

commands = typer.Typer()


@commands.command()
def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the model.")],
    corpus: Annotated[
        list[Path] | None, typer.Argument(metavar="[CORPUS]...", help="Documents for the KB to label.")
    ] = None,
    labelled: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Labelled documents, as JSONL or CoNLL.")
    ] = None,
    calibrate_on: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Labelled documents to calibrate on. Default: a held-out tenth."),
    ] = None,
    ner: NerOption = None,
    relations: RelationsOption = None,
    base: Annotated[Path | None, typer.Option(metavar="DIR", help="A model to start from.")] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A part of the base model to use as it is.")
    ] = None,
    per_relation: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Paragraphs to keep for each relation. Default: 5000."),
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Supervise from this SPARQL endpoint, not the store.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the labelled examples, as JSONL.")
    ] = None,
    settings: SetOption = None,
    workers: WorkersOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Learn a model from the store's KB and any text. Labelled documents are optional."""
    if not (corpus or labelled or (base and calibrate_on)):
        raise typer.BadParameter("give a corpus, --labelled documents, or both")
    from kbpop.training import train as training

    material = training.Material(
        corpus or (), labelled or (), calibrate_on or (), per_relation or training.PER_RELATION
    )
    plan = training.Plan(ner, tuple(relations or ()), plugin_settings(settings), base, tuple(keep or ()))
    with progress_bar() as progress:
        trained = training.train(
            material, out, plan, store, endpoint=endpoint, export=export, workers=workers, progress=progress
        )
    _report_training(trained, training.FEW_EXAMPLES)
    say(f"Next: {next_command(f'ingest DOCUMENTS --model {shlex.quote(str(out))}', store)}")
    raise typer.Exit(1 if trained.failures else 0)


@commands.command()
def evaluate(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Labelled documents; with --hide, any documents.")
    ],
    model: ModelOption = None,
    ner: NerOption = None,
    relations: RelationsOption = None,
    entities_given: Annotated[
        bool, typer.Option("--entities-given", help="Use the labelled entities.")
    ] = False,
    one_sentence: Annotated[
        bool, typer.Option("--one-sentence", help="Require only facts whose names share a sentence.")
    ] = False,
    folds: Annotated[
        int | None, typer.Option(min=2, metavar="K", help="Cross-validate by document, training K models.")
    ] = None,
    hide: Annotated[
        float | None,
        typer.Option(
            min=0.01, max=0.9, metavar="SHARE", help="Train without this share of the KB, and seek it."
        ),
    ] = None,
    min_confidence: Annotated[float, typer.Option(min=0, max=1, metavar="X")] = DEFAULT_THRESHOLD,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw precision against recall.")] = None,
    settings: SetOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Measure a model: precision, recall and F1, for each relation and overall."""
    if folds and hide:
        raise typer.BadParameter("give --folds or --hide, not both")
    from kbpop.extraction.pipeline import Pipeline
    from kbpop.training import evaluate as scoring
    from kbpop.training.fitting import Plan
    from kbpop.training.plot import plot_precision_recall
    from kbpop.training.source import open_source
    from kbpop.training.train import read_examples

    chosen = ner, tuple(relations or ()), plugin_settings(settings)
    manner = {"entities_given": entities_given, "one_sentence": one_sentence}
    with open_source(store, needed=bool(hide)) as source, progress_bar() as progress:
        kb = source.knowledge
        examples = [] if hide else [e for path in paths for e in read_examples(path, kb.ontology, progress)]
        if hide:
            card = scoring.recover_hidden(paths, hide, Plan(*chosen, base=model), source, progress)
        elif folds:
            card = scoring.cross_validate(
                examples, folds, Plan(*chosen, base=model), kb, **manner, progress=progress
            )
        else:
            card = scoring.evaluate(
                examples, Pipeline(Setup(model, *chosen), kb), **manner, progress=progress
            )
    _report_scores(card, min_confidence, kb.ontology)
    if plot:
        plot_precision_recall(card, min_confidence, plot)


def _report_training(trained: "Trained", few: int) -> None:
    model = trained.model
    relations = model.ontology().relations
    rows = [
        (
            relations[iri].name,
            *tally,
            *(model.scores.get(iri, {}).get(key, "") for key in ("precision", "recall")),
        )
        for iri, tally in sorted(trained.tallies.items(), key=lambda item: -item[1].positives)
        if tally.positives
    ]
    if rows:
        _table(("relation", "positives", "negatives", "precision", "recall"), rows)
        say(
            "Precision and recall are on held-out documents."
            if model.scores
            else "Too few documents to hold any out."
        )
    if scarce := [
        relations[iri].name for iri, tally in trained.tallies.items() if rows and tally.positives < few
    ]:
        say(f"Too few examples (under {few}) for: {', '.join(sorted(scarce))}.")
    say(f"Trained model {model.name} on {counted(trained.documents, 'document')}.")


def _report_scores(card: "Scorecard", threshold: float, ontology: Ontology) -> None:
    named = [(ontology.relations[iri].name, counts) for iri, counts in card.by_relation(threshold).items()]
    rows = [*sorted(named), ("all relations", card.overall(threshold))] if named else []
    if card.spans:
        rows += [("entities, typed", card.entities(True)), ("entities, untyped", card.entities(False))]
    _table(
        ("", "n", "precision", "recall", "F1"), [(name, c.n, c.precision, c.recall, c.f1) for name, c in rows]
    )
    if named:
        print(f"macro F1 {card.macro_f1(threshold):.1f}, calibration error {card.calibration_error():.3f}")


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print_table(header, [[f"{c:.1f}" if isinstance(c, float) else str(c) for c in row] for row in rows])
