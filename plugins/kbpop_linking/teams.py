"""A country's name that stands for its national team: "capped for Wales", "a goal against Wales"."""

from collections import Counter
from collections.abc import Sequence

from kbpop.plugin import Tokens

from .lexicon import COUNTRIES, FIXTURE_WORDS, PER, SIDE_FRAMES, SPORTS
from .referents import Name, words_of
from .syntax import first_conjunct, frame, sentence_has


def name_national_teams(names: Sequence[Name], tokens: Tokens) -> None:
    """Give each such name its team's full name, in the sport that the document speaks of most."""
    sides = [name for name in names if _is_side(name, tokens)]
    sports = Counter(SPORTS[word] for word in map(str.lower, tokens.words if sides else ()) if word in SPORTS)
    for name in sides if sports else ():
        country, [(sport, _)] = COUNTRIES[" ".join(name.words)], sports.most_common(1)
        name.text = f"{country.names[0]} national {sport} team"
        name.words = words_of(name.text)


def _is_side(name: Name, tokens: Tokens) -> bool:
    if " ".join(name.words) not in COUNTRIES or name.mention.type == PER or name.mention.iri:
        return False
    governed = frame(first_conjunct(name.head, tokens), tokens)
    framed = governed in SIDE_FRAMES or governed.partition("-")[2] in SIDE_FRAMES
    return framed and sentence_has(name.head, tokens, FIXTURE_WORDS)
