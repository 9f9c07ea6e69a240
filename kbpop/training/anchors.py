"""Identifying the KB's entities in raw text, by its wiki links or else by their names. Nothing is parsed."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from kbpop.plugin import UNTYPED, Document, Knowledge, KnownEntity, Mention, Span, name_key

_CAPITALISED = r"[^\W\d_a-zß-ÿ](?:(?<!\w\w)\.(?=\s?[A-Z])|[\w&-]|['’](?!s\b))*"
_CONNECTOR = r"(?:of|the|for|de|la|le|du|da|di|del|von|van|der|den|al|bin|and|&|on|upon|in|a|to)"
_NAME = re.compile(rf"(?<![\w-]){_CAPITALISED}(?:[^\S\n]{_CAPITALISED})*")
_LOOSE_NAME = re.compile(rf"(?<![\w-]){_CAPITALISED}(?:\s(?:{_CONNECTOR}\s){{0,2}}{_CAPITALISED})*")
_JOINT = re.compile(r"(?<=\w) & (?=[A-Z])")
_LOWER_WORD = re.compile(r"(?<!\w)[a-z]+")
_QUALIFIER = re.compile(r" \(.*\)$|, .*")
_DATE_PAGE = re.compile(r"\d+s?(?: BC| in .*)?$|[A-Z][a-z]+ \d+$|\d+ [A-Z][a-z]+$")
_FUNCTION_WORDS = frozenset(
    "a after all although an and as at because before both but by despite during for from he her his "
    "however i if in it its many most of on one our she since some that the their there these they this "
    "those though to under upon we when while with".split()
)
_LONGEST_ACRONYM = 4
_DOMINANCE = 3
"""Of several entities with one name, the first is taken only if it is this many times as prominent."""


class Anchored(NamedTuple):
    document: Document
    mentions: list[Mention]
    """In order and without overlap. One with no `iri` is a linked name that the KB lacks."""
    topic: str | None
    """The entity that the document is about."""


def anchor(document: Document, kb: Knowledge, redirects: Mapping[str, str]) -> Anchored:
    def page(title: str) -> KnownEntity | None:
        for _ in range(3):
            if (entity := kb.page(title)) or title not in redirects:
                break
            title = redirects[title]
        return entity

    topic = page(document.title) if document.title else None
    linked = [
        (link, page(link.target))
        for link in document.links
        if not document[link][:1].islower() and not _DATE_PAGE.match(link.target)
    ]
    found = [*linked, *_opening_name(document, topic)]
    found += _spread(document, found, topic)
    found += _named(document, kb)
    taken = bytearray(len(document.text))
    mentions = []
    for span, entity in found:
        if span.start < span.end and not any(taken[span.start : span.end]):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            type_, iri = (entity.type, entity.iri) if entity else (UNTYPED, None)
            mentions.append(Mention(span.start, span.end, type_, iri=iri))
    return Anchored(
        document, sorted(mentions, key=lambda mention: mention.start), topic.iri if topic else None
    )


def possible_names(text: str, within: Span) -> Iterator[Span]:
    """Capitalised stretches, with the small words inside them."""
    for found in _LOOSE_NAME.finditer(text, within.start, within.end):
        if found[0].lower() not in _FUNCTION_WORDS:
            yield Span(*found.span())


_Found = tuple[Span, KnownEntity | None]


def _opening_name(document: Document, topic: KnownEntity | None) -> Iterator[_Found]:
    """An article opens with its subject's name, often in a fuller form than the title's."""
    if topic and not document.links and (opening := _NAME.search(document.text, 0, 100)):
        title, words = name_key(_QUALIFIER.sub("", document.title)).split(), name_key(opening[0]).split()
        if topic.type == "PER" and title and title[-1] in words[1:]:
            yield Span(*opening.span()), topic


def _spread(document: Document, found: Iterable[_Found], topic: KnownEntity | None) -> list[_Found]:
    """Only a first mention is linked, so look for its name, and a person's surname, elsewhere."""
    names = [(_QUALIFIER.sub("", document.title), topic)] if topic else []
    meaning: dict[str, KnownEntity | None] = {}
    for name, entity in [*names, *((document[span], entity) for span, entity in found)]:
        meaning.setdefault(name, entity)
        if entity and entity.type == "PER" and name.split() and name.split()[-1].istitle():
            meaning.setdefault(name.split()[-1], entity)
    if not meaning:
        return []
    spread: list[_Found] = []
    for pattern in _LOOSE_NAME, _NAME:
        for name_found in pattern.finditer(document.text):
            first, _, rest = name_found[0].partition(" ")
            if name_found[0] in meaning:
                spread.append((Span(*name_found.span()), meaning[name_found[0]]))
            elif first.lower() in _FUNCTION_WORDS and rest in meaning:
                spread.append((Span(name_found.end() - len(rest), name_found.end()), meaning[rest]))
    return spread


def _named(document: Document, kb: Knowledge) -> list[_Found]:
    """The KB's names, longest first, where they are not a part of a longer name or an ordinary word."""
    text = document.text
    inside = bytearray(len(text) + 1)
    for run in _NAME.finditer(text):
        first = run[0].split()[0]
        start = run.start() + (len(first) + 1 if first.lower() in _FUNCTION_WORDS else 0)
        inside[start + 1 : run.end()] = b"\1" * max(0, run.end() - start - 1)
    for joint in _JOINT.finditer(text):
        inside[joint.start()] = inside[joint.end()] = 1
    ordinary = _FUNCTION_WORDS | set(_LOWER_WORD.findall(text))
    found: list[_Found] = []
    for span, entities in kb.find(text):
        name = document[span]
        if (
            inside[span.start]
            or inside[span.end]
            or name.lower() in _FUNCTION_WORDS
            or not re.search(r"\D", name)
        ):
            continue
        entities = [
            entity
            for entity in entities
            if _written_alike(name, entity.label, ordinary)
            or (kb.is_term(entity.iri) and _may_be_term(name, entity.label))
        ]
        if document.title:  # in an article, what is not linked is rarely a namesake or a one-word title
            entities = [
                e for e in entities if "_(" not in e.iri and (" " in name or e.type not in ("PER", "MISC"))
            ]
        if entities and (len(entities) == 1 or entities[0].prominence >= _DOMINANCE * entities[1].prominence):
            found.append((span, entities[0]))
    return sorted(found, key=lambda one: one[0].start - one[0].end)


def _may_be_term(name: str, label: str) -> bool:
    """A term has any case. But a short word is not the acronym that it spells, as "was" is not "WAS"."""
    return len(name) > _LONGEST_ACRONYM or name.isupper() or name_key(label).startswith(name_key(name))


def _written_alike(name: str, label: str, ordinary: Container[str]) -> bool:
    """Ordinary words name only what the KB itself spells in lower case."""
    if label[:1].islower():
        return True
    ends_alike = name.split()[-1].islower() <= label.rpartition(" ")[2].islower()
    return ends_alike and not name[0].islower() and name.lower() not in ordinary
