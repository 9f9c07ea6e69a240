"""Context features: a linear kernel that is added to the paper's.

A template joins traits. A trait that ends in 1 or 2 is the first or second mention's, `#` stands for
each in turn, and the others are the pair's. A bag may come last, and gives a feature for each member.
"""

from functools import cache

import numpy as np

from .arrays import Array, Features, Ragged, code, compiled, key, mix
from .table import Table
from .traits import Reading

_TEMPLATES = """
    type1 type2, type1 type2 kind1 kind2, type1 type2 topic1 topic2, type1 type2 shared,
    type1 type2 distance, type1 type2 others, type1 type2 rivals, type1 type2 rank1 rank2,
    type1 type2 place2 topic1, type1 type2 apart, type1 type2 mentions#, type1 type2 age# topic1,
    type1 type2 length, type1 type2 role1 role2,
    name#, words#, endings#, first#, last#, ending#, type# shape#, tag# article#, last1 last2,
    type2 last1, type1 last2, type1 shape2, type2 shape1, tag1 tag2 type1 type2,
    noun#, adjunct#, noun1 type2, noun2 type1, noun1 noun2, noun1 leada2 type2, noun1 verb2, noun1 tag2,
    type# lefta#, lefta# leftb#, lefta# leftb# leftc#, type# righta#, righta# rightb#,
    righta# rightb# rightc#, type# lefta# righta#, type1 type2 leada#, leada# leadb#, type1 type2 leadb#,
    righta1 lefta2 type1 type2, lefta1 righta2, type# role# head#, head# grandhead#, type1 type2 verb#,
    type1 type2 grandhead#, verb# head# type#, subject2 verb2, subject2 type1 type2, children#,
    near#, before1, after2,
    phrase, phrase type1 type2, phrase lefta1, phrase righta2, phrase type1 type2 righta2,
    gap, type1 type2 gap, gappairs,
    path, path type1 type2, arrows, arrows type1 type2, core, core type1 type2, corearrows type1 type2,
    core topic1, core last#, core noun#, summit, summit type1 type2,
    edges, type1 type2 edges, edgepairs, type2 edgepairs, arrowtriples, steps, type1 type2 steps, modifiers,
    classes#, fields#, field1 field2, field# type1 type2, field# steps, field1 leada2, field2 leada2,
    nounclass#, nounfield# type1 type2, nounfield1 field2, nounfield1 leada2, nounfield1 verbclass2,
    verbclass# head# type#, nearclasses#, gapclasses, classcore type1 type2, classedges
"""


@cache
def _templates() -> list[list[str]]:
    written = _TEMPLATES.split(",")
    return [t.replace("#", side).split() for t in written for side in ("12" if "#" in t else "1")]


def context_map(table: Table, weight: float) -> Features:
    """Each template weighs the same, and a remote pair shares no feature with one in a sentence."""
    reading = Reading(table)
    traits = reading.of_pairs()
    for name, trait in reading.of_mentions().items():
        traits[f"{name}1"], traits[f"{name}2"] = trait.take(table.first), trait.take(table.second)
    bags = {name: trait for name, trait in traits.items() if isinstance(trait, Ragged)}
    plain = {name: trait for name, trait in traits.items() if not isinstance(trait, Ragged)}
    pool = np.concatenate([bag.values for bag in bags.values()])
    bases = np.cumsum([0, *(len(bag.values) for bag in bags.values())])[:-1, None]
    starts, stops = (np.array([bag[end] for bag in bags.values()]) + bases for end in (1, 2))
    singles = np.stack([np.zeros(len(table), np.int64), *plain.values()], axis=1)
    plan = _plan(("", *plain), tuple(bags))
    return Features(*_join(plan, singles, pool, starts, stops, table.remote, (weight / len(plan)) ** 0.5))


@cache
def _plan(singles: tuple[str, ...], bags: tuple[str, ...]) -> Array:
    """For each template: its code, its bag or -1, then its single traits, padded with the empty one."""
    plan = np.zeros((len(_templates()), 2 + max(map(len, _templates()))), np.int64)
    for row, names in zip(plan, _templates(), strict=True):
        row[:2] = code(" ".join(names)), bags.index(names[-1]) if names[-1] in bags else -1
        numbers = [singles.index(name) for name in names if name not in bags]
        row[2 : 2 + len(numbers)] = numbers
    return plan


@compiled
def _join(
    plan: Array, singles: Array, pool: Array, starts: Array, stops: Array, remote: Array, value: float
) -> tuple[Array, Array, Array]:
    room = 0
    for template in range(len(plan)):
        bag = plan[template, 1]
        for pair in range(len(singles)):
            room += 1 if bag < 0 else stops[bag, pair] - starts[bag, pair]
    values, keys = np.empty(room, np.float32), np.empty(room, np.int32)
    bounds = np.zeros(len(singles) + 1, np.int64)
    size = 0
    for pair in range(len(singles)):
        for template in range(len(plan)):
            feature, bag = plan[template, 0] + remote[pair], plan[template, 1]
            for column in range(2, plan.shape[1]):
                if plan[template, column] == 0:
                    break
                feature = mix(feature, singles[pair, plan[template, column]])
            if bag < 0:
                values[size], keys[size], size = value, key(feature), size + 1
                continue
            share = value / np.sqrt(np.sqrt(stops[bag, pair] - starts[bag, pair]))
            for at in range(starts[bag, pair], stops[bag, pair]):
                values[size], keys[size], size = share, key(mix(feature, pool[at])), size + 1
        bounds[pair + 1] = size
    return values, keys, bounds
