"""Saying a relation as a sentence."""

import re

from .knowledge import Relation

_AUXILIARIES = frozenset("is are was were has have had can may does did will".split())
_PREPOSITIONS = frozenset(
    "about after against as at before between by for from in into near of on onto over through to towards "
    "under upon via with within".split()
)
_PAST_TENSES = frozenset("bought built found gave led left lost made met sold taught took won wrote".split())


def sentence_for(relation: Relation) -> str:
    """The sentence by which a relation is understood, with `{subject}` and `{object}` in it.

    It is the ontology's own if that gives one. Else the label is read as a verb ("works for"), as what
    follows "is" ("part of", "acquired by") or as a noun ("capital").
    """
    if relation.sentence:
        return relation.sentence
    label = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", relation.label)
    words = label.replace("_", " ").split() or [relation.name]
    first, phrase = words[0].lower(), " ".join(words)
    present = first.endswith("s") and not first.endswith(("ss", "us", "is", "ics", "ecies", "eries"))
    if first in _AUXILIARIES or present:
        return f"{{subject}} {phrase} {{object}}"
    if words[-1].lower() in _PREPOSITIONS:
        return f"{{subject}} is {phrase} {{object}}"
    if first in _PAST_TENSES or (first.endswith("ed") and len(words) == 1):
        return f"{{subject}} {phrase} {{object}}"
    return f"The {phrase} of {{subject}} is {{object}}"
