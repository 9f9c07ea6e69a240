"""Learning from people's verdicts: an accepted claim is a positive, and a rejected one a firm negative."""

from kbpop.plugin import Analysis, Entity, Example, Fact, Mention, Span
from kbpop.store.review import Judged, reviewed_documents
from kbpop.store.snapshot import Snapshot

from .parses import parse_cached


def reviewed_examples(snapshot: Snapshot) -> list[Example]:
    reviewed = list(reviewed_documents(snapshot))
    parsed = parse_cached([one.document for one in reviewed])
    return [_example(analysis, one.claims) for analysis, one in zip(parsed, reviewed, strict=True)]


def _example(parsed: Analysis, claims: list[Judged]) -> Example:
    ends = [
        (
            Mention(claim.subject_name.start, claim.subject_name.end, claim.subject_type),
            Mention(claim.object_name.start, claim.object_name.end, claim.object_type),
        )
        for claim in claims
    ]
    names = sorted({name for pair in ends for name in pair}, key=lambda name: name.start)
    number = {name: n for n, name in enumerate(names)}
    facts: dict[bool, set[Fact]] = {True: set(), False: set()}
    for claim, (subject, object_) in zip(claims, ends, strict=True):
        facts[claim.confirmed].add(Fact(number[subject], claim.relation, number[object_]))
    entities = tuple(Entity(parsed.text(name), name.type, (name,)) for name in names)
    return Example(
        Analysis(parsed.document, parsed.tokens, tuple(names), entities),
        facts=frozenset(facts[True]),
        doubted=frozenset(facts[False] - facts[True]),
        unmarked=(Span(0, len(parsed.document.text)),),
    )
