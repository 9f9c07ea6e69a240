"""What a document says of an entity that could tell it from a namesake, or tie it to another spelling."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, islice

from kbpop.plugin import Document, LocalEntity, Mention, Ontology, Relation, Statement, Value, name_key
from kbpop_linking.lexicon import ABBREVIATIONS, COUNTRIES, DEMONYMS, LOC, MISC, ORG, PER

from .lexicon import FIELDS, OFFICES, REGIONS, TOWNS, country_of, is_area
from .likeness import likeness
from .names import Name, read_name

Clue = tuple[str, str]
"""A kind of evidence, and its value."""

_BELIEVED = 0.5
"""The confidence at which a claim counts. Not the store's threshold, or IRIs would change with it."""
_SURE = 0.8
"""The same for what extractors often get wrong, since one such claim would part an entity from itself."""
_MOST_OF_A_KIND = 4
_MENTIONS_READ = 3
_KINDS = {
    name.lower(): kind
    for kind, names in {
        "born": "wasBornOnDate birthDate",
        "died": "diedOnDate deathDate",
        "created": "wasCreatedOnDate foundingDate dateCreated",
        "birthplace": "wasBornIn birthPlace",
        "place": "isLocatedIn location containedInPlace headquarters foundingLocation livesIn homeLocation",
        "employer": "worksAt worksFor isLeaderOf playsFor",
        "maker": "author performer director",
    }.items()
    for name in names.split()
}
_CALLINGS = {("playsFor", False): "sport", ("actedIn", False): "arts", ("performer", True): "arts"}
_NEAR = 150
"""In characters."""
_MAKING = ("created", "directed")
_DATES = ("born", "died", "created")
_DATE = re.compile(r"-?\d{4}(-\d\d){0,2}")
_CAPITALS = r"[A-Z][\w.]+(?: [A-Z]\w+){0,2}"
_REGION_AFTER = re.compile(
    rf"(?:, | in | \()({_CAPITALS})(, [A-Z]\w+(?: [A-Z]\w+)?,? (?:and|or) |,? (?:and|or) [A-Z])?"
)
_LISTED = re.compile(r"[A-Z]\w+, $")
_MORE_LISTED = re.compile(r", (?:and |or )?[A-Z]")
_REGION_BEFORE = re.compile(rf"({_CAPITALS})(?:'s)? (?:town|city|village|port|county|suburb|resort) of $")
_DESCRIPTION = re.compile(
    r"(?: \([^()]{0,80}\))?(?:, \d\d)?(?:,| is| was) (?:an?|the) ((?:[\w-]+[ ,.]){1,6})"
)
_PHRASE_END = re.compile(r" (?:of|at|for|in|from|to|with|by|who|that|which|whose|said)\b")


class Testimony:
    """One document's entities, with their names read."""

    def __init__(self, document: Document, entities: Sequence[LocalEntity], ontology: Ontology) -> None:
        self._text = document.text
        self._entities = entities
        self._ontology = ontology
        self.names = [read_name(entity.label, entity.type) for entity in entities]

    def clues(self, n: int) -> list[Clue]:
        """In order, and only a few of each kind, so that equal profiles are frequent."""
        entity, name = self._entities[n], self.names[n]
        mentions = [mention for mention in entity.mentions if mention.kind == "name"][:_MENTIONS_READ]
        if name.sort == LOC:
            found = {clue for mention in mentions for clue in self._regions(mention, name)}
            found = found or self._enclosing(entity, name)
        else:
            found = {clue for statement in entity.statements for clue in self._stated(statement, name)}
            if name.sort in (PER, ORG):
                found.update(clue for mention in mentions for clue in self._described(mention, name))
        if name.key == "georgia" and not found:  # the one name of both a country and a region
            american = ("setting", "united states") in self._setting
            found = {("country", "united states" if american else "georgia")} if self._setting else set()
        if not name.is_known_place and (not found if name.sort == LOC else _is_vague(name)):
            found.update(self._setting[: 2 if name.sort == LOC else 1])
        if name.sort == PER and name.is_single:
            found.update(clue for mention in mentions for clue in self._company(mention))
        elif name.sort == PER:
            kin = (other for other in self._kin[name.words[-1]] if other.core != name.core)
            found.update(("beside", other.core) for other in kin if likeness(name, other))
        kinds = groupby(sorted(found), lambda clue: clue[0])
        return [clue for _, some in kinds for clue in islice(some, _MOST_OF_A_KIND)]

    @cached_property
    def _kin(self) -> dict[str, list[Name]]:
        """The full names with each surname. A document that keeps two apart knows two people."""
        kin: dict[str, list[Name]] = {name.words[-1]: [] for name in self.names}
        for name in self.names:
            if name.sort == PER and not name.is_single and len(kin[name.words[-1]]) < 20:
                kin[name.words[-1]].append(name)
        return kin

    @cached_property
    def _named(self) -> list[tuple[int, str]]:
        """Where each distinctive name of a person, an organisation or a work stands."""
        return sorted(
            (mention.start, name.key)
            for entity, name in zip(self._entities, self.names, strict=True)
            if name.sort != LOC and not (name.is_single or name.common)
            for mention in entity.mentions
        )

    def _company(self, mention: Mention) -> Iterator[Clue]:
        first, last = (bisect_left(self._named, (mention.start + reach,)) for reach in (-_NEAR, _NEAR))
        return (("near", key) for _, key in self._named[first:last])

    @cached_property
    def _setting(self) -> list[Clue]:
        """The country and the region that the document names most."""
        countries, regions = Counter[str](), Counter[str]()
        for entity, name in zip(self._entities, self.names, strict=True):
            if name.sort == LOC and (country := country_of(place := name.key)):
                countries[country] += len(entity.mentions)
                regions[place] += len(entity.mentions) * (place in REGIONS)
        return [("setting", min(c, key=lambda key: (-c[key], key))) for c in (countries, +regions) if c]

    def _stated(self, statement: Statement, name: Name) -> Iterator[Clue]:
        if statement.confidence < _BELIEVED:
            return
        relation = self._ontology.relations.get(statement.relation)
        kind = _kind(relation, statement.inverse) if relation else ""
        sure = statement.confidence >= _SURE
        if (
            relation
            and sure
            and name.sort == PER
            and (field := _CALLINGS.get((relation.name, statement.inverse)))
        ):
            yield "calling", field
        if isinstance(statement.other, Value):
            if kind in _DATES and (sure or kind == "born") and _DATE.fullmatch(statement.other.lexical):
                yield kind, statement.other.lexical
            return
        other = self.names[statement.other]
        key = other.key
        if other.sort == LOC:
            national = key in COUNTRIES and kind != "birthplace" if name.sort == PER else kind == "place"
            if national and name.sort != MISC and (country := country_of(key)):
                yield "country", country
            if kind in ("place", "birthplace") and not is_area(key):
                yield kind, key
        elif not (other.is_single if other.sort == PER else other.common and kind != "employer"):
            yield kind if kind in ("employer", "maker") else "with", key

    def _described(self, mention: Mention, name: Name) -> Iterator[Clue]:
        """From "the Dutch cellist X", "X, a cellist" and "Rwanda's X"."""
        words = self._text[max(0, mention.start - 40) : mention.start].lower().split()[-2:]
        last = words[-1].rstrip(",") if words else ""
        if name.sort == PER and last in OFFICES:
            yield "office", last
        if name.sort == ORG:
            if last.endswith(("'s", "’s")) and last[:-2] in COUNTRIES:
                yield "country", country_of(last[:-2])
            words = words[-1:]
        else:
            words = [*words[:-1], last] if last in FIELDS or last in OFFICES else []
        if after := _DESCRIPTION.match(self._text, mention.end):
            words += name_key(_PHRASE_END.split(after[1])[0]).split()
        for word in words:
            if word in FIELDS and name.sort == PER:
                yield "calling", FIELDS[word]
            elif word in DEMONYMS:
                yield "country", country_of(name_key(DEMONYMS[word].names[0]))

    def _regions(self, mention: Mention, name: Name) -> Iterator[Clue]:
        """From "Salem, Oregon" and "the Oregon town of Salem", but not from a list of places."""
        text_before = self._text[max(0, mention.start - 50) : mention.start]
        if text_before.endswith(" of ") and (before := _REGION_BEFORE.search(text_before)):
            key = name_key(before[1]).removeprefix("the ")
            key = name_key(DEMONYMS[key].names[0]) if key in DEMONYMS else key
            yield from _placed(key) if is_area(key) or key in self._places else ()
        elif (after := _REGION_AFTER.match(self._text, mention.end)) and not after[2]:
            written = after[1].partition(". ")[0].replace(".", "")
            key = name_key(ABBREVIATIONS[written].name if written in ABBREVIATIONS else written)
            alone = after[0][0] == "," and not _LISTED.search(text_before)
            if is_area(name.key):  # "Lebanon, Ohio"
                in_list = not alone or _MORE_LISTED.match(self._text, after.end())
                yield from _placed(key) if key in REGIONS and not in_list else ()
            elif is_area(key) or (alone and key in self._places and key not in TOWNS):
                yield from _placed(key)

    def _enclosing(self, entity: LocalEntity, name: Name) -> set[Clue]:
        """The regions and countries that claims put a place in."""
        found: set[Clue] = set()
        for statement in entity.statements if not name.is_known_place else ():
            relation = self._ontology.relations.get(statement.relation)
            if relation and _kind(relation, statement.inverse) == "place" and statement.confidence >= _SURE:
                key = self.names[statement.other].key if isinstance(statement.other, int) else ""
                found.update(_placed(key) if is_area(key) else ())
        return found if sum(kind == "country" for kind, _ in found) < 2 else set()

    @cached_property
    def _places(self) -> set[str]:
        return {name.key for name in self.names if name.sort == LOC}


def _is_vague(name: Name) -> bool:
    """Whether the country of the document may be what tells which thing it means."""
    return name.sort in (ORG, MISC) and (name.common or name.is_single)


def _placed(area: str) -> Iterator[Clue]:
    if country := country_of(area):
        yield "country", country
    if area in REGIONS:
        yield "region", area
    elif area not in COUNTRIES:
        yield "district", area


@lru_cache(10_000)
def _kind(relation: Relation, inverse: bool) -> str:
    names = [Relation(iri, "").name.lower() for iri in (relation.iri, *sorted(relation.equivalents))]
    if inverse:
        return "maker" if any(name in _MAKING for name in names) else ""
    return next((_KINDS[name] for name in names if name in _KINDS), "")
