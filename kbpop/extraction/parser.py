"""Tokens, sentences, tags and dependencies, from spaCy."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, repeat
from typing import Any, NamedTuple

import numpy as np

from kbpop.plugin import Analysis, Block, Document, KbpopError, Span, Tokens, tidy

from .parser_model import chosen_model, locate_model
from .sentences import STARTS, one_sentence, sentence_starts

REVISION = 3
"""Raise it when the same text would give other tokens, so that cached parses are made again."""

_VOCABULARY_LIMIT = 300_000
"""spaCy keeps every word that it sees, so the model is loaded afresh after this many."""
_BATCH_TOKENS = 3000
"""Parsed at once. It bounds memory, and keeps the network's activations near the processor."""
_STRAIGHT_QUOTES = str.maketrans("‘’“”„", '\'\'"""')
_UNTIDY = re.compile("[\u00ad\u0300-\u036f\u1100-\u11ff\u200b\u2060\ufeff]|[^\\S ]|  |^ ")
_CHUNK = re.compile(r"\S+")
_DASH = re.compile("([–—]|[;,](?=[A-Z])|;(?=[a-z\\d]))")
_WRAPPED_AT_HYPHEN = re.compile(r"\w-[ \t]*[\r\n]")
_CHARACTER = re.compile("[^\u00ad\u200b\u2060\ufeff][\u0300-\u036f\u1160-\u11ff\u00ad\u200b\u2060\ufeff]*")
_LONG_CHUNK = re.compile(r"(?<!\S)\S{200,}")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_EMOJI = "\U0001f000-\U0001faff\u2300-\u23ff\u2600-\u266c\u2670-\u27bf\u2b00-\u2bff"
_EMOJI += "\ufe0f\u20e3\U000e0020-\U000e007f"  # the parts that only change another emoji
_ORNAMENT = re.compile(
    r"(?:\[ ?(?:\d{1,3}(?:[ ,–-]{1,2}\d{1,3})*|(?:note|nb) \d+|(?:citation|clarification) needed|edit) ?\]"
    rf"|(?<=[\w.,)\]])\[[a-z]\]|(?<=\S)[†‡®™]|[{_EMOJI}][{_EMOJI}\u200d]*|[{_RAISED}]+(?:,[{_RAISED}]+)*)+"
)
"""Footnote marks, trade marks and emoji, which would become part of the name beside them."""
_BASE = re.compile(r"(?:(?<![^\W\d_])(?:[a-zA-Z]|[cdkm][cm]|ft|mi|in|yd)|(?<!\d)10)⁻?$")
"""What a raised number is a power of."""
_NEXT_LINE = re.compile(
    r"(:?)(?<![ \t])[ \t]*[\r\n]\s*(?:[-=_*~─]{3,}\s+)?"
    r"(?:(?:[^\w\s\"'“‘(]|\(?(?:\d{1,2}|[a-z])[.)])\s+)?"
)


class _Piece(NamedTuple):
    """Whole sentences that are parsed together."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    spaced: list[bool]
    marks: list[int]


class Parser:
    def __init__(self) -> None:
        self._load()

    def _load(self) -> None:
        import spacy
        from spacy.attrs import IS_SPACE, LOWER, NORM, PREFIX, SHAPE, SUFFIX
        from thinc.api import NumpyOps

        from .token_vectors import TokenVectors

        model = locate_model()
        try:
            self._nlp = spacy.load(model, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
        except OSError as error:
            raise KbpopError(f"cannot load the parser model '{chosen_model()}': {error}") from error
        ops = NumpyOps(use_blis=False)  # numpy's BLAS is about twice as fast
        for _, component in self._nlp.pipeline:
            for layer in component.model.walk() if hasattr(component, "model") else ():
                layer.ops = ops
        vocabulary = self._nlp.vocab
        if not vocabulary.vectors.size:  # the small models read only these attributes of a word
            getters = vocabulary.lex_attr_getters
            vocabulary.lex_attr_getters = {
                a: getters[a] for a in (IS_SPACE, LOWER, NORM, PREFIX, SHAPE, SUFFIX)
            }
        self._vectors = (
            TokenVectors(self._nlp.remove_pipe("tok2vec")[1]) if TokenVectors.suits(self._nlp) else None
        )
        self._label = cache(vocabulary.strings.__getitem__)
        self._split = lru_cache(_VOCABULARY_LIMIT)(self._words)

    def _words(self, chunk: str) -> list[str]:
        if chunk.isascii() and chunk.isalpha() and chunk not in self._nlp.tokenizer.rules:
            return [chunk]
        # spaCy would keep "1921–1990" whole, but each year needs its own place in the tree.
        return [token.text for part in _DASH.split(chunk) for token in self._nlp.tokenizer(part)]

    def parse(self, documents: Sequence[Document]) -> list[Analysis]:
        if len(self._nlp.vocab) > _VOCABULARY_LIMIT:
            self._load()
        pieces = [[p for block in d.prose for p in self._pieces(d, block)] for d in documents]
        parsed = self._parsed([piece for own in pieces for piece in own])
        return [Analysis(d, self._join(own, parsed)) for d, own in zip(documents, pieces, strict=True)]

    def _pieces(self, document: Document, block: Span) -> Iterator[_Piece]:
        text, starts_at, ends_at = _plain(_legible(document[block], block), block.start)
        words: list[str] = []
        spaced: list[bool] = []
        for chunk in text.split():
            split = self._split(chunk)
            words += split
            spaced += [False] * (len(split) - 1) + [True]
        if not words:
            return
        offsets = [0, *accumulate(len(word) + space for word, space in zip(words, spaced, strict=True))]
        starts = [starts_at[at] for at in offsets[:-1]]
        ends = [ends_at[at - space - 1] for at, space in zip(offsets[1:], spaced, strict=True)]
        marks = one_sentence(words) if isinstance(block, Block) else sentence_starts(words, spaced)
        cuts = [i for i, mark in enumerate(marks) if mark == STARTS]
        first = 0
        for stop in [*cuts[1:], len(words)]:
            if stop == len(words) or stop - first >= _BATCH_TOKENS // 4:
                yield _Piece(*(column[first:stop] for column in (words, starts, ends, spaced, marks)))  # type: ignore[arg-type]
                first = stop

    def _parsed(self, pieces: list[_Piece]) -> Iterator[Any]:
        """Each piece's tags, dependency labels and head offsets, as an array."""
        from spacy.tokens import Doc

        batch, size = [], 0
        for n, piece in enumerate(pieces, 1):
            doc = Doc(self._nlp.vocab, words=piece.words, spaces=piece.spaced)
            batch.append(doc.from_array(["SENT_START"], np.array(piece.marks).astype(np.uint64)))
            size += len(doc)
            if size >= _BATCH_TOKENS or n == len(pieces):
                if self._vectors:
                    self._vectors(batch)
                # The parser works on a quarter of a batch at a time.
                for done in self._nlp.pipe(batch, batch_size=4 * len(batch)):
                    yield done.to_array(["TAG", "DEP", "HEAD"])
                batch, size = [], 0

    def _join(self, pieces: list[_Piece], parsed: Iterator[Any]) -> Tokens:
        columns = np.concatenate([np.empty((0, 3), np.uint64), *(next(parsed) for _ in pieces)])
        here = np.arange(len(columns))
        heads = here + columns[:, 2].astype(np.int64)
        roots = heads
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        # A sentence ends where no earlier token shares a tree with a later one.
        last_of_tree = np.zeros(len(columns), np.int64)
        last_of_tree[roots] = here
        bounds = np.flatnonzero(np.maximum.accumulate(last_of_tree[roots]) == here) + 1
        sentence = np.searchsorted(bounds, here, side="right")
        heads = np.where(heads == here, roots[bounds - 1][sentence], heads)
        return Tokens(
            words=tuple(word for piece in pieces for word in piece.words),
            starts=tuple(start for piece in pieces for start in piece.starts),
            ends=tuple(end for piece in pieces for end in piece.ends),
            tags=tuple(map(self._label, columns[:, 0].tolist())),
            deps=tuple(map(self._label, columns[:, 1].tolist())),
            heads=tuple(heads.tolist()),
            bounds=(0, *bounds.tolist()),
        )


def _legible(text: str, block: Span) -> str:
    """A block's text at the same length, without ornaments, and with signs between the lines of a list."""
    if "[" in text or not text.isascii():
        text = _ORNAMENT.sub(_blanked, text)
    if isinstance(block, Block) and block.kind != "heading":
        # As the readers of other formats write it: "Mara Voss — Born: 1950; Spouse: Jan Okafor".
        signs = chain("—", repeat(";"))
        text = _NEXT_LINE.sub(lambda end: _separator(end, next(signs)), text)
    return text


def _separator(line_end: re.Match[str], sign: str) -> str:
    punctuated = line_end[1] or line_end.string[line_end.start() - 1 : line_end.start()] in (",", ";")
    return (line_end[1] if punctuated else sign).ljust(len(line_end[0]))


def _blanked(ornament: re.Match[str]) -> str:
    text, (start, end) = ornament.string, ornament.span()
    before, after = text[max(0, start - 30) : start], text[end : end + 2].lstrip(" ")
    if ornament[0][0] in _RAISED and _BASE.search(before):
        return ornament[0]
    word = before.rstrip(" ").rpartition(" ")[2]
    parts_names = (
        word[:1].isupper() and word[-1].isalpha() and after[:1].isupper() and ornament[0] not in "®™"
    )
    return ("," if parts_names else "").ljust(end - start)


def _plain(text: str, offset: int) -> tuple[str, Sequence[int], Sequence[int]]:
    """The text as the tokeniser should see it, and where each character of that starts and ends."""
    # Encoded blobs and ruled lines are no prose, and cost the tokeniser the square of their length.
    text = _LONG_CHUNK.sub(lambda blob: " " * len(blob[0]), text).translate(_STRAIGHT_QUOTES)
    if not _UNTIDY.search(text):
        return text, range(offset, offset + len(text)), range(offset + 1, offset + len(text) + 1)
    plain: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for chunk in _CHUNK.finditer(text):
        at, before = offset + chunk.start(), len(starts)
        if chunk[0].isascii():
            plain.append(chunk[0])
            starts += range(at, at + len(chunk[0]))
            ends += range(at + 1, at + len(chunk[0]) + 1)
        else:
            for character in _CHARACTER.finditer(chunk[0]):
                plain.append(tidy(character[0]))
                starts += [at + character.start()] * len(plain[-1])
                ends += [at + character.end()] * len(plain[-1])
        if len(starts) > before and not _WRAPPED_AT_HYPHEN.match(text, max(0, chunk.end() - 2)):
            plain.append(" ")
            starts.append(at)
            ends.append(at)
    return "".join(plain), starts, ends


@cache
def shared_parser() -> Parser:
    """The process's one parser."""
    return Parser()
