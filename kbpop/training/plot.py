"""The precision-recall plot."""

from pathlib import Path

from kbpop.plugin import KbpopError

from .scoring import Scorecard


def plot_precision_recall(card: Scorecard, threshold: float, path: Path) -> None:
    """Draw the curve, with the threshold marked, in the format that the file's suffix names."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise KbpopError("plots need matplotlib: install kbpop with its `plot` extra.") from error
    points = [counts for step in range(10, 100) if (counts := card.overall(step / 100)).right]
    chosen = card.overall(threshold)
    figure = Figure(figsize=(5, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([point.recall for point in points], [point.precision for point in points])
    axes.plot(chosen.recall, chosen.precision, "o", label=f"confidence ≥ {threshold}: F1 {chosen.f1:.1f}")
    axes.set(xlabel="Recall (%)", ylabel="Precision (%)", xlim=(0, 100), ylim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    try:
        figure.savefig(path, dpi=150)
    except ValueError as error:
        raise KbpopError(f"{path}: {error}") from error
