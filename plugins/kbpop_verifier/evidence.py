"""What the verifier reads for a claim: the words around its mentions, and then the claim as a sentence."""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np

from kbpop.plugin import LITERAL_TYPES, Analysis, Claim, Mention, Relation, Tokens, sentence_for
from kbpop_transformer.inputs import SHAPES, Input, shape
from kbpop_transformer.pretrained import Pretrained

_BEFORE, _AFTER = 28, 22
"""The tokens of its sentence that are kept on each side of a mention."""
_AROUND_NAME = 9
"""The same for the name that a pronoun or a description stands for."""
_LONGEST_MENTION, _LONGEST_SENTENCE, _MOST_PIECES = 16, 60, 500

# What a piece is part of. Saved weights have a row for each, by position, after those of the shapes.
_TEXT, _SUBJECT, _OBJECT, _SUBJECT_AGAIN, _OBJECT_AGAIN, _CLAIM, _CLAIM_SUBJECT, _CLAIM_OBJECT = range(8)
TRAITS = len(SHAPES) + 8

_WORD = re.compile(r"(\s*)(\{subject\}|\{object\}|\w+|\S)")


class Evidence(NamedTuple):
    tokens: list[int]
    """Those of the document that are read."""
    input: Input
    """Its wanted states are that of the whole, and then one for each token."""


class _Word(NamedTuple):
    pieces: list[int]
    shape: int
    part: int


def evidence(analysis: Analysis, claim: Claim, relation: Relation, pretrained: Pretrained) -> Evidence:
    tokens, chosen = analysis.tokens, chosen_tokens(analysis, claim)
    parts = _parts(analysis, claim)

    def word(text: str, spaced: bool, part: int) -> _Word:
        return _Word(pretrained.pieces(text, spaced), shape(text), part)

    def sign(pieces: list[int], part: int) -> _Word:
        return _Word(pieces, SHAPES["edge"], part)

    words, wanted = [sign([pretrained.opening], _TEXT)], [0]
    for token, previous in zip(chosen, [chosen[0] - 1, *chosen], strict=False):
        if token > previous + 1:
            words.append(word("…", True, _TEXT))
        wanted.append(len(words))
        words.append(word(tokens.words[token], tokens.spaced[token], parts.get(token, _TEXT)))
    words.append(sign(pretrained.separator, _TEXT))
    words += (word(*own) for own in _claim_words(analysis, claim, relation))
    words.append(sign([pretrained.closing], _CLAIM))

    if sum(len(own.pieces) for own in words) > _MOST_PIECES:
        words = [own._replace(pieces=own.pieces[:1]) for own in words]
    lengths = np.array([len(own.pieces) for own in words])
    traits = np.repeat([(own.shape, len(SHAPES) + own.part) for own in words], lengths, axis=0)
    pieces = np.fromiter(chain.from_iterable(own.pieces for own in words), np.int64)
    return Evidence(chosen, Input(pieces, traits, (lengths.cumsum() - lengths)[wanted]))


def chosen_tokens(analysis: Analysis, claim: Claim) -> list[int]:
    chosen: set[int] = set()
    for mention in claim.subject, claim.object:
        chosen.update(_around(analysis.tokens, mention, _BEFORE, _AFTER))
        chosen.update(_around(analysis.tokens, analysis.name_for(mention), _AROUND_NAME, _AROUND_NAME))
    return sorted(chosen)


def _around(tokens: Tokens, mention: Mention, before: int, after: int) -> range:
    sentence = tokens.sentences[tokens.sentence_at(mention.start)]
    covered = tokens.covering(mention)[:_LONGEST_MENTION]
    return range(max(sentence.start, covered.start - before), min(sentence.stop, covered.stop + after))


def _parts(analysis: Analysis, claim: Claim) -> dict[int, int]:
    """The tokens that mention the subject or the object."""
    tokens, number = analysis.tokens, analysis.entity_number
    again = {number[claim.subject]: _SUBJECT_AGAIN, number[claim.object]: _OBJECT_AGAIN}
    ends = (claim.subject, claim.object)
    sentences = {tokens.sentence_at(m.start) for m in (*ends, *map(analysis.name_for, ends))}
    marked = {m: again[number[m]] for n in sentences for m in analysis.by_sentence[n] if number[m] in again}
    marked |= {claim.subject: _SUBJECT, claim.object: _OBJECT}
    return {token: part for mention, part in marked.items() for token in tokens.covering(mention)}


def _claim_words(analysis: Analysis, claim: Claim, relation: Relation) -> list[tuple[str, bool, int]]:
    """Each word of the claim's sentence, whether a space stands before it, and what it is part of."""
    names = {"{subject}": (claim.subject, _CLAIM_SUBJECT), "{object}": (claim.object, _CLAIM_OBJECT)}
    sentence = sentence_for(relation).rstrip(".") + "."
    if relation.comment and not relation.sentence:
        sentence += f" {relation.comment}"
    words = []
    for space, text in _WORD.findall(sentence)[:_LONGEST_SENTENCE]:
        if text in names:
            mention, part = names[text]
            name = analysis.text(mention) if mention.type in LITERAL_TYPES else analysis.entity(mention).label
            own = _WORD.findall(f" {name}")[:_LONGEST_MENTION]
            words += [(word, bool(before), part) for before, word in own]
        else:
            words.append((text, bool(space), _CLAIM))
    return words
