"""Telling "French" the language from "French" the adjective of France."""

from kbpop.plugin import Tokens

from .lexicon import DEMONYMS, LANGUAGE_CUES
from .referents import Name
from .syntax import first_conjunct, sentence_has

_MODIFYING = ("amod", "compound", "nmod")


def is_language(name: Name, tokens: Tokens) -> bool:
    """As in "the French language", "French: …", "speaks German and French", "its language is French"."""
    if " ".join(name.words) not in DEMONYMS:
        return False
    after = tokens.words[name.tokens.stop : name.tokens.stop + 2]
    if "language" in after or after[:1] == (":",):
        return True
    first = first_conjunct(name.head, tokens)
    if tokens.deps[first] in _MODIFYING or name.before == "the":
        return False
    if tokens.deps[first].endswith("obj") and tokens.words[first - 1] in ("in", "into", "from", "studied"):
        return True
    return sentence_has(name.head, tokens, LANGUAGE_CUES)
