"""What the command line needs in order to report on models. It is slow to import."""

from kbpop.training.plot import plot_precision_recall
from kbpop.training.train import FEW_EXAMPLES

__all__ = ["FEW_EXAMPLES", "plot_precision_recall"]
