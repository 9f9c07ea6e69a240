"""Wikidata's dumps, most of which describes pages, statements and properties rather than the world."""

import re

from kbpop.ontology.terms import RDF, RDFS, SCHEMA, WD, WDT, node

from .batches import Batch

_PLUMBING = re.compile(
    r"<http://www\.wikidata\.org/(?:prop/|entity/statement/|reference/|value/|entity/L\d)"
    r"|<https?://www\.wikidata\.org/wiki/Special:EntityData/|<http://wikiba\.se/"
)
_SITELINK = re.compile(r"<https://[\w-]+\.wi(?:ki[a-z]+|ktionary)\.org/")
_SIGN = re.compile(f"<{re.escape(WD)}|{_PLUMBING.pattern}")
_SAMPLE = 200
_ABOUT, _LABEL = node(SCHEMA + "about"), node(RDFS + "label")
_OF_PAGES = {node(SCHEMA + name) for name in ("inLanguage", "isPartOf", "name")}
_OF_REVISIONS = {node(SCHEMA + name) for name in ("version", "dateModified")}
_IS_PAGE = (node(RDF + "type"), node(SCHEMA + "Article"))
_OF_PROPERTIES = {_LABEL: _LABEL, node(SCHEMA + "description"): node(RDFS + "comment")}

_Triple = tuple[str, str, str]


def is_wikidatas(batch: Batch) -> bool:
    """A dump says a good deal about each thing, so a sample of the subjects tells."""
    return any(map(_SIGN.match, batch.subjects[:: len(batch.subjects) // _SAMPLE + 1]))


def simplified(batch: Batch) -> Batch:
    """The items' names and direct facts. Any triple that is not Wikidata's stays."""
    return Batch.of(filter(None, map(plain_triple, batch.triples)), batch.implied)


def plain_triple(triple: _Triple) -> _Triple | None:
    """What the triple says of an item or a direct property, if anything."""
    subject, predicate, object_ = triple
    is_direct = predicate.startswith("<" + WDT)
    if _PLUMBING.match(subject) or (_PLUMBING.match(predicate) and not is_direct):
        return None
    if subject.startswith(f"<{WD}P"):  # the property's own page has the label of the direct one
        wording = _OF_PROPERTIES.get(predicate)
        return (subject.replace(WD, WDT), wording, object_) if wording else None
    if subject.startswith("<" + WD):
        is_address = is_direct and object_.startswith(("<http", "_:")) and not object_.startswith(f"<{WD}Q")
        return None if is_address or predicate in _OF_REVISIONS or _PLUMBING.match(object_) else triple
    if _SITELINK.match(subject):
        if predicate == _ABOUT and subject.startswith("<https://en.wikipedia.org/"):
            return object_, node(SCHEMA + "mainEntityOfPage"), subject
        if predicate == _ABOUT or predicate in _OF_PAGES or (predicate, object_) == _IS_PAGE:
            return None
    return triple
