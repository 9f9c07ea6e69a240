"""The plugin API: all that a plugin may import from kbpop."""

from .analysis import (
    LITERAL_TYPES,
    NUM,
    TIME,
    UNTYPED,
    Analysis,
    Claim,
    Entity,
    Example,
    Fact,
    Mention,
    Qualifiers,
    Value,
)
from .errors import KbpopError, Notice, PluginError, Skipped
from .hooks import hookimpl
from .knowledge import Knowledge, KnownEntity, Ontology, OntologyClass, Relation
from .roles import Extractor, Linker, Plugin, Reader, Recogniser, Trainable
from .text import Block, BlockKind, Document, Link, Span, Tokens, name_key, tidy

__all__ = [
    "LITERAL_TYPES",
    "NUM",
    "TIME",
    "UNTYPED",
    "Analysis",
    "Block",
    "BlockKind",
    "Claim",
    "Document",
    "Entity",
    "Example",
    "Extractor",
    "Fact",
    "KbpopError",
    "Knowledge",
    "KnownEntity",
    "Link",
    "Linker",
    "Mention",
    "Notice",
    "Ontology",
    "OntologyClass",
    "Plugin",
    "PluginError",
    "Qualifiers",
    "Reader",
    "Recogniser",
    "Relation",
    "Skipped",
    "Span",
    "Tokens",
    "Trainable",
    "Value",
    "hookimpl",
    "name_key",
    "tidy",
]
