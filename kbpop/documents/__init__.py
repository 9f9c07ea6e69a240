"""From the paths that a user names to checked English documents, through the reader plugins."""

from kbpop.plugin import Skipped

from .folders import File, walk
from .reading import read_file

__all__ = ["File", "Skipped", "read_file", "walk"]
