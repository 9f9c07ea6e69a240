"""What a derivation has changed, so that a view can follow without being built again."""

from dataclasses import dataclass, field

from kbpop.store.facts import Fact, Triple


@dataclass
class Changes:
    dropped: set[str] = field(default_factory=set)
    """The keys of the documents that were removed or replaced."""
    documents: set[int] = field(default_factory=set)
    """To be written whole."""
    claims: set[int] = field(default_factory=set)
    facts: dict[Triple, tuple[Fact, Fact]] = field(default_factory=dict)
    """Each as it was, and as it is."""
    entities: set[str] = field(default_factory=set)
    """The IRIs whose label, type or aliases may have changed."""

    def add_fact(self, old: Fact, new: Fact) -> None:
        first, _ = self.facts.get(old.triple, (old, old))
        self.facts[old.triple] = first, new
