"""From mentions to entities: group the names, link them to the KB, add references to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from kbpop.plugin import LITERAL_TYPES, Analysis, Entity, Knowledge, Linker, Mention

from .choice import link_to_kb
from .descriptions import describe
from .grouping import group
from .labels import label
from .lexicon import LOC, SORTS
from .references import References
from .referents import Referent, read_name
from .retyping import evident_sort
from .teams import name_national_teams


@dataclass
class NamesLinker(Linker):
    """Resolves short names, pronouns and descriptions, and links to the KB where it is sure."""

    name: ClassVar[str] = "names"

    def link(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Entity]]:
        return [_entities(analysis, kb) for analysis in batch]


def _entities(analysis: Analysis, kb: Knowledge) -> list[Entity]:
    names = []
    literals: dict[object, list[Mention]] = {}
    for mention in analysis.mentions:
        if mention.type not in LITERAL_TYPES and (name := read_name(analysis, mention)):
            names.append(name)
        else:
            literals.setdefault((mention.type, mention.value or analysis.text(mention)), []).append(mention)
    name_national_teams(names, analysis.tokens)
    referents = group(analysis, names, kb)
    for referent in referents:
        if referent.country:
            referent.sort, referent.type = LOC, LOC if LOC in kb.ontology.classes else referent.type
        elif (
            referent.type in SORTS
            and (sort := evident_sort(referent, analysis.tokens)) in kb.ontology.classes
        ):
            referent.sort = referent.type = sort
        describe(referent, analysis.tokens)
    label(referents)
    link_to_kb(referents, analysis.tokens, kb)
    referents = _one_for_each_iri(referents)
    References(analysis, referents).resolve()
    entities = [_entity(referent) for referent in referents]
    entities += (
        Entity(analysis.text(same[0]), same[0].type, tuple(same), same[0].iri, same[0].value)
        for same in literals.values()
    )
    return sorted(entities, key=lambda entity: entity.mentions[0].start)


def _one_for_each_iri(referents: Sequence[Referent]) -> list[Referent]:
    kept: dict[object, Referent] = {}
    for referent in referents:
        first = kept.setdefault(referent.iri or referent, referent)
        if first is not referent:
            for name in referent.names:
                first.add(name)
            first.label = first.label if first.country else max(first.label, referent.label, key=len)
            first.nouns |= referent.nouns
    return list(kept.values())


def _entity(referent: Referent) -> Entity:
    mentions = [name.mention for name in referent.names]
    mentions += (Mention(m.start, m.end, referent.type, m.kind) for m in referent.references)
    mentions.sort(key=lambda mention: mention.start)
    local = referent.local and not referent.iri
    return Entity(referent.label, referent.type, tuple(mentions), referent.iri, local=local)
