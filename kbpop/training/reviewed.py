"""Learning from people's verdicts: an accepted claim is a positive, and a rejected one a firm negative."""

from kbpop.plugin import Analysis, Entity, Example, Fact, Mention, Span
from kbpop.store import Snapshot, documents, facts
from kbpop.store.facts import Standing
from kbpop.store.records import DocumentRecord, End

from .parses import parse_cached


def reviewed_examples(snapshot: Snapshot) -> list[Example]:
    """Relations are in the store's vocabulary. A claim that has changed since its verdict is left out."""
    numbers = facts.judged_documents(snapshot.db)
    records = [documents.load(snapshot.db, number) for number in numbers]
    parsed = parse_cached([record.document for record in records])
    standings = (facts.standings_in(snapshot.db, number) for number in numbers)
    return list(map(_example, parsed, records, standings))


def _example(parsed: Analysis, record: DocumentRecord, standings: dict[str, Standing]) -> Example:
    def name_of(end: End) -> Mention:
        return Mention(end.start, end.end, record.entities[end.entity].type)

    claims = [c for c in record.claims if standings[c.key].decision and not standings[c.key].changed]
    ends = [(name_of(claim.subject), name_of(claim.object)) for claim in claims]
    names = sorted({name for pair in ends for name in pair}, key=lambda name: name.start)
    number = {name: n for n, name in enumerate(names)}
    judged: dict[str, set[Fact]] = {"accept": set(), "reject": set()}
    for claim, (subject, object_) in zip(claims, ends, strict=True):
        judged[standings[claim.key].decision].add(Fact(number[subject], claim.relation, number[object_]))
    entities = tuple(Entity(parsed.text(name), name.type, (name,)) for name in names)
    return Example(
        Analysis(parsed.document, parsed.tokens, tuple(names), entities),
        facts=frozenset(judged["accept"]),
        doubted=frozenset(judged["reject"] - judged["accept"]),
        unmarked=(Span(0, len(parsed.document.text)),),
    )
