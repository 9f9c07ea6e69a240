"""How strongly what the documents say of two entities tells for or against their being one, in log odds."""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from kbpop_linking.lexicon import LOC, MISC, ORG, PER

from .lexicon import SECOND_CAREERS
from .names import Name

Evidence = Mapping[str, Set[str]]
"""The values of each kind."""

DECISIVE = -20.0
TIES = ("employer", "maker", "with")
"""The kinds whose values are other people, organisations and works."""
_SHARED_TIE = 1.75


class Weights(NamedTuple):
    shared: float
    different: float


_DATES = {"born": Weights(2.5, DECISIVE), "died": Weights(2.5, -3.5), "created": Weights(1.5, -2.25)}
_WEIGHTS = {
    PER: {
        "birthplace": Weights(1.5, -0.75),
        "place": Weights(1.25, -0.5),
        "country": Weights(0.25, -0.75),
        "employer": Weights(0.75, -0.75),
        "office": Weights(2, 0),
        "near": Weights(1, 0),
        "calling": Weights(1, -2.25),
    },
    ORG: {"place": Weights(1.5, -1.25), "country": Weights(0.5, -1.25), "legal form": Weights(0, -2.25)},
    LOC: {"country": Weights(1, -5), "region": Weights(2, -5), "district": Weights(2, -2.25)},
    MISC: {"maker": Weights(0.75, -2.25), "country": Weights(0.25, -0.5)},
}
_SECOND_CAREER = -1.25
_SETTING = Weights(1, -0.75)


def weigh(name: Name, one: Evidence, other: Evidence) -> Iterator[tuple[float, str]]:
    """Each kind of evidence that both sides have, with its weight. `name` is the first side's."""
    weights = _WEIGHTS.get(name.sort, {})
    for kind, values in one.items():
        if not (others := other.get(kind)):
            continue
        if kind in _DATES:
            agree = any(a.startswith(b) or b.startswith(a) for a in values for b in others)
            yield _DATES[kind][not agree], kind
        elif kind in weights and not values.isdisjoint(others):
            yield weights[kind].shared, kind
        elif kind == "calling" and (values <= SECOND_CAREERS or others <= SECOND_CAREERS):
            yield _SECOND_CAREER, kind
        elif kind in weights:
            yield weights[kind].different, kind
    for kind in TIES:
        if kind in one and any(not one[kind].isdisjoint(other.get(theirs, ())) for theirs in TIES):
            yield _SHARED_TIE, "ties"
            break
    if ("died" in one and _dies_before(one, other)) or ("died" in other and _dies_before(other, one)):
        yield DECISIVE, "lifetime"
    if "setting" in one and "country" not in one:
        for kind in "country", "region":
            if kind in other and not one["setting"].isdisjoint(other[kind]):
                yield _SETTING.shared, "setting"
            elif kind in other and kind == "country":
                yield _SETTING.different, "setting"


def _dies_before(one: Evidence, other: Evidence) -> bool:
    return "born" in other and max(map(_year, one["died"])) < min(map(_year, other["born"]))


def _year(date: str) -> int:
    return int(date[: 4 + date.startswith("-")])
