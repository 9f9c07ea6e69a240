"""The stages from parsed documents to claims. Training and ingesting share them."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kbpop.plugin import (
    Analysis,
    Claim,
    Entity,
    Extractor,
    Knowledge,
    Linker,
    Mention,
    Ontology,
    Recogniser,
    Verifier,
    ZeroShot,
)

from .contracts import blaming, checked_claims, checked_entities, checked_mentions, checked_verdicts


def recognise(batch: Sequence[Analysis], recognisers: Iterable[Recogniser], kb: Knowledge) -> list[Analysis]:
    """Fill in the mentions. A later recogniser's mention stands only where it covers all that it touches."""
    found: list[list[Mention]] = [[] for _ in batch]
    for recogniser in recognisers:
        with blaming(recogniser.name):
            results = zip(batch, found, recogniser.recognise(batch, kb), strict=True)
            found = [_widened(earlier, checked_mentions(a, own)) for a, earlier, own in results]
    return [replace(a, mentions=tuple(mentions)) for a, mentions in zip(batch, found, strict=True)]


def link(batch: Sequence[Analysis], linker: Linker, kb: Knowledge) -> list[Analysis]:
    """Fill in the entities. The mentions become their names, since a linker may trim and drop some."""
    with blaming(linker.name):
        results = zip(batch, linker.link(batch, kb), strict=True)
        linked = [(a, checked_entities(a, entities)) for a, entities in results]
    return [replace(a, mentions=_names(entities), entities=entities) for a, entities in linked]


def extract(
    batch: Sequence[Analysis], extractors: Iterable[Extractor], ontology: Ontology
) -> list[Mapping[str, list[Claim]]]:
    """Each document's raw claims, by extractor. A zero-shot one is shown those of the others."""
    claims: list[dict[str, list[Claim]]] = [{} for _ in batch]
    for extractor in extractors:
        with blaming(extractor.name):
            relations = set(extractor.relations)
            given = list(map(with_raw_claims, batch, claims)) if isinstance(extractor, ZeroShot) else batch
            for analysis, own, found in zip(batch, claims, extractor.extract(given, ontology), strict=True):
                own[extractor.name] = checked_claims(analysis, found, relations)
    return list(claims)


def with_raw_claims(analysis: Analysis, claims: Mapping[str, list[Claim]]) -> Analysis:
    return analysis.with_claims([*analysis.claims, *(claim for own in claims.values() for claim in own)])


def verify(batch: Sequence[Analysis], verifier: Verifier, ontology: Ontology) -> list[Analysis]:
    with blaming(verifier.name):
        results = zip(batch, verifier.verify(batch, ontology), strict=True)
        return [a.with_claims(checked_verdicts(a, claims)) for a, claims in results]


def touching(mentions: Sequence[Mention], start: int, end: int) -> list[Mention]:
    """Those of some ordered, disjoint mentions that overlap a stretch."""
    first = last = bisect_right(mentions, start, key=lambda mention: mention.end)
    while last < len(mentions) and mentions[last].start < end:
        last += 1
    return list(mentions[first:last])


def _names(entities: Iterable[Entity]) -> tuple[Mention, ...]:
    names = (mention for entity in entities for mention in entity.mentions if mention.kind == "name")
    return tuple(sorted(names, key=lambda mention: mention.start))


def _widened(earlier: list[Mention], later: list[Mention]) -> list[Mention]:
    """So "March 1851" replaces the name "March", but "2004" leaves "2004 Olympics" alone."""
    merged = set(earlier)
    for mention in later:
        touched = touching(earlier, mention.start, mention.end)
        if all(mention.start <= other.start and other.end <= mention.end for other in touched):
            merged.difference_update(touched)
            merged.add(mention)
    return sorted(merged, key=lambda mention: mention.start)
