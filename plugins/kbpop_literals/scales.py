"""Sums of money under a note such as "(in thousands)"."""

import re
from bisect import bisect_left
from dataclasses import replace
from decimal import Decimal

from kbpop.plugin import Analysis, Mention, Value

from .measures import MONEY

_NOTE = re.compile(
    r"[Ii]n\s+(?:([Tt]housands)|([Mm]illions)|[Bb]illions)\b(?!\s+of\s+(?!U\.?S|dollars|euros|pounds))"
)
_OWN_SCALE = re.compile(r"(?i)\d\s*(?:[kmb]|mm|mn|bn|thousand|[mb]illion|trillion)\b|\d{2}(?:,\d{3}){2}")
_EACH = re.compile(r"\s*(?:per|a share|each)\b")
_REACH = 500
"""The characters after a note within which it surely holds."""


def scaled(analysis: Analysis, mentions: list[Mention]) -> list[Mention]:
    """A note scales the sums in its sentence and just after. Further on, a bare sum has no sure value."""
    text, tokens = analysis.document.text, analysis.tokens
    sums = [n for n, mention in enumerate(mentions) if mention.value and mention.value.datatype in MONEY]
    notes = list(_NOTE.finditer(text)) if sums else []
    for n in sums if notes else ():
        mention = mentions[n]
        sentence = tokens.span(tokens.sentences[tokens.sentence_at(mention.start)])
        before = bisect_left(notes, sentence.end, key=re.Match.start)
        if not before or not mention.value or _EACH.match(text, mention.end):
            continue
        note = notes[before - 1]
        if not _OWN_SCALE.search(text, mention.start, mention.end):
            amount = Decimal(mention.value.lexical).scaleb(3 if note[1] else 6 if note[2] else 9)
            near = sentence.start - note.end() <= _REACH
            mentions[n] = replace(
                mention, value=Value(f"{amount:f}", mention.value.datatype) if near else None
            )
    return mentions
