"""The name index."""

from collections.abc import Collection, Iterable, Sequence

from kbpop.plugin import KnownEntity, Ontology, Span

from .ontology import bundled_ontology


class NameIndex:
    version = "empty"

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    def named(self, name: str) -> Sequence[KnownEntity]:
        return ()

    def find(self, text: str) -> Sequence[tuple[Span, Sequence[KnownEntity]]]:
        return ()

    def entity(self, iri: str) -> KnownEntity | None:
        return None

    def page(self, title: str) -> KnownEntity | None:
        return None

    def neighbours(self, iri: str, among: Collection[str]) -> Collection[str]:
        return ()

    def names(self, type: str | None = None) -> Iterable[tuple[str, str]]:
        return ()


def empty_knowledge(ontology: Ontology | None = None) -> NameIndex:
    return NameIndex(ontology or bundled_ontology())
