"""Commands that make and measure models."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kbpop.api import DEFAULT_THRESHOLD

from .console import progress_bar, say
from .display import counted, next_command, print_table, relation_name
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
    from kbpop.training.scoring import Scorecard
    from kbpop.training.train import Trained

commands = typer.Typer()


@commands.command()
def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the model.")],
    corpus: Annotated[
        list[Path] | None, typer.Argument(metavar="[CORPUS]...", help="Unlabelled documents.")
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
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A model to start from, or `bundled`.")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A part of the base model to use as it is.")
    ] = None,
    per_relation: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The most passages to keep for each relation."),
    ] = None,
    teacher_claims: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="How many claims the large verifier labels, for relations with no facts."
        ),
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
    """Learn a model from any text, the store's KB and verdicts, and labelled documents."""
    if not (corpus or labelled or (base and calibrate_on) or store.exists()):
        raise typer.BadParameter("give a corpus, --labelled documents, or a store with verdicts")
    from kbpop import KnowledgeBase

    with progress_bar() as progress:
        trained = KnowledgeBase(store, progress=progress).train(
            corpus or (),
            out=out,
            labelled=labelled or (),
            calibrate_on=calibrate_on or (),
            ner=ner,
            relations=relations or (),
            settings=plugin_settings(settings),
            base=base,
            keep=keep or (),
            per_relation=per_relation,
            teacher_claims=teacher_claims,
            endpoint=endpoint,
            export=export,
            workers=workers,
        )
    _report_training(trained)
    say(f"Next: {next_command(f'ingest DOCUMENTS --model {shlex.quote(str(out))}', store)}")
    raise typer.Exit(1 if trained.failures else 0)


@commands.command()
def evaluate(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Labelled documents; with --hide, any documents.")
    ],
    preset: PresetOption = None,
    model: ModelOption = None,
    ner: NerOption = None,
    relations: RelationsOption = None,
    verifiers: VerifierOption = None,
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
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="X", help="Count claims from this confidence up.")
    ] = DEFAULT_THRESHOLD,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw precision against recall.")] = None,
    settings: SetOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Measure a model: precision, recall and F1, for each relation and overall."""
    if folds and hide:
        raise typer.BadParameter("give --folds or --hide, not both")
    from kbpop import KnowledgeBase
    from kbpop.api.models import plot_precision_recall

    with progress_bar() as progress:
        card = KnowledgeBase(store, progress=progress).evaluate(
            paths,
            model=model,
            ner=ner,
            relations=relations or (),
            settings=plugin_settings(settings),
            preset=preset,
            verifiers=verifiers or (),
            entities_given=entities_given,
            one_sentence=one_sentence,
            folds=folds,
            hide=hide,
        )
    _report_scores(card, min_confidence)
    if plot:
        plot_precision_recall(card, min_confidence, plot)


def _report_training(trained: "Trained") -> None:
    from kbpop.api.models import FEW_EXAMPLES

    model = trained.model
    rows = [
        (
            relation_name(iri),
            *tally,
            *(model.scores.get(iri, {}).get(key, "") for key in ("precision", "recall")),
        )
        for iri, tally in sorted(trained.tallies.items(), key=lambda item: -item[1].positives)
        if tally.positives
    ]
    if rows:
        _table(("relation", "positives", "negatives", "precision", "recall"), rows)
        if any(trained.tallies.get(iri, [0])[0] for iri in model.scores):
            say("Precision and recall are on held-out documents.")
        else:
            say("No held-out document has a labelled fact, so precision and recall are not known.")
        if model.unchecked:
            say("Confidences are unchecked, so none is above 0.8. Verdicts or labelled documents check them.")
        if scarce := [relation_name(r) for r, t in trained.tallies.items() if t.positives < FEW_EXAMPLES]:
            say(f"Too few examples (under {FEW_EXAMPLES}) for: {', '.join(sorted(scarce))}.")
    say(f"Trained model {model.name} on {counted(trained.documents, 'document')}.")


def _report_scores(card: "Scorecard", threshold: float) -> None:
    named = [(relation_name(iri), counts) for iri, counts in card.by_relation(threshold).items()]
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
