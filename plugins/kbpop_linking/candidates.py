"""Choose among the KB's entities of a name."""

from collections.abc import Sequence

from kbpop.plugin import Knowledge

from .referents import Referent


def link_to_kb(referents: Sequence[Referent], kb: Knowledge) -> None:
    for referent in referents:
        if referent.iri or referent.local:
            continue
        found = [e for e in kb.named(referent.label) if kb.ontology.compatible(e.type, referent.type)]
        if found and (len(found) == 1 or found[0].prominence > 5 * found[1].prominence):
            referent.iri = found[0].iri
