"""Telling English from other languages, in which the extractors would find nonsense.

Only words in lower case are evidence, so names decide nothing. English function words settle nearly
every passage at once; py3langid is asked about the rest.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from kbpop.plugin import Block, Document, Skipped, Span, tidy

_SAMPLE_CHARACTERS = 500
_FEWEST_WORDS = 5
"""A text with fewer words of evidence is taken for English."""
_FEWEST_WORDS_IN_ENGLISH = 10
"""The same, for a passage of a document that has English ones."""
_CERTAIN = 0.9

_WEIGHTS = dict.fromkeys(
    "about after and are been before born but from has have his into its not she than that the their "
    "they this were when where which who with would you".split(),
    1.0,
) | dict.fromkeys("a an as at be by for had he her in is it of on or to was we".split(), 0.5)
"""Words that other languages have too count for half."""
_PARTICLES = frozenset(
    "al ben bin bint d da dal das de degli dei del della den der des di do dos du el ibn l la las le les "
    "los sur ten ter van von y zu".split()
)
# Scripts without spaces count a word for every few characters.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,3}|[^\W\d_]+")
_SENTENCE = re.compile(r"\S(?>(?:[^.!?]|[.!?](?=\S))*)[.!?]?")
_ASIDE = re.compile(r"\((?>(?:[^()]|\([^()]*+\))*)\)|\"[^\"]*\"|“[^“”]*”|(?<!\S)[^\s@/]*+[@/]\S*")


def keep_english(document: Document) -> Document:
    """The document, less any blocks in another language. Raises `Skipped` if it is not English."""
    doubtful = {}
    english = 0
    # Rows, items and fields lack the function words of any language, so they go the way of the prose.
    prose = [block for block in document.prose if not isinstance(block, Block) or block.kind == "heading"]
    for block in prose:
        words = _evidence(document.text[block.start : min(block.end, block.start + _SAMPLE_CHARACTERS)])
        if len(words) >= _FEWEST_WORDS and _reads_as_english(words):
            english += 1
        elif words:
            doubtful[block] = words
    language = "" if english else _language([w for ws in doubtful.values() for w in ws], _FEWEST_WORDS)
    foreign = {block for block, words in doubtful.items() if _language(words, _FEWEST_WORDS_IN_ENGLISH)}
    if language or len(foreign) > english:  # then the passages too short to judge are most likely foreign too
        foreign = set(doubtful)
        if foreign:
            foreign.update(set(document.prose) - set(prose))
    if not foreign:
        return document
    rescued = {block: _english_opening(document.text, block) for block in foreign}
    kept = tuple(filter(None, (rescued.get(block, block) for block in document.prose)))
    if not kept or (language and not any(rescued.values())):
        raise Skipped("it is not in English" + (f" (it reads as '{language}')." if language else "."))
    return replace(document, blocks=kept)


def left_out_of(whole: Document, english: Document) -> list[str]:
    """The passages that `keep_english` has left out."""
    ends = {block.start: block.end for block in english.prose}
    rests = (Span(ends.get(block.start, block.start), block.end) for block in whole.prose)
    return [tidy(english[rest]) for rest in rests if rest.start < rest.end]


def _english_opening(text: str, block: Span) -> Span | None:
    """The sentences before a paragraph goes on in another language, as one with a translation does."""
    end = None
    for sentence in _SENTENCE.finditer(text, block.start, min(block.end, block.start + _SAMPLE_CHARACTERS)):
        words = _evidence(sentence[0])
        if not _reads_as_english(words):
            break
        if len(words) >= _FEWEST_WORDS - 1 and _identifier().classify(" ".join(words))[0] == "en":
            end = sentence.end()
    return Span(block.start, end) if end else None


def _evidence(text: str) -> list[str]:
    """The words that are no part of a name, and stand outside brackets and quotations."""
    words = _WORD.findall(_ASIDE.sub(" ", tidy(text)))
    return [word for word in words if word == word.lower() and word not in _PARTICLES]


def _reads_as_english(words: Sequence[str]) -> bool:
    return sum(_WEIGHTS.get(word) or word.endswith(("ed", "ly")) for word in words) >= 0.2 * len(words)


def _language(words: Sequence[str], fewest: int) -> str:
    """The code of the language, if it is surely not English."""
    if len(set(words)) < fewest or _reads_as_english(words):
        return ""
    chances = _identifier().rank(" ".join(words[:400]))
    return "" if dict(chances)["en"] > 1 - _CERTAIN else str(chances[0][0])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
