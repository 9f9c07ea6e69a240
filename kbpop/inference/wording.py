"""Comparing what a verdict quotes with what a document says now."""

import re
from collections.abc import Iterator

from kbpop.plugin import Document, Span, name_key
from kbpop.store.records import ClaimRecord, given
from kbpop.store.vocabulary import digest

_MASK = "\0"
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*\Z")
_SENTENCE_GAP = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})[.!?…][\"'”’)\]]*(\s+)(?=[\"'“‘(\[]*[A-Z0-9])"
)
"""Not after "J.", "Dr." or "Inc.". Where that misses an end, a passage only has a sentence more."""
_WORD = re.compile(r"[^\W_]+|\?")
_SHORTEST_MISSPELT = 6
"""Among shorter words, one letter makes another word too often: "now" and "not", "ever" and "never"."""


def masked(text: str) -> str:
    """A digest that `says` can still compare with a text."""
    return text if text.startswith(_MASK) else _MASK + digest(name_key(text))


def says(quoted: str, text: str) -> bool:
    """Whether something quoted, or masked, has a text's words."""
    return quoted == masked(text) if quoted.startswith(_MASK) else name_key(quoted) == name_key(text)


def wording(claim: ClaimRecord) -> str:
    """What tells a claim from the other claims of its triple."""
    return digest(claim.passage, given(claim.qualifiers), size=7)


def means_the_same(quoted: str, passage: str) -> bool:
    """Whether two passages differ only in case, punctuation, line breaks and one misspelt word."""
    if quoted.startswith(_MASK):
        return says(quoted, passage)
    before, after = _WORD.findall(quoted), _WORD.findall(passage)
    if len(before) != len(after):
        return says(quoted, passage) and quoted.count("?") == passage.count("?")
    edits = [(old, new) for old, new in zip(before, after, strict=True) if name_key(old) != name_key(new)]
    return len(edits) <= 1 and all(_is_respelling(old, new) for old, new in edits)


def occurrences(quote: str, text: str) -> Iterator[Span]:
    """Wherever its words stand, however they are wrapped."""
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, quote.split())) + r"(?:(?<!\w)|(?!\w))"
    return (Span(*found.span()) for found in re.finditer(pattern, text))


def is_whole(passage: Span, document: Document) -> bool:
    """Whether a passage is one or more whole sentences, and so no part of a longer one."""
    blocks = [block for block in document.prose if block.overlaps(passage)]
    if not blocks:
        return False
    before = document.text[blocks[0].start : passage.start].rstrip()
    after = document.text[passage.end : blocks[-1].end].strip()
    return bool(not before or _SENTENCE_END.search(before[-8:])) and bool(
        not after or (_SENTENCE_END.search(document[passage]) and not after[0].islower())
    )


def sentences_around(span: Span, document: Document) -> Span:
    """The whole sentences that hold a span."""
    blocks = [block for block in document.prose if block.overlaps(span)] or [span]
    start, end = blocks[0].start, blocks[-1].end
    for gap in _SENTENCE_GAP.finditer(document.text, start, end):
        if gap.start(1) <= span.start:
            start = gap.end(1)
        elif gap.end(1) >= span.end:
            end = gap.start(1)
            break
    passage = document.text[start:end]
    return Span(end - len(passage.lstrip()), start + len(passage.rstrip()))


def _is_respelling(old: str, new: str) -> bool:
    from rapidfuzz.distance import DamerauLevenshtein  # slow to import, and seldom needed

    shorter, longer = sorted((old, new), key=len)
    return (
        len(longer) >= _SHORTEST_MISSPELT
        and all(word.isalpha() and word.islower() for word in (old, new))
        and DamerauLevenshtein.distance(old, new) == 1
        and longer != f"a{shorter}"  # as in "atypical"
    )
