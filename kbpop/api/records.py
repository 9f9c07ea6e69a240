"""The types and constants in which the API speaks, for the command line and the page."""

from kbpop.store.catalogue import ASSERTED, STATUSES, Status
from kbpop.store.claims import Argument, Evidence, StoredClaim, TextClaim
from kbpop.store.documents import DocumentEntry
from kbpop.store.journal import Verdict
from kbpop.store.search import MOST_COUNTED, Filter
from kbpop.store.vocabulary import PREFIXES, shorten
from kbpop.views.browse import Edge, Explanation, Node
from kbpop.views.query import CSV, DEFAULT_SECONDS, JSON, TSV, TURTLE, XML, Answer, BadQuery, QueryTimeout

__all__ = [
    "ASSERTED",
    "CSV",
    "DEFAULT_SECONDS",
    "JSON",
    "MOST_COUNTED",
    "PREFIXES",
    "STATUSES",
    "TSV",
    "TURTLE",
    "XML",
    "Answer",
    "Argument",
    "BadQuery",
    "DocumentEntry",
    "Edge",
    "Evidence",
    "Explanation",
    "Filter",
    "Node",
    "QueryTimeout",
    "Status",
    "StoredClaim",
    "TextClaim",
    "Verdict",
    "shorten",
]
