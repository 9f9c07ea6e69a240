"""From the scores of a claim's words to its dates and its role."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from kbpop.plugin import TIME, Analysis, Judgement, Mention, Qualifiers, Span

from .heads import SLOTS

_DATES, _ROLE = SLOTS[:-1], SLOTS[-1]
_NO_PART_OF_ROLE = frozenset("a an the its his her their our and of for at to former , ' \" ( )".split())
"""Words with which a job title neither begins nor ends."""


def found_qualifiers(analysis: Analysis, chosen: Sequence[int], logits: Any) -> tuple[tuple[str, Span], ...]:
    """`logits` has a row for each chosen token. A date is a whole mention, and a role the best run."""
    if logits.max() <= 0:
        return ()
    tokens, row = analysis.tokens, {token: n for n, token in enumerate(chosen)}
    found: list[tuple[str, Span]] = []
    for sentence in sorted(
        {tokens.sentence_at(tokens.starts[t]) for t in chosen if logits[row[t]].max() > 0}
    ):
        for date in (mention for mention in analysis.by_sentence[sentence] if mention.type == TIME):
            if own := [row[token] for token in tokens.covering(date) if token in row]:
                scores = logits[own].mean(0)
                found += [(slot, date) for slot, score in zip(_DATES, scores, strict=False) if score > 0]
    of_role = [token for token in chosen if logits[row[token], -1] > 0]
    runs = [[token for _, token in run] for _, run in groupby(enumerate(of_role), lambda at: at[1] - at[0])]
    best = max(runs, key=lambda run: max(logits[row[token], -1] for token in run), default=[])
    if words := [token for token in best if tokens.words[token].lower() not in _NO_PART_OF_ROLE]:
        found.append((_ROLE, tokens.span(range(words[0], words[-1] + 1))))
    return tuple(found)


def periods(analysis: Analysis, judgement: Judgement) -> Iterator[Qualifiers]:
    """A claim's qualifiers, or several sets of them if it has several dates of one kind."""
    role = next((analysis.text(span) for slot, span in judgement.qualifiers if slot == _ROLE), "")
    dated: list[dict[str, str]] = [{}]
    for slot, date in judgement.qualifiers:
        if isinstance(date, Mention) and date.value:
            if slot in dated[-1]:
                dated.append({})
            dated[-1][slot] = date.value.lexical
    for dates in dated:
        period = Qualifiers(dates.get("start", ""), dates.get("end", ""), dates.get("at", ""), role=role)
        if period.start and period.end and _year(period.start) > _year(period.end):
            period = replace(period, start="", end="")
        yield replace(period, ended=judgement.claim.qualifiers.ended)


def _year(date: str) -> int:
    return int(date[0] + date[1:].partition("-")[0])
