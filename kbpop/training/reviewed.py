"""Learning from people's verdicts: accepted and added claims are positives, rejected ones negatives."""

from collections.abc import Collection, Iterator

from kbpop.inference.wording import occurrences
from kbpop.plugin import Analysis, Claim, Entity, Example, Fact, Judgement, Mention, Qualifiers, Span
from kbpop.store import Snapshot, documents, facts
from kbpop.store.facts import Standing
from kbpop.store.records import ClaimRecord, DocumentRecord, End, given
from kbpop.store.vocabulary import value_of

from .parses import parse_cached


def reviewed_examples(snapshot: Snapshot) -> list[Example]:
    """Relations are in the store's vocabulary. A claim that has changed since its verdict is left out.

    So is the losing side of a conflict, which its passage may well state.
    """
    numbers = facts.judged_documents(snapshot.db)
    records = [documents.load(snapshot.db, number) for number in numbers]
    parsed = parse_cached([record.document for record in records])
    settled = {verdict.id for verdict in snapshot.verdicts if verdict.choice == "settle"}
    return [
        _example(analysis, record, facts.standings_in(snapshot.db, number), settled)
        for analysis, record, number in zip(parsed, records, numbers, strict=True)
    ]


def _example(
    parsed: Analysis, record: DocumentRecord, standings: dict[str, Standing], settled: Collection[int]
) -> Example:
    def mention(end: End) -> Mention:
        return Mention(end.start, end.end, record.entities[end.entity].type)

    def with_decision(decision: str) -> list[ClaimRecord]:
        found = (claim for claim in record.claims if not standings[claim.key].changed)
        return [claim for claim in found if standings[claim.key].decision == decision]

    accepted = with_decision("accept")[::-1]  # a person's own come last, and have the right boundaries
    rejected = [claim for claim in with_decision("reject") if standings[claim.key].verdict not in settled]
    names: list[Mention] = []
    for name in (mention(end) for claim in accepted + rejected for end in (claim.subject, claim.object)):
        if not any(name.overlaps(other) for other in names):
            names.append(name)
    names.sort(key=lambda name: name.start)
    number = {Span(name.start, name.end): n for n, name in enumerate(names)}

    def stated(claims: list[ClaimRecord]) -> Iterator[tuple[Fact, ClaimRecord]]:
        for claim in claims:
            subject, object_ = (number.get(Span(end.start, end.end)) for end in (claim.subject, claim.object))
            if subject is not None and object_ is not None:
                yield Fact(subject, claim.relation, object_), claim

    def judgement(fact: Fact, claim: ClaimRecord) -> Judgement:
        """The times that settle a conflict need not be the passage's."""
        qualifiers = Qualifiers() if standings[claim.key].verdict in settled else claim.qualifiers
        ends = names[fact.subject], names[fact.object]
        found = Claim(ends[0], claim.relation, ends[1], 1.0, qualifiers=Qualifiers(ended=qualifiers.ended))
        return Judgement(found, 1.0, tuple(_places(qualifiers, Span(claim.start, claim.end), record)))

    true = frozenset(fact for fact, _ in stated(accepted))
    entities = tuple(Entity(parsed.text(name), name.type, (name,)) for name in names)
    return Example(
        Analysis(parsed.document, parsed.tokens, tuple(names), entities),
        facts=true,
        doubted=frozenset(fact for fact, _ in stated(rejected)) - true,
        unmarked=(Span(0, len(parsed.document.text)),),
        judgements=tuple(judgement(*pair) for pair in stated(accepted)),
    )


def _places(qualifiers: Qualifiers, passage: Span, record: DocumentRecord) -> Iterator[tuple[str, Span]]:
    """Where in the passage each qualifier stands, if it does."""
    dates = {
        value_of(record.entities[m.entity].term).lexical: Span(m.start, m.end)
        for m in record.mentions
        if passage.start <= m.start < passage.end and record.entities[m.entity].is_value
    }
    for name, value in given(qualifiers).items():
        if name == "role":
            found = next(occurrences(str(value), record.document[passage]), None)
            yield from [(name, Span(passage.start + found.start, passage.start + found.end))] if found else ()
        elif value in dates:
            yield name, dates[str(value)]
