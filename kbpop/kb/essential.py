"""What `load --essential` keeps: relations, types and English names."""

from functools import cache

from kbpop.ontology.bundled import BUNDLED, bundled_ontology, with_plugins
from kbpop.ontology.terms import OWL, SH, YAGO, node

from .batches import Batch
from .declarations import DECLARING, SUBCLASSING, TYPING, is_fact
from .names import gives_names, read_label
from .wikidata import plain_triple

_STRUCTURE = {
    node(iri)
    for iri in (
        *TYPING,
        *SUBCLASSING,
        *DECLARING,
        OWL + "equivalentClass",
        OWL + "deprecated",
        OWL + "versionIRI",
        SH + "maxCount",
    )
}
_FACT_ID = f"<{YAGO}id_"


def essential(batch: Batch, is_wikidatas: bool = False) -> Batch:
    if is_wikidatas:
        return batch.where(
            plain is not None and _is_needed(*plain) for plain in map(plain_triple, batch.triples)
        )
    return batch.where(map(_is_needed, batch.subjects, batch.predicates, batch.objects))


def _is_needed(subject: str, predicate: str, object_: str) -> bool:
    if predicate in _STRUCTURE:
        return True
    if gives_names(predicate):
        return read_label(0, predicate, object_) is not None
    if subject[0] == "_" or subject.startswith(_FACT_ID):  # facts about facts
        return False
    if subject.startswith("<" + YAGO) and predicate.startswith(("<" + YAGO, "<http://schema.org/")):
        return predicate in _yago_relations()
    is_text = object_[0] == '"' and object_[-1] != ">"
    return not is_text and is_fact(predicate[1:-1])


@cache
def _yago_relations() -> set[str]:
    return {node(iri) for name in BUNDLED for iri in with_plugins(bundled_ontology(name)).relations}
