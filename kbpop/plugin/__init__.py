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
    Judgement,
    Mention,
    Qualifiers,
    Value,
)
from .errors import KbpopError, Notice, PluginError, Skipped
from .hooks import hookimpl
from .knowledge import Knowledge, KnownEntity, Ontology, OntologyClass, Relation
from .roles import Extractor, JointExtractor, Linker, Pass, Plugin, Reader, Recogniser, Trainable, Verifier
from .text import Block, BlockKind, Document, Link, Span, Tokens, name_key, tidy
from .wording import sentence_for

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
    "JointExtractor",
    "Judgement",
    "KbpopError",
    "Knowledge",
    "KnownEntity",
    "Link",
    "Linker",
    "Mention",
    "Notice",
    "Ontology",
    "OntologyClass",
    "Pass",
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
    "Verifier",
    "hookimpl",
    "name_key",
    "sentence_for",
    "tidy",
]
