"""Giving examples the entities that ingesting would see: with values, pronouns, and the unmarked names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from kbpop.extraction import stages
from kbpop.plugin import (
    LITERAL_TYPES,
    Analysis,
    Entity,
    Example,
    Fact,
    Knowledge,
    Linker,
    Mention,
    Recogniser,
)


class ProperNouns(Recogniser):
    """Stands in for a recogniser that has yet to be trained."""

    name = "proper nouns"

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Mention]]:
        return [list(self._runs(analysis)) for analysis in batch]

    def _runs(self, analysis: Analysis) -> Iterable[Mention]:
        tokens = analysis.tokens
        for sentence in tokens.sentences:
            for proper, run in groupby(sentence, lambda t: tokens.tags[t].startswith("NNP")):
                if proper and (own := list(run)):
                    yield Mention(tokens.starts[own[0]], tokens.ends[own[-1]])


def complete(
    examples: Sequence[Example], recognisers: Sequence[Recogniser], linker: Linker, kb: Knowledge
) -> list[Example]:
    """The first recogniser fills unmarked stretches; the others, which find literals, run everywhere."""
    analyses = [example.analysis for example in examples]
    partial = [bool(example.unmarked or example.distant) for example in examples]
    filled = iter(stages.recognise([a for a, p in zip(analyses, partial, strict=True) if p], recognisers, kb))
    valued = iter(
        stages.recognise([a for a, p in zip(analyses, partial, strict=True) if not p], recognisers[1:], kb)
    )
    found = [next(filled if p else valued).mentions for p in partial]
    merged = [
        Analysis(a.document, a.tokens, _merged(example, mentions))
        for a, example, mentions in zip(analyses, examples, found, strict=True)
    ]
    return [
        _regrouped(example, linked) if p else _with_references(example, linked)
        for example, linked, p in zip(examples, stages.link(merged, linker, kb), partial, strict=True)
    ]


def _merged(example: Example, found: Sequence[Mention]) -> tuple[Mention, ...]:
    """The given mentions, with the type and value that they lack, and those found between them."""
    given = example.analysis.mentions
    merged = []
    for mention in given:
        near = stages.touching(found, mention.start, mention.end)
        twin = max(near, key=lambda m: min(m.end, mention.end) - max(m.start, mention.start), default=mention)
        if not mention.type and 2 * (twin.end - twin.start) >= mention.end - mention.start:
            mention = replace(mention, type=twin.type)
        merged.append(replace(mention, value=twin.value) if mention.type == twin.type else mention)
    if example.unmarked or example.distant:
        merged += [mention for mention in found if not stages.touching(given, mention.start, mention.end)]
    return tuple(sorted(merged, key=lambda mention: mention.start))


def _with_references(example: Example, linked: Analysis) -> Example:
    """Keep the labelled grouping, and add each pronoun to the entity of the name that it stands for."""
    given = example.analysis
    number = {mention.start: n for mention, n in given.entity_number.items()}
    valued = {mention.start: mention for mention in linked.mentions}
    groups = [
        [valued.get(mention.start, mention) for mention in entity.mentions] for entity in given.entities
    ]
    taken = sorted(given.entity_number, key=lambda mention: mention.start)
    for mention in linked.entity_number:
        if mention.kind != "name" and not stages.touching(taken, mention.start, mention.end):
            n = number.get(linked.name_for(mention).start)
            if n is not None and given.entities[n].type not in LITERAL_TYPES:
                groups[n].append(replace(mention, type=given.entities[n].type))
    entities = tuple(_entity(entity, group) for entity, group in zip(given.entities, groups, strict=True))
    return replace(example, analysis=replace(linked, entities=entities))


def _entity(entity: Entity, mentions: list[Mention]) -> Entity:
    value = max((m.value for m in mentions if m.value), key=lambda value: len(value.lexical), default=None)
    return replace(entity, mentions=tuple(sorted(mentions, key=lambda mention: mention.start)), value=value)


def _regrouped(example: Example, linked: Analysis) -> Example:
    """Take the linker's grouping, and move the facts over to it."""
    mentions = sorted(linked.entity_number, key=lambda mention: mention.start)
    entities = list(linked.entities)
    number = []
    for entity in example.analysis.entities:
        near = (t for m in entity.mentions for t in stages.touching(mentions, m.start, m.end))
        if votes := Counter(linked.entity_number[mention] for mention in near):
            number.append(votes.most_common(1)[0][0])
        else:  # an unresolved pronoun, whose wording is still worth learning
            number.append(len(entities))
            entities.append(entity)

    def moved(facts: frozenset[Fact]) -> frozenset[Fact]:
        renumbered = (Fact(number[f.subject], f.relation, number[f.object]) for f in facts)
        return frozenset(fact for fact in renumbered if fact.subject != fact.object)

    return replace(
        example,
        analysis=replace(linked, entities=tuple(entities)),
        facts=moved(example.facts),
        unsure=moved(example.unsure),
        doubted=moved(example.doubted),
    )
