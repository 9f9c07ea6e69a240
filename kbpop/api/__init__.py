"""The Python API: the only way in for the command line and the page. Import its names from `kbpop`."""

from kbpop.extraction.setup import DEFAULT_THRESHOLD

__all__ = ["DEFAULT_THRESHOLD"]
