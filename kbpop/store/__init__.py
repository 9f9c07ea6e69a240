"""The store: a KB, the documents read into it, their claims, and the facts that follow.

The catalogue (SQLite) holds what was extracted and decides what follows from it. The RDF database
(Oxigraph) holds the KB and a copy of the outcome for SPARQL. One catalogue commit publishes both.
"""

from .folder import Busy
from .snapshot import Snapshot
from .store import Store
from .writer import KbChange, Writer

__all__ = ["Busy", "KbChange", "Snapshot", "Store", "Writer"]
