"""How far two independent labellings of the same passages agree: python -m recipe.agreement"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from sklearn.metrics import cohen_kappa_score

from .files import LABELS, read_lines
from .implied import with_implied

Record = dict[str, Any]


def twice(kind: str) -> list[tuple[Record, Record]]:
    first = {record["id"]: record for file in LABELS.glob(f"{kind}*.jsonl.gz") for record in read_lines(file)}
    return [(first[r["id"]], r) for r in read_lines(LABELS / f"second-{kind}.jsonl.gz") if r["id"] in first]


def names(record: Record) -> set[object]:
    return {(*span, entity["type"]) for entity in record["entities"] for span in entity["mentions"]}


def references(record: Record) -> set[object]:
    return {(end, e["mentions"][0][1]) for e in record["entities"] for _, end in e.get("references", ())}


def facts(record: Record, optional: bool = False) -> Iterator[tuple[object, Record]]:
    """Each fact under a key that does not depend on how its entities are numbered."""
    ends = {entity["id"]: entity["mentions"][0][1] for entity in record["entities"]}
    for fact in with_implied(
        record["facts"], {entity["id"]: entity["type"] for entity in record["entities"]}
    ):
        if bool(fact.get("optional")) == optional:
            pair = [ends[fact["subject"]], ends[fact["object"]]]
            symmetric = fact["relation"] in ("hasNeighbor", "isMarriedTo", "sibling")
            yield (fact["relation"], *(sorted(pair) if symmetric else pair)), fact


def stated(record: Record, other: Record) -> set[object]:
    """Less those that the other labelling calls optional."""
    return dict(facts(record)).keys() - dict(facts(other, optional=True)).keys()


def qualifiers(record: Record, other: Record) -> set[object]:
    """Of the facts that both labellings have."""
    shared = dict(facts(other))
    own = ((key, fact.get("qualifiers", {})) for key, fact in facts(record) if key in shared)
    return {(key, slot, str(value)) for key, found in own for slot, value in found.items()}


def f1(pairs: list[tuple[Record, Record]], items: Callable[[Record, Record], set[object]]) -> float:
    counts: Counter[str] = Counter()
    for one, other in pairs:
        first, second = items(one, other), items(other, one)
        counts.update(shared=2 * len(first & second), all=len(first) + len(second))
    return 100 * counts["shared"] / counts["all"]


def main() -> None:
    passages = twice("passages")
    print(f"{len(passages)} passages, F1 between the two labellings:")
    print(f"  names {f1(passages, lambda record, _: names(record)):.1f}")
    print(f"  references {f1(passages, lambda record, _: references(record)):.1f}")
    print(f"  facts {f1(passages, stated):.1f}")
    print(f"  qualifiers {f1(passages, qualifiers):.1f}")
    verdicts = [
        (claim[-1], again[-1])
        for one, other in twice("claims")
        for claim in one["claims"]
        for again in other["claims"]
        if claim[:-1] == again[:-1]
    ]
    same = 100 * sum(first == second for first, second in verdicts) / len(verdicts)
    kappa = cohen_kappa_score(*zip(*verdicts, strict=True))
    print(f"{len(verdicts)} claims: {same:.1f}% have the same verdict, and Cohen's kappa is {kappa:.2f}")


if __name__ == "__main__":
    main()
