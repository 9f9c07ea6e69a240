"""From mentions to entities: group the names, link them to the KB, add references to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from kbpop.plugin import LITERAL_TYPES, UNTYPED, Analysis, Entity, Knowledge, Linker, Mention

from .antecedents import CHOOSER, Chooser
from .choice import link_to_kb
from .descriptions import describe
from .full_names import spell_out
from .grouping import group
from .labels import label, without_article
from .lexicon import LOC, PER, SORTS
from .narrators import find_narrators
from .places import name_towns_after_states
from .references import References
from .referents import Referent, read_name
from .retyping import evident_sort
from .teams import name_national_teams
from .trimming import is_generic, trimmed


@dataclass
class NamesLinker(Linker):
    """Resolves short names, pronouns and descriptions, and links to the KB where it is sure."""

    name: ClassVar[str] = "names"

    def link(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Entity]]:
        return [entities_of(analysis, kb) for analysis in batch]


def entities_of(analysis: Analysis, kb: Knowledge, chooser: Chooser = CHOOSER) -> list[Entity]:
    names = []
    literals: dict[object, list[Mention]] = {}
    for mention in analysis.mentions:
        if mention.type in LITERAL_TYPES:
            literals.setdefault((mention.type, mention.value or analysis.text(mention)), []).append(mention)
        elif (kept := trimmed(analysis, mention)) and (name := read_name(analysis, kept)):
            names.append(name)
    name_national_teams(names, analysis.tokens)
    spell_out(names, analysis.tokens)
    name_towns_after_states(names, analysis.tokens)
    referents = [referent for referent in group(analysis, names, kb) if not is_generic(referent)]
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
    narrators = find_narrators(analysis, referents)
    References(analysis, referents, narrators, chooser).resolve()
    entities = [_entity(referent) for referent in referents]
    if (author := narrators.person) and not author.names and author.references:
        entities.append(_unnamed_author(author, kb))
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
    mentions += referent.references
    mentions.sort(key=lambda mention: mention.start)
    local = referent.local and not referent.iri
    return Entity(without_article(referent), referent.type, tuple(mentions), referent.iri, local=local)


def _unnamed_author(author: Referent, kb: Knowledge) -> Entity:
    """An author whom the text never names. The first "I" stands in for the name."""
    type_ = PER if PER in kb.ontology.classes else UNTYPED
    first, *others = (Mention(m.start, m.end, type_, m.kind) for m in author.references)
    return Entity(author.label, type_, (replace(first, kind="name"), *others), local=author.local)
