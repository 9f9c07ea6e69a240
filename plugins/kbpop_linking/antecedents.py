"""The choice of a pronoun's or description's antecedent, or of none: a conditional logit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import mul
from typing import NamedTuple

from kbpop.plugin import Tokens

from .lexicon import ANTECEDENT_WEIGHTS, DEMONYMS, KIN, NOUN_SORT, SAYINGS, SYNONYMS
from .referents import Referent
from .salience import Salience
from .syntax import SUBJECTS

Features = dict[str, float]
Options = Sequence[tuple[Referent | None, Features]]
"""The candidates, and None for something that the text has not mentioned."""

_ROLES = dict.fromkeys(SUBJECTS, "subject") | dict.fromkeys(("compound", "nmod", "amod"), "modifier")
_ROLES |= {"dobj": "object", "pobj": "oblique", "poss": "possessor", "appos": "apposed", "conj": "listed"}


class Anaphor(NamedTuple):
    token: int
    kind: str
    """Which weights apply: "person" for "he" and "she", "thing" for "it" and "they", or "description"."""
    quoted: bool
    paragraph: int
    """The first token of its paragraph."""
    binder: Referent | None = None
    """What the parse suggests."""


@dataclass
class Chooser:
    weights: Mapping[str, Mapping[str, float]]
    """By the anaphor's kind, then by feature. `python -m recipe.antecedents` fits them."""
    sure: float = 0.6

    def choose(self, anaphor: Anaphor, options: Options) -> Referent | None:
        weights = self.weights[anaphor.kind]
        odds = [
            math.exp(sum(map(mul, map(weights.get, features, repeat(0.0)), features.values())))
            for _, features in options
        ]
        best = max(odds)
        return options[odds.index(best)][0] if best >= self.sure * sum(odds) else None


CHOOSER = Chooser(ANTECEDENT_WEIGHTS)


def options(anaphor: Anaphor, fits: Mapping[Referent, float], salience: Salience, tokens: Tokens) -> Options:
    """`fits` has each candidate's agreement with the anaphor, the most salient candidate first."""
    latest = max(salience.trace(referent).token for referent in fits)
    found: list[tuple[Referent | None, Features]] = []
    for referent, fit in fits.items():
        trace = salience.trace(referent)
        features = dict.fromkeys(_traits(anaphor, referent, salience, tokens), 1.0)
        features["fit"] = math.log(fit)
        features["salience"] = math.log(salience.weight(referent) + 0.1)
        features["mentions"] = math.log1p(min(trace.mentions, 8))
        if trace.mentions:
            features["distance"] = math.log1p(abs(anaphor.token - trace.token))
            features["nearest"] = trace.token == latest
        features["most salient"] = not found
        found.append((referent, features))
    word = tokens.words[anaphor.token]
    nothing = {"none": 1.0, f"none, as {_role(anaphor.token, tokens)}": 1.0}
    nothing["none, in a quotation"] = anaphor.quoted
    nothing["none, for a plural"] = word.lower() in ("they", "their") or tokens.tags[anaphor.token] == "NNS"
    if anaphor.kind == "description":
        sort = (
            "a firm" if word.lower() in SYNONYMS["company"] else NOUN_SORT.get(word.lower(), "another noun")
        )
        nothing[f"none, for {sort}"] = 1.0
        nothing["none, for a capitalised noun"] = word.istitle()
        before = tokens.words[anaphor.token - 1].lower()
        nothing["none, for a plain noun"] = before in ("the", "this") or before in DEMONYMS
    return [*found, (None, nothing)]


def _traits(anaphor: Anaphor, referent: Referent, salience: Salience, tokens: Tokens) -> Iterator[str]:
    trace, role = salience.trace(referent), _role(anaphor.token, tokens)
    if referent.names:
        yield "country" if referent.country else referent.sort or "untyped"
        if tokens.words[anaphor.token].lower() in ("they", "their"):
            yield "name, for a plural"
        if referent.names[0].role in KIN:
            yield "somebody's relative"
    else:
        yield "unnamed" if referent.nouns else "missed name"
        if referent.brought_in:
            yield "brought in"
    if referent is anaphor.binder:
        yield f"binds the {role}"
    if referent is salience.topic:
        yield "defined topic" if salience.defined else "topic"
    if not trace.mentions:
        yield "still to come"
        return
    last, gap = _role(trace.token, tokens), salience.sentence - trace.sentence
    yield f"last as {last}"
    if gap == 0:
        yield f"in this sentence, as {role}"
        if last == "subject":
            yield f"a subject in this sentence, as {role}"
    elif gap == 1:
        yield "in the last sentence"
    if salience.sentence - trace.led < 2:
        yield "leads this sentence" if trace.led == salience.sentence else "led the last sentence"
    if trace.token < anaphor.paragraph:
        yield "in an earlier paragraph"
    if tokens.tags[trace.token] in ("PRP", "PRP$"):
        yield "last a pronoun" if gap else "a pronoun in this sentence"
    if _speaks(trace.token, tokens):
        again = _speaks(anaphor.token, tokens)
        yield "speaker, in a quotation" if anaphor.quoted else "speaks again" if again else "speaker"


def _role(token: int, tokens: Tokens) -> str:
    return _ROLES.get(tokens.deps[token], "complement")


def _speaks(token: int, tokens: Tokens) -> bool:
    return tokens.deps[token] == "nsubj" and tokens.words[tokens.heads[token]] in SAYINGS
