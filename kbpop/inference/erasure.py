"""What `forget` takes from the verdicts and the aliases: the forgotten documents' words, and no more."""

from collections.abc import Collection, Sequence

from kbpop.plugin import Qualifiers, name_key
from kbpop.store import documents, identities
from kbpop.store.catalogue import Catalogue
from kbpop.store.files import StoredFile
from kbpop.store.journal import QuotedClaim, QuotedEnd, Reference, Verdict
from kbpop.store.records import document_key, mint
from kbpop.store.vocabulary import digest, is_literal

from .wording import masked


def quoting(
    db: Catalogue, verdicts: Sequence[Verdict], files: Collection[StoredFile], gone: Collection[int]
) -> list[int]:
    """The verdicts that may hold words of these files, or of their documents, which are still stored."""
    marks = {digest(file.key) for file in files} | {document_key(file.key, "") for file in files}
    gone = set(gone)
    labels: set[str] = set()
    for number in gone if verdicts else ():
        record = documents.load(db, number)
        marks.add(record.key)
        labels.update(name_key(entity.label) for entity in record.entities)
    pruned = any(file.pruned for file in files)  # and so nothing is known of its entities

    def is_forgotten(claim: QuotedClaim) -> bool:
        if {claim.file, claim.document} & marks:
            return True
        moved = not documents.number_of(db, claim.document)
        return moved and not gone.isdisjoint(
            documents.with_passage(db, claim.passage) + documents.with_digest(db, claim.digest)
        )

    def names(reference: Reference | None) -> bool:
        if not (reference and reference.minted):
            return False
        keys = [key for key, _ in reference.anchors]
        lost = pruned and not all(documents.number_of(db, key) for key in keys)
        return lost or name_key(reference.label) in labels or not marks.isdisjoint(keys)

    choices = {
        v.first for v in verdicts if (v.claim and is_forgotten(v.claim)) or names(v.entity) or names(v.target)
    }
    return [verdict.id for verdict in verdicts if verdict.first in choices]  # they share a note


def erased(db: Catalogue, verdict: Verdict) -> Verdict:
    """A verdict without the words of the documents that have gone."""
    verdict = verdict._replace(note="") if verdict.choice else verdict
    void = verdict._replace(claim=None, entity=None, target=None, note="", erased=True)
    claim = verdict.claim
    if verdict.triple or (claim and not verdict.target and documents.number_of(db, claim.document)):
        return verdict
    if claim and verdict.decision in ("accept", "reject"):
        subject, object_ = _masked(claim.subject), _masked(claim.object)
        role = claim.qualifiers.role  # the one qualifier that is in the document's own words
        qualifiers = Qualifiers() if role else claim.qualifiers
        return void._replace(
            claim=claim._replace(
                quote=masked(claim.quote), subject=subject, object=object_, qualifiers=qualifiers
            )
        )
    entity, target = (_remaining(db, reference) for reference in (verdict.entity, verdict.target))
    if not claim:
        kept = (entity, target) == (verdict.entity, verdict.target)
        return (
            verdict._replace(entity=entity, target=target, note=verdict.note * kept)
            if entity and target
            else void
        )
    stays = documents.number_of(db, claim.document)
    if not (verdict.entity and (stays or documents.with_digest(db, claim.digest))):
        return void
    own = mint(
        verdict.entity.label, verdict.entity.type, claim.document
    )  # a link, whose target may have gone
    return verdict._replace(
        target=target or Reference(own.term, own.label, own.type, True), note=verdict.note * bool(stays)
    )


def prune_aliases(db: Catalogue, base: str) -> None:
    """Drop the former IRIs whose names, or whose entities, no document has any more."""
    for iri, target in identities.aliases(db):
        name = iri.removeprefix(base)
        if not identities.description(db, target) or (name != iri and not _is_in_use(db, name)):
            identities.remove_alias(db, iri)


def _is_in_use(db: Catalogue, minted: str) -> bool:
    name, *suffixes = minted.split("-")
    return any(identities.with_key(db, key) for key in (name, "-".join([name, *suffixes[:1]])))


def _remaining(db: Catalogue, reference: Reference | None) -> Reference | None:
    if not reference or not reference.minted:
        return reference
    anchors = tuple(anchor for anchor in reference.anchors if documents.number_of(db, anchor[0]))
    own = documents.number_of(db, reference.term.rpartition("-")[2])  # as a link to a new entity makes it
    return reference._replace(anchors=anchors) if anchors or own or _is_in_use(db, reference.term) else None


def _masked(end: QuotedEnd) -> QuotedEnd:
    entity = end.entity
    term = masked(entity.term) if entity.minted or is_literal(entity.term) else entity.term
    reference = entity._replace(term=term, label=masked(entity.label))
    return QuotedEnd(reference, masked(end.name), end.mention and masked(end.mention))
