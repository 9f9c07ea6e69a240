"""The hooks of the `kbpop` entry-point group. Each registers classes, by their `name`."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from .resolution import Resolver
from .roles import Extractor, Linker, Reader, Recogniser, Verifier

hookimpl = pluggy.HookimplMarker("kbpop")
_hookspec = pluggy.HookspecMarker("kbpop")


@_hookspec
def kbpop_readers() -> Iterable[type[Reader]] | None:
    """Turn files into documents."""


@_hookspec
def kbpop_recognisers() -> Iterable[type[Recogniser]] | None:
    """Find names and literals."""


@_hookspec
def kbpop_linkers() -> Iterable[type[Linker]] | None:
    """Group mentions into entities and link them to the KB."""


@_hookspec
def kbpop_extractors() -> Iterable[type[Extractor]] | None:
    """Find relations between entities."""


@_hookspec
def kbpop_verifiers() -> Iterable[type[Verifier]] | None:
    """Score or drop claims, and add their qualifiers."""


@_hookspec
def kbpop_ontologies() -> Iterable[Path] | None:
    """RDF files that add relations to every store's ontology."""


@_hookspec
def kbpop_resolvers() -> Iterable[type[Resolver]] | None:
    """Decide which entities of different documents are one."""
