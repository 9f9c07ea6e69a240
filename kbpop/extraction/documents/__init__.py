"""From the paths that a user names to checked English documents, through the reader plugins."""

from .folders import File, walk
from .reading import outcome, read_file

__all__ = ["File", "outcome", "read_file", "walk"]
