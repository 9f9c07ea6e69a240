"""Cues that count by their place in the sentence, since the parser often attaches them wrongly."""

from itertools import pairwise

from . import cues
from .sentence import Sentence


def is_doubted_in_passing(sentence: Sentence, first: int, last: int, in_clause: bool) -> bool:
    """Whether a cue stands in the run of words that leads up to the later of two tokens."""
    if in_clause and sentence.is_retracted():
        return True
    if first == last:
        return sentence.is_question(last)
    start = last
    while start > sentence.range.start and sentence.word(start - 1) not in cues.CLAUSE_BREAKS:
        start -= 1
    between = range(max(start, first + 1), last)
    if _cue_between(sentence, between) or _hedged_aside(sentence, first, last):
        return True
    if sentence.is_cleft(first) and sentence.is_excluded(first, first):
        return True
    if start > first and not in_clause:
        return False
    opening = sentence.words(start, sentence.start_of(first))
    inverted = opening[-1:] == ["did"] and not {"no", "nor", "never"}.isdisjoint(opening)
    # "Who met Lima's mayor, Ana Ruiz?" does not ask whether she is.
    verbal = in_clause or any(tag.startswith("VB") for tag in sentence.tokens.tags[first:last])
    if inverted or (sentence.is_question(last) and (verbal or _is_inverted(sentence, first))):
        return True
    if not in_clause and not any(sentence.tokens.tags[token].startswith("VB") for token in between):
        return False
    if start == sentence.range.start:
        headline = not opening and sentence.tokens.tags[first + 1 : first + 3] == ("TO", "VB")
        if headline or not cues.SUPPOSING.isdisjoint(opening[:1]):
            return True
    return _opens_in_doubt(opening) or bool(
        cues.RETRACTION.search(" ".join(sentence.words(last, sentence.range.stop)))
    )


def _is_inverted(sentence: Sentence, subject: int) -> bool:
    """As in "Is X" and "Did X", where the parser may miss the verb that follows."""
    return not cues.ASKING.isdisjoint(sentence.words(subject - 4, subject))


def _cue_between(sentence: Sentence, between: range) -> bool:
    for token in reversed(between):
        word = sentence.word(token)
        if word in cues.FACTIVE or sentence.carries_on(token):
            break
        if sentence.negates(token, between.stop) or sentence.is_modal(token) or word in cues.HEDGES:
            return True
        if word in cues.DOUBTING and sentence.tokens.tags[token + 1 : token + 3] == ("TO", "VB"):
            return True
    return False


def _hedged_aside(sentence: Sentence, first: int, last: int) -> bool:
    """ "X, some believe, was born in Y"."""
    words = sentence.words(first, last)
    return any(
        (verb in cues.DOUBTING or verb in ("say", "said"))
        and after == ","
        and before in ("some", "many", "is", "it")
        for before, verb, after in zip(words, words[1:], words[2:], strict=False)
    )


def _opens_in_doubt(opening: list[str]) -> bool:
    """ "If", "the claim that", "in the event that"."""
    if not cues.CERTAIN.isdisjoint(pairwise(opening)):
        return False
    return not cues.CONDITIONS.isdisjoint(opening) or any(
        after == "that" and (word in cues.DOUBTING or word in cues.DOUBTFUL or word in ("event", "case"))
        for word, after in pairwise(opening)
    )
