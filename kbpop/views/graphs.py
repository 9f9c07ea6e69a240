"""The store's named graphs, made from its records. The RDF view, exports and publications all use these."""

from collections.abc import Iterator, Sequence

from kbpop.plugin import Ontology
from kbpop.store import claims, documents, facts, identities
from kbpop.store.catalogue import ASSERTED, Catalogue, Status
from kbpop.store.journal import Verdict, in_force

from . import provenance
from .selection import EVERYTHING, Selection


def entity(db: Catalogue, ontology: Ontology, iri: str) -> str:
    """A minted entity has a label and a type for as long as it stands in a new fact."""
    found = identities.description(db, iri)
    if not (found and found.minted and facts.is_in_a_fact(db, iri, ["new"])):
        return ""
    return provenance.entity_quads(iri, found.label, ontology.classes.get(found.type))


def extracted(db: Catalogue, ontology: Ontology) -> Iterator[str]:
    """The new facts, with the labels and types of the new entities in them."""
    yield from map(provenance.fact_quads, facts.asserted(db))
    yield from (entity(db, ontology, iri) for iri in identities.minted_iris(db))


def support(db: Catalogue, selection: Selection = EVERYTHING) -> Iterator[str]:
    return map(provenance.support_quads, selection.facts(db))


def aliases(db: Catalogue) -> Iterator[str]:
    return (provenance.alias_quads(iri, target) for iri, target in identities.aliases(db))


def outgoing(
    db: Catalogue,
    base: str,
    verdicts: Sequence[Verdict],
    statuses: Sequence[Status],
    notes: bool,
    selection: Selection = EVERYTHING,
) -> Iterator[str]:
    """The claims that may leave the store, with just the documents, runs and verdicts that they refer to.

    The KB's overruled triples always come with them.

    Each string is part of one graph, and a graph's strings come together. `notes` adds every verdict, with
    its reviewer and note.
    """
    runs, cited = set[str](), set[int | None]()
    for document in documents.entries(db):
        if found := [c for c in claims.in_document(db, document.number, statuses) if selection.has(db, c)]:
            runs.add(document.run)
            cited.update(claim.verdict for claim in found)
            yield provenance.document_quads(document) + "".join(provenance.evidence_quads(document, found))
    yield from (provenance.run_quads(run) for run in documents.runs(db) if run.key in runs)
    overruling = [verdict for verdict in in_force(verdicts) if verdict.triple]
    cited.update(verdict.id for verdict in overruling)
    yield from map(provenance.overruled_quads, overruling)
    for verdict in verdicts:
        if notes or verdict.id in cited:
            yield provenance.verdict_quads(verdict if notes else verdict._replace(reviewer="", note=""), base)
    if set(statuses) & set(ASSERTED):
        yield from support(db, selection)
