"""The facts that follow from the labelled ones, which name only the narrowest relation and nearest place."""

from collections.abc import Iterator, Mapping
from typing import Any

Fact = dict[str, Any]

# What each relation implies. "~" reverses it, and "?" makes it optional.
_IMPLIES = {
    "architect author developer founder performer screenwriter": "~created",
    "lyricist": "~created ?~wroteMusicFor",
    "manufacturer publisher": "?~created",
    "productionCompany": "~produced ?~created",
    "directed notableWork produced wroteMusicFor": "?created",
    "parentOrganization": "~owns ?partOf",
    "owns": "?~parentOrganization",
    "partOf": "?parentOrganization ?~owns ?isLocatedIn",
    "partOfSeries": "?partOf",
    "headquarters jurisdiction": "isLocatedIn",
    "foundingLocation happenedIn mountainRange": "?isLocatedIn",
    "hasCapital": "~isLocatedIn",
    "legislature": "~isLocatedIn ?~jurisdiction",
    "isLeaderOf": "?worksAt ?isAffiliatedTo ?isPoliticianOf ?isCitizenOf",
    "isPoliticianOf": "?isCitizenOf",
    "playsFor worksAt": "?isAffiliatedTo",
    "militaryBranch": "isAffiliatedTo",
    "winner": "?~hasWonPrize ~participatedIn",
    "hasWonPrize": "?~winner",
    "character": "~appearsIn",
    "appearsIn": "~character",
}
IMPLIES = {name: implied.split() for names, implied in _IMPLIES.items() for name in names.split()}
_OF_PLACES = frozenset(
    "diedIn foundingLocation happenedIn headquarters isLocatedIn livesIn wasBornIn workLocation".split()
)
_TO_ORGANISATIONS = frozenset({"isAffiliatedTo", "parentOrganization", "worksAt"})
_TO_PLACES = frozenset({"isCitizenOf", "isLocatedIn", "isPoliticianOf"})
_MOST_STEPS = 4


def with_implied(facts: list[Fact], types: Mapping[str, str]) -> list[Fact]:
    """`types` gives each entity's type."""
    found = list(facts)
    known = {_key(fact) for fact in facts}

    def add(more: list[Fact]) -> None:
        for fact in sorted(more, key=lambda fact: bool(fact.get("optional"))):
            if _key(fact) not in known and fact["subject"] != fact["object"]:
                known.add(_key(fact))
                found.append(fact)

    add([other for fact in facts for other in _by_relation(fact) if _suits(other, types)])
    for _ in range(_MOST_STEPS):
        add(list(_by_place(found)))
    return found


def _by_relation(fact: Fact) -> Iterator[Fact]:
    for sign in IMPLIES.get(fact["relation"], ()):
        ends = (fact["object"], fact["subject"]) if "~" in sign else (fact["subject"], fact["object"])
        other = {"subject": ends[0], "relation": sign.lstrip("?~"), "object": ends[1]}
        yield other | {"optional": True} if "?" in sign else fact | other


def _by_place(facts: list[Fact]) -> Iterator[Fact]:
    """What lies in a place lies in those around it. That is stated only if one sentence says both."""
    for inner in (fact for fact in facts if fact["relation"] in _OF_PLACES):
        for outer in facts:
            if outer["relation"] == "isLocatedIn" and outer["subject"] == inner["object"]:
                wider = {
                    "subject": inner["subject"],
                    "relation": inner["relation"],
                    "object": outer["object"],
                }
                shared = [span for span in inner.get("evidence", ()) if span in outer.get("evidence", ())]
                sure = not (inner.get("optional") or outer.get("optional"))
                stated = inner["relation"] == "isLocatedIn" and shared and sure
                yield wider | ({"evidence": shared} if stated else {"optional": True})


def _suits(fact: Fact, types: Mapping[str, str]) -> bool:
    if fact["relation"] in _TO_ORGANISATIONS:
        return types[fact["object"]] == "ORG"
    return fact["relation"] not in _TO_PLACES or types[fact["object"]] == "LOC"


def _key(fact: Fact) -> tuple[str, str, str]:
    return fact["subject"], fact["relation"], fact["object"]
