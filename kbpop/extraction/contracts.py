"""Checks on what plugins return. Each raises ValueError, saying what is wrong."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise

from kbpop.plugin import Analysis, Claim, Entity, KbpopError, Mention, PluginError, Span

_DATE = re.compile(r"-?\d{4,}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")

on_entry: ContextVar[Callable[[str], None] | None] = ContextVar("on_entry", default=None)
"""Told each plugin's name before it runs, so that one that kills its process can be named."""


@contextmanager
def blaming(plugin: str) -> Iterator[None]:
    """Put a plugin's name on whatever goes wrong in it."""
    if watcher := on_entry.get():
        watcher(plugin)
    try:
        yield
    except KbpopError:
        raise
    except Exception as error:
        raise PluginError(f"plugin '{plugin}' failed: {type(error).__name__}: {error}") from error


def checked_mentions(analysis: Analysis, mentions: Iterable[Mention]) -> list[Mention]:
    """The mentions, in order."""
    tokens = analysis.tokens
    mentions = list(mentions)
    for mention in mentions:
        if not isinstance(mention, Mention):
            raise ValueError(f"{mention!r} is not a Mention")
        if not (type(mention.start) is type(mention.end) is int):
            raise ValueError(f"the offsets of {mention} are not of type int")
        if not (0 <= mention.start < mention.end <= len(analysis.document.text) and tokens.covering(mention)):
            raise ValueError(f"the span {mention.start}-{mention.end} covers no word of the text")
        if tokens.span(tokens.covering(mention)) != Span(mention.start, mention.end) and (
            word := analysis.document.word_cut_by(mention)
        ):
            raise ValueError(
                f"the span {mention.start}-{mention.end} cuts the word '{word}'. "
                "Offsets count the code points of the document's text, and the end is exclusive"
            )
        if tokens.sentence_at(mention.start) != tokens.sentence_at(mention.end - 1):
            raise ValueError(f"the span {mention.start}-{mention.end} runs past the end of its sentence")
    mentions.sort(key=lambda mention: mention.start)
    for one, other in pairwise(mentions):
        if one.overlaps(other):
            raise ValueError(f"the spans {one.start}-{one.end} and {other.start}-{other.end} overlap")
    return mentions


def checked_entities(analysis: Analysis, entities: Iterable[Entity]) -> tuple[Entity, ...]:
    entities = tuple(entities)
    for entity in entities:
        if not isinstance(entity, Entity):
            raise ValueError(f"{entity!r} is not an Entity")
        if not any(mention.kind == "name" for mention in entity.mentions):
            raise ValueError(f"the entity '{entity.label}' has no name among its mentions")
    checked_mentions(analysis, (mention for entity in entities for mention in entity.mentions))
    return entities


def checked_claims(analysis: Analysis, claims: Iterable[Claim], relations: Container[str]) -> list[Claim]:
    claims = list(claims)
    for claim in claims:
        if not isinstance(claim, Claim):
            raise ValueError(f"{claim!r} is not a Claim")
        if claim.relation not in relations:
            raise ValueError(f"<{claim.relation}> is not among its relations")
        if not 0 <= claim.confidence <= 1:
            raise ValueError(f"the confidence {claim.confidence} is not between 0 and 1")
        for mention in claim.subject, claim.object:
            if mention not in analysis.entity_number:
                raise ValueError(f"{mention} belongs to no entity of the document")
    return claims


def checked_verdicts(analysis: Analysis, claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """A verifier may change a claim's confidence and qualifiers, and nothing else."""
    claims = checked_claims(analysis, claims, {claim.relation for claim in analysis.claims})
    given = {(claim.subject, claim.relation, claim.object) for claim in analysis.claims}
    for claim in claims:
        if (claim.subject, claim.relation, claim.object) not in given:
            raise ValueError(f"{claim} is not among the claims that it was given")
        for date in filter(None, (claim.qualifiers.start, claim.qualifiers.end, claim.qualifiers.at)):
            if not _DATE.fullmatch(date):
                raise ValueError(f"the qualifier '{date}' is not a date such as 2016, 2019-05 or 2019-05-31")
    return tuple(claims)
