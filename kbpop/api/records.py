"""The types and constants in which the API speaks, for the command line and the page."""

from kbpop.inference.times import period_of
from kbpop.store.catalogue import ASSERTED, STATUSES, Status
from kbpop.store.claims import Argument, Evidence, StoredClaim, TextClaim
from kbpop.store.documents import DocumentEntry
from kbpop.store.journal import Verdict
from kbpop.store.periods import Period
from kbpop.store.search import MOST_COUNTED, Filter
from kbpop.store.vocabulary import PREFIXES, as_sparql, shorten
from kbpop.views.browse import Edge, Explanation, Node, SuggestedMerge
from kbpop.views.query import (
    CSV,
    DEFAULT_SECONDS,
    JSON,
    TSV,
    TURTLE,
    XML,
    Answer,
    BadQuery,
    QueryTimeout,
    as_spreadsheet,
)
from kbpop.views.timeline import Event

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
    "Event",
    "Evidence",
    "Explanation",
    "Filter",
    "Node",
    "Period",
    "QueryTimeout",
    "Status",
    "StoredClaim",
    "SuggestedMerge",
    "TextClaim",
    "Verdict",
    "as_sparql",
    "as_spreadsheet",
    "period_of",
    "shorten",
]
