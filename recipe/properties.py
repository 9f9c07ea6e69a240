"""Public sentences of many relations, as claims for the verifier: true ones, and false ones beside them."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from kbpop.extraction.parser import shared_parser
from kbpop.extraction.stages import touching
from kbpop.plugin import Analysis, Claim, Document, Example, Judgement, Mention, Span
from kbpop.training.completion import ProperNouns
from kbpop.training.parallel import batches

from . import EMPTY
from .examples import spread
from .files import keep, read_lines
from .records import Record
from .wordings import Properties, with_mentions

BY_PEOPLE, DISTANT = 1.0, 0.9
"""The truth of a fact that people labelled, and of one that was only matched or generated."""
UNLISTED, DENIED = 0.02, 0.0
_SETS = {"webred": BY_PEOPLE, "semeval": BY_PEOPLE} | dict.fromkeys(
    ("zsre", "wita", "kelm", "tekgen", "wiki-zsl"), DISTANT
)
_PER_PROPERTY = {BY_PEOPLE: 500, DISTANT: 70}
_SYMMETRIC = frozenset("P26 P47 P190 P197 P451 P460 P461 P530 P1038 P1327 P1889 P3373".split())
_LONGEST = 400


def properties(data: Path, work: Path, out: Path) -> None:
    """A sample of each property's sentences, with claims in the property's words."""
    known, taken = Properties(data), Counter[tuple[str, float]]()
    sets = [(data / "relations" / f"{name}.jsonl.gz", truth) for name, truth in _SETS.items()]
    chosen = []
    for path, truth in ((work / "labelled" / "pairs.jsonl", BY_PEOPLE), *sets):
        for record in read_lines(path):
            facts = record["source_facts"] or record.get("source_denied", [])[:1]
            ids = [id_ for _, id_, _ in facts if id_ in known.by_id]
            if (
                ids
                and len(record["text"]) < _LONGEST
                and min(taken[i, truth] for i in ids) < _PER_PROPERTY[truth]
            ):
                taken.update((id_, truth) for id_ in ids)
                chosen.append((record, truth))
    spread(
        _shard, ((data, out / f"{n}.pickle", own) for n, own in enumerate(batches(chosen, lambda _: 1, 1500)))
    )


def _shard(task: tuple[Path, Path, list[tuple[Record, float]]]) -> None:
    data, path, chosen = task
    known, draw = Properties(data), random.Random(path.name)
    parsed = shared_parser().parse([Document(record["text"]) for record, _ in chosen])
    names = ProperNouns().recognise(parsed, EMPTY)
    examples = []
    for (record, truth), analysis, found in zip(chosen, parsed, names, strict=True):
        marked = _marked(record, analysis)
        taken = sorted((m for own in marked.values() for m in own), key=lambda mention: mention.start)
        others = [name for name in found if not touching(taken, name.start, name.end)]
        judgements = tuple(_judgements(record, truth, marked, others, known, draw))
        examples.append(Example(with_mentions(analysis, [*taken, *others]), judgements=judgements))
    keep(examples, path)


def _marked(record: Record, analysis: Analysis) -> dict[str, list[Mention]]:
    marked: dict[str, list[Mention]] = {}
    for entity in record["entities"]:
        for span in (Span(*pair) for pair in entity["mentions"]):
            if analysis.tokens.covering(span) and not any(
                m.overlaps(span) for own in marked.values() for m in own
            ):
                marked.setdefault(entity["id"], []).append(Mention(span.start, span.end))
    return marked


def _judgements(
    record: Record,
    truth: float,
    marked: dict[str, list[Mention]],
    others: list[Mention],
    known: Properties,
    draw: random.Random,
) -> Iterator[Judgement]:
    """For each fact: itself, and some of its reverse, another relation, and another name in one place."""

    def usable(facts: list[list[str]], most: int) -> list[tuple[Mention, str, Mention]]:
        found = []
        for s, id_, o in facts:
            if id_ in known.by_id and s != o and s in marked and o in marked:
                subject, object_ = min(
                    product(marked[s], marked[o]), key=lambda p: abs(p[0].start - p[1].start)
                )
                found.append((subject, id_, object_))
        return draw.sample(found, min(most, len(found)))

    def judgement(subject: Mention, id_: str, object_: Mention, truth: float) -> Judgement:
        return Judgement(Claim(subject, known.wording(id_, draw), object_, 0.5), truth)

    for subject, id_, object_ in usable(record["source_facts"], 2):
        yield judgement(subject, id_, object_, truth)
        if known.by_id[id_]["datatype"] == "item" and draw.random() < 0.4:
            yield judgement(object_, id_, subject, truth if id_ in _SYMMETRIC else DENIED)
        if draw.random() < 0.5 and (other := known.similar(id_, draw)) != id_:
            yield judgement(subject, other, object_, UNLISTED)
        if others and draw.random() < 0.5:
            ends = (draw.choice(others), object_) if draw.random() < 0.5 else (subject, draw.choice(others))
            yield judgement(ends[0], id_, ends[1], UNLISTED)
    for denied in usable(record.get("source_denied", []), 1):
        yield judgement(*denied, DENIED)
