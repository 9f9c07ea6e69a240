"""Inventing the people, places, organisations, works and dates that fill a template's slots."""

import calendar
import re
from dataclasses import dataclass, field
from random import Random

from .templates import lists


def _kinds(type_: str, named: str = "", **lettered: str) -> dict[str, tuple[str, str]]:
    slots = lettered | {name.upper(): name for name in named.split()}
    return {slot: (type_, name) for slot, name in slots.items()}


KINDS = {
    **_kinds("PER", P="person", Q="person", R="person"),
    **_kinds("ORG", F="firm", U="university", C="club", Y="party", O="body", B="band"),
    **_kinds("ORG", "label publisher studio channel newspaper league force assembly faith believer"),
    **_kinds("LOC", "river lake range peak bridge airport", T="town", S="region", N="country", H="building"),
    **_kinds("MISC", M="title", K="title", G="title", V="product", Z="prize", E="conflict", X="contest"),
    **_kinds("MISC", "battle platform office rank sport instrument genre currency goods topic", L="language"),
    **_kinds("MISC", "genus family"),
    **_kinds("TIME", D="date"),
}
"""Each slot's type, and the word list that names it."""

_GENDERED = (
    "he/she his/her him/her son/daughter father/mother husband/wife brother/sister actor/actress "
    "widower/widow uncle/aunt nephew/niece grandson/granddaughter grandfather/grandmother "
    "spokesman/spokeswoman businessman/businesswoman king/queen"
)
_GAP = re.compile(r"<([a-z .]+)>|\[([^][]*)]")


@dataclass(eq=False)
class Thing:
    type: str
    name: str
    forms: dict[str, str] = field(default_factory=dict)
    """Other wordings: `last`, `first`, `adj`, `year`, `month`, `day` and gendered words."""
    within: tuple["Thing", ...] = ()
    """The places that hold a place, smallest first."""
    mentions: list[tuple[int, int]] = field(default_factory=list)


def fill(text: str, random: Random) -> str:
    """The text with its gaps filled and its choices made."""
    words, found = lists("words/*.txt"), 1
    while found:
        text, found = _GAP.subn(
            lambda gap: random.choice(words[gap[1]] if gap[1] else gap[2].split("/")), text
        )
    return text


class Cast(dict[str, Thing]):
    """The things in one template's slots, each invented when it is first asked for."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._year = random.choice((random.randint(1820, 1950), random.randint(1930, 1975)))
        self._step = random.randint(4, (2024 - self._year) // 4)

    def __missing__(self, slot: str) -> Thing:
        letters = slot.rstrip("0123456789")
        number = slot.removeprefix(letters)
        type_, kind = KINDS[letters]
        if letters in ("T", "S", "N"):
            self.update(zip((f"T{number}", f"S{number}", f"N{number}"), self._places(), strict=True))
        elif kind == "person":
            self[slot] = self._person(slot)
        elif kind == "date":
            self[slot] = self._date(int(number or 1))
        else:
            self[slot] = Thing(type_, self._word(kind))
        return self[slot]

    def _word(self, kind: str) -> str:
        return fill(f"<{kind}>", self._random)

    def _person(self, slot: str) -> Thing:
        chance = self._random.random
        woman = (self["P"].forms["he"] == "he") == (chance() < 0.9) if slot == "Q" else chance() < 0.5
        culture = self._word("culture")
        first = self._word(f"{culture}.{'woman' if woman else 'man'}")
        last = self._word(f"{culture if chance() < 0.8 else self._word('culture')}.surname")
        middle = f" {self._word('letter')}." if chance() < 0.08 else ""
        name = f"{last} {first}" if culture == "chinese" and chance() < 0.5 else f"{first}{middle} {last}"
        forms = {pair.split("/")[0]: pair.split("/")[woman] for pair in _GENDERED.split()}
        forms |= {
            "first": first,
            "last": last,
            "mr": fill("[Ms/Ms./Mrs/Mrs.]" if woman else "Mr[/.]", self._random),
        }
        forms["kin"] = name if slot == "P" else f"{first} {self['P'].forms['last']}"
        return Thing("PER", name, forms)

    def _places(self) -> tuple[Thing, Thing, Thing]:
        nation, adjective, area, *towns = self._word("place").split("; ")
        chance = self._random.random()
        if chance < 0.35:
            towns = [self._word("town")]
        if chance < 0.15:
            area = self._word("region")
        if chance < 0.05:
            nation = self._word("country")
            adjective = f"{nation}n"
        nation, area = (
            f"the {n}" if n in lists("words/*.txt")["with article"] else n for n in (nation, area)
        )
        country = Thing("LOC", nation, {"adj": adjective})
        region = Thing("LOC", area, within=(country,))
        return Thing("LOC", self._random.choice(towns), within=(region, country)), region, country

    def _date(self, number: int) -> Thing:
        random = self._random
        year = min(self._year + number * self._step + random.randrange(self._step), 2019 + number)
        m, day = random.randint(1, 12), random.randint(1, 28)
        month = calendar.month_name[m]
        short = month if len(month) < 6 else f"{month[:3]}."
        nth = f"{day}{'th' if 4 <= day <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
        usual = [f"{day} {month} {year}", f"{month} {day}, {year}"]
        rare = [f"{short} {day}, {year}", f"{nth} {month} {year}", f"{month} {nth}, {year}"]
        rare += [f"{day} {month[:3]} {year}", f"{year}-{m:02}-{day:02}", f"{max(day, 13)}/{m:02}/{year}"]
        forms = {"year": str(year), "month": f"{month} {year}", "day": random.choice(usual * 6 + rare)}
        return Thing("TIME", forms["day"], forms)
