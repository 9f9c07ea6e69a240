"""Reading CoNLL files: a token a line with its tag last, in IO, BIO or BIOES, with any label set."""

from itertools import groupby
from pathlib import Path

import smart_open

from kbpop.plugin import Analysis, Document, Entity, Example, KbpopError, Mention, Span
from kbpop.progress import SILENT, Progress

from .parses import parse_cached

_Row = tuple[str, str]
_DOCUMENT_START = "-DOCSTART-"


def read_conll(path: Path, progress: Progress = SILENT) -> list[Example]:
    """An example for each document, or for each sentence if the file marks no documents."""
    rows = _rows(path)
    sentences = [list(run) for blank, run in groupby(rows, lambda row: not row[0]) if not blank]
    if any(word == _DOCUMENT_START for word, _ in rows):
        runs = groupby(sentences, lambda sentence: sentence[0][0] == _DOCUMENT_START)
        documents = [list(run) for marker, run in runs if not marker]
    else:
        documents = [[sentence] for sentence in sentences]
    marked = [_document(document) for document in documents]
    parsed = parse_cached([document for document, _ in marked], progress)
    return [_example(analysis, mentions) for analysis, (_, mentions) in zip(parsed, marked, strict=True)]


def _rows(path: Path) -> list[_Row]:
    try:
        with smart_open.open(path, encoding="utf-8-sig") as lines:
            table = [line.split() for line in lines]
    except (ValueError, EOFError, OSError) as error:
        raise KbpopError(f"{path}: {error}") from error
    rows: list[_Row] = []
    for number, fields in enumerate(table, 1):
        if fields[:1] == [_DOCUMENT_START]:
            rows += [("", ""), (_DOCUMENT_START, "O"), ("", "")]
        elif len(fields) == 1:
            raise KbpopError(f"{path}, line {number}: '{fields[0]}' has no tag.")
        else:
            rows.append((fields[0], fields[-1]) if fields else ("", ""))
    return rows


def _document(sentences: list[list[_Row]]) -> tuple[Document, list[Mention]]:
    mentions: list[Mention] = []
    blocks = []
    at = 0
    for sentence in sentences:
        start, open_label = at, "O"
        for word, tag in sentence:
            position, label = (
                (tag[0], tag[2:]) if tag[1:2] in ("-", "_") and tag[0] in "BIESLU" else ("I", tag)
            )
            if label != "O":
                continues = label == open_label and position in "IEL"
                mentions.append(Mention(mentions.pop().start if continues else at, at + len(word), label))
            open_label = label if position in "BI" else "O"
            at += len(word) + 1
        blocks.append(Span(start, at - 1))
    text = "\n".join(" ".join(word for word, _ in sentence) for sentence in sentences)
    return Document(text, tuple(blocks)), mentions


def _example(parsed: Analysis, mentions: list[Mention]) -> Example:
    sentence_at = parsed.tokens.sentence_at
    whole: list[Mention] = []
    split: list[Mention] = []
    for mention in mentions:
        (whole if sentence_at(mention.start) == sentence_at(mention.end - 1) else split).append(mention)
    entities = tuple(Entity(parsed.text(mention), mention.type, (mention,)) for mention in whole)
    return Example(Analysis(parsed.document, parsed.tokens, tuple(whole), entities), unmarked=tuple(split))
