"""What `forget` takes from the verdicts and the aliases: the forgotten documents' words, and no more."""

from collections.abc import Collection, Sequence

from kbpop.plugin import Qualifiers
from kbpop.store import documents, identities
from kbpop.store.catalogue import Catalogue
from kbpop.store.journal import QuotedClaim, QuotedEnd, Reference, Verdict
from kbpop.store.records import document_key, mint
from kbpop.store.vocabulary import digest, is_literal

from .wording import masked


def quoting(
    db: Catalogue, verdicts: Sequence[Verdict], files: Collection[str], gone: Collection[int]
) -> list[int]:
    """The verdicts that may hold words of these files, given by key, or of their documents, still stored."""
    marks = {digest(key) for key in files} | {document_key(key, "") for key in files}
    gone = set(gone)
    marks |= {documents.entry(db, number).id for number in gone} if verdicts else set()

    def is_forgotten(claim: QuotedClaim) -> bool:
        if {claim.file, claim.document} & marks:
            return True
        moved = not documents.number_of(db, claim.document)
        return moved and not gone.isdisjoint(
            documents.with_passage(db, claim.passage) + documents.with_digest(db, claim.digest)
        )

    def names(reference: Reference | None) -> bool:
        return bool(
            reference
            and any(key in marks or not documents.number_of(db, key) for key, _ in reference.anchors)
        )

    return [
        v.id for v in verdicts if (v.claim and is_forgotten(v.claim)) or names(v.entity) or names(v.target)
    ]


def erased(db: Catalogue, verdict: Verdict) -> Verdict:
    """A verdict without the words of the documents that have gone."""
    void = Verdict(verdict.decision, reviewer=verdict.reviewer, erased=True, time=verdict.time, id=verdict.id)
    claim = verdict.claim
    if claim and verdict.decision != "link":
        subject, object_ = _masked(claim.subject), _masked(claim.object)
        role = claim.qualifiers.role  # the one qualifier that is in the document's own words
        qualifiers = Qualifiers() if role else claim.qualifiers
        return void._replace(
            claim=claim._replace(
                quote=masked(claim.quote), subject=subject, object=object_, qualifiers=qualifiers
            )
        )
    entity, target = (_remaining(db, reference) for reference in (verdict.entity, verdict.target))
    if (
        claim and entity and documents.number_of(db, claim.document)
    ):  # a link, to an entity that may have gone
        own = mint(entity.label, entity.type, claim.document)
        return verdict._replace(target=target or Reference(own.term, own.label, own.type, True))
    return (
        verdict._replace(entity=entity, target=target, note="") if not claim and entity and target else void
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
    if not reference or not reference.anchors:
        return reference
    anchors = tuple(anchor for anchor in reference.anchors if documents.number_of(db, anchor[0]))
    return reference._replace(anchors=anchors) if anchors or _is_in_use(db, reference.term) else None


def _masked(end: QuotedEnd) -> QuotedEnd:
    entity = end.entity
    term = masked(entity.term) if entity.minted or is_literal(entity.term) else entity.term
    reference = entity._replace(term=term, label=masked(entity.label))
    return QuotedEnd(reference, masked(end.name), end.mention and masked(end.mention))
