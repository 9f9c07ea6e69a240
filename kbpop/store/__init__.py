"""The store's folder and all its SQL: documents, entities, claims, verdicts, and what follows from them."""

from .folder import Busy
from .snapshot import Snapshot
from .store import Store, Transaction

__all__ = ["Busy", "Snapshot", "Store", "Transaction"]
