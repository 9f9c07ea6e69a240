"""From local entities to profiles, and from a block's groups to named clusters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from kbpop.plugin import (
    Cluster,
    Constraints,
    Document,
    Knowledge,
    LocalEntity,
    Profile,
    Resolution,
    Resolver,
    name_key,
    tidy,
)
from kbpop_linking.lexicon import COUNTRIES, DEMONYMS, FUNCTION_WORDS, LOC, ORG, PER

from .clustering import Clustering, Group
from .evidence import Clue, Testimony
from .lexicon import REGIONS, country_of
from .names import Name, blocking_keys, initials, read_name
from .weighing import TIES

_MOST_NAMES = 5
_SUFFIXES = (
    "page",
    "born",
    "died",
    "region",
    "district",
    "place",
    "country",
    "maker",
    "calling",
    "employer",
    "created",
)
"""What may tell namesakes apart in their IRIs, the best first."""
_DOMINANT = 4
"""With this many times the profiles of its namesakes, an entity keeps the plain IRI."""


@dataclass
class EvidenceResolver(Resolver):
    """Joins the spellings of a name and parts namesakes, by weighing names with what documents say."""

    name: ClassVar[str] = "evidence"

    def profiles(
        self, document: Document, document_id: str, entities: Sequence[LocalEntity], kb: Knowledge
    ) -> list[Profile]:
        testimony = Testimony(document, entities, kb.ontology)
        pages = _pages(document, entities)
        return [
            _profile(entity, pages[n], testimony.clues(n), _other_names(document, entity), document_id)
            for n, entity in enumerate(entities)
        ]

    def resolve(self, block: Sequence[Profile], constraints: Constraints, kb: Knowledge) -> Resolution:
        if len(block) == 1:
            return Resolution([Cluster([0], block[0].iri)])
        clustering = Clustering(block, constraints)
        led = {group: _best_label_first(group, block) for group in clustering.groups}
        namesakes: dict[tuple[str, ...], list[Group]] = {}
        for group, members in led.items():
            first = block[members[0]]
            namesakes.setdefault((name_key(first.label), first.type, first.document, group.iri), []).append(
                group
            )
        clusters: list[Cluster] = []
        for groups in namesakes.values():
            plain = _plainest(groups)
            clusters += (Cluster(led[g], g.iri, "" if g is plain else _suffix(g, groups)) for g in groups)
        return Resolution(clusters, clustering.suggestions)


def _pages(document: Document, entities: Sequence[LocalEntity]) -> list[str]:
    """Each entity's wiki page. An article does not link to itself, so its title stands for that link."""
    pages = [_page(entity) for entity in entities]
    if any(entity.page for entity in entities) and document.title and document.title not in pages:
        title = name_key(document.title.partition(" (")[0])
        for n, entity in enumerate(entities):
            if not pages[n] and title in (
                name_key(entity.label),
                *(name_key(document[m]) for m in entity.mentions[:3]),
            ):
                pages[n] = document.title
                break
    return pages


def _page(entity: LocalEntity) -> str:
    """A country's name may link to its team or its people, while its other mentions mean the country."""
    page = entity.page.partition("#")[0]
    return (
        ""
        if page and name_key(entity.label) in COUNTRIES and not page.startswith(f"{entity.label},")
        else page
    )


def _other_names(document: Document, entity: LocalEntity) -> list[str]:
    if len(entity.mentions) < 2:
        return []
    texts = {document[mention] for mention in entity.mentions if mention.kind == "name"} - {entity.label}
    # Two letters fit too many names, unless they are given as this one's.
    texts = {
        text for text in texts if len(name_key(text).replace(" ", "")) > 2 or f"({text})" in document.text
    }
    return sorted({tidy(text).removeprefix("the ") for text in texts if name_key(text) not in FUNCTION_WORDS})


def _profile(
    entity: LocalEntity, page: str, clues: list[Clue], others: list[str], document_id: str
) -> Profile:
    label = entity.label
    if page and not entity.iri:
        label, others = page.partition(" (")[0], [entity.label, *others]
        place = read_name(label, entity.type).sort == LOC
        label = label.partition(", ")[0] if place else label
    name = read_name(label, entity.type)
    aliases = {alias.core: text for text in others if _is_alias(alias := read_name(text, entity.type), name)}
    names = tuple(aliases.values())[:_MOST_NAMES]
    keys = blocking_keys(name) | {read_name(text, entity.type).core for text in names}
    keys |= _supported_keys(name, clues)
    if page and not entity.iri:
        clues = [("page", page[0].upper() + page[1:].replace("_", " ").replace(".", "")), *clues]
        keys.add(f"page {clues[0][1]}")
    local = entity.local and not page and (name.sort != PER or name.is_single)
    if local and name.sort != PER:  # "the Company"
        return Profile(label, entity.type, document=document_id)
    own = document_id if local else ""
    keys |= set() if local else {name.core}
    return Profile(label, entity.type, entity.iri, own, tuple(sorted(keys)), tuple(clues), names)


def _supported_keys(name: Name, clues: Sequence[Clue]) -> set[str]:
    """A surname or an acronym is too blunt a key by itself, so it goes with what could make it join."""
    if name.sort == PER:
        short, kinds = name.words[-1], ("employer", "office", *("calling", "near") * name.is_single)
    else:
        short, kinds = name.core if name.acronym else initials(name), (*TIES, "place")
        short *= name.sort == ORG and (name.acronym or len(short) > 2)
    return {f"{short} + {value}" for kind, value in clues if short and kind in kinds}


def _is_alias(alias: Name, name: Name) -> bool:
    """Whether a name could mean its entity outside the document, as "Voss" and "the Bank" could not."""
    if alias.core == name.core or alias.key in DEMONYMS:
        return False
    if name.sort == PER:
        return not alias.is_single
    return alias.acronym or not (alias.is_single and (alias.common or alias.is_known_place))


def _best_label_first(group: Group, block: Sequence[Profile]) -> list[int]:
    """The label is a plain spelling of the commonest full name, with the commonest type."""
    if len(group.members) == 1:
        return group.members
    types = Counter(block[n].type for n in group.members)
    cores = Counter(read_name(block[n].label, block[n].type).core for n in group.members)
    paged = "page" in group.evidence

    def rank(n: int) -> tuple[object, ...]:
        profile = block[n]
        label, name = profile.label, read_name(profile.label, profile.type)
        everyday = name.sort == PER and len(name.words) == 2 and len(name.words[0]) > 1
        return (
            profile.iri != group.iri,
            paged and "page" not in dict(profile.evidence),
            bool(profile.document),
            name.is_single,
            not everyday,
            -cores[name.core],
            -types[profile.type],
            -len(name.core),
            label.isupper() or label.islower(),
            len(name_key(label)),
            label.isascii(),
            n,
        )

    return sorted(group.members, key=rank)


def _plainest(namesakes: Sequence[Group]) -> Group | None:
    """The one whose IRI needs no suffix."""
    first, *others = sorted(namesakes, key=lambda group: -len(group.members))
    if not others:
        return first
    for group in namesakes:
        home = country_of(group.name.key)
        famous = home in group.evidence.get("country", ()) and (
            group.name.key not in REGIONS or group.name.key in group.evidence.get("region", ())
        )
        if group.undecided or famous:
            return group
    return first if len(first.members) >= _DOMINANT * sum(len(g.members) for g in others) else None


def _suffix(group: Group, namesakes: Sequence[Group]) -> str:
    for kind in _SUFFIXES:
        if values := group.evidence.get(kind):
            value = max(sorted(values), key=len)
            if kind == "page":
                return name_key(value).removeprefix(group.name.key).strip()
            if len(namesakes) > 20 or not any(
                value in g.evidence.get(kind, ()) for g in namesakes if g is not group
            ):
                return f"{kind}-{value}" if kind in ("born", "died", "created") else value
    return ""
