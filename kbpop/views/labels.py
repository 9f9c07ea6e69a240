"""The graph `kbp:labels`: a label for each entity that the KB gives none, and its other spellings."""

import pyoxigraph as ox

from kbpop.kb.names import english_text
from kbpop.plugin import Knowledge
from kbpop.store import facts, identities
from kbpop.store.catalogue import ASSERTED, Catalogue
from kbpop.store.vocabulary import KB

from .provenance import ALT_LABEL, LABEL, label_quads


def labels(db: Catalogue, kb: Knowledge, rdf: ox.Store, iri: str) -> str:
    """Nothing unless the entity stands in an asserted fact. The default graph of `rdf` is the KB."""
    found = identities.description(db, iri)
    if not found:
        return ""
    known, spellings = kb.entity(iri), identities.spellings(db, iri)
    label = (known and not found.minted and known.label) or found.label
    in_kb = known or not found.minted
    loaded, alternatives = (_loaded(rdf, iri, p) if in_kb else set() for p in (LABEL, ALT_LABEL))
    labelled = found.minted or bool(loaded)  # a new entity's label stands beside its facts
    others = spellings - loaded - alternatives - (set() if loaded and not found.minted else {label})
    if (labelled and not others) or not facts.is_in_a_fact(db, iri, ASSERTED):
        return ""
    return label_quads(iri, "" if labelled else label, sorted(others))


def _loaded(rdf: ox.Store, iri: str, predicate: str) -> set[str]:
    quads = rdf.quads_for_pattern(ox.NamedNode(iri), ox.NamedNode(predicate), None, KB)
    return {text for quad in quads if (text := english_text(str(quad.object)))}
