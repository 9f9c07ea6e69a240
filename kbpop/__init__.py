"""Populate a knowledge base from folders of documents, with evidence for every fact.

The names here are the Python API. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.knowledge_base import KnowledgeBase
    from .api.records import TextClaim
    from .api.results import Claims, Rows
    from .api.text import TextExtractor, extract
    from .plugin import KbpopError
    from .progress import Progress

__all__ = [
    "Claims",
    "KbpopError",
    "KnowledgeBase",
    "Progress",
    "Rows",
    "TextClaim",
    "TextExtractor",
    "extract",
]

_MODULES = {
    "Claims": ".api.results",
    "KbpopError": ".plugin",
    "KnowledgeBase": ".api.knowledge_base",
    "Progress": ".progress",
    "Rows": ".api.results",
    "TextClaim": ".api.records",
    "TextExtractor": ".api.text",
    "extract": ".api.text",
}

if not TYPE_CHECKING:  # a type checker would take every misspelt name for good

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'kbpop' has no attribute '{name}'")
        return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
