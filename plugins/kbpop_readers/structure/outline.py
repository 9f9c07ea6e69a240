"""Writing each element with what it is about: the headings above it, or the line that introduces it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbpop.plugin import MAX_DOCUMENT_CHARACTERS, BlockKind, KbpopError

from .elements import Element, Field, Heading, Item, Paragraph, Table
from .links import unlinked
from .tables import Row, table_contents, values
from .wording import (
    holds_name,
    is_fragment,
    is_label,
    is_open_ended,
    is_sentence,
    label_and_value,
    sentences,
    starts_with_verb,
)

_LONGEST_CONTEXT = 300
"""A longer heading or introduction is not repeated, in characters."""
_NUMBERING = re.compile(
    r"^(?:(?:Table|Exhibit|Item|Section) [A-Z]?\d+[\w.]*[.:]?|"
    r"\d\d?(?:\.\d+)*[.)]|[1-9]\d?(?:\.\d\d?)+(?= [A-Z])) +(?:[-–—] )?"
)
CAPTION = re.compile(r"(?:Table|TABLE|Exhibit) [A-Z]?\d")
_ANNOUNCEMENT = re.compile(r"(\b(?:the following|as follows|listed below)\b[^.]{0,100})\.$")
_TITLE_PARTS = re.compile(r" [-–—|·•] ")
_NAME_LABEL = re.compile(r"(?:(?:full|company|legal|employee) )?name", re.IGNORECASE)
_THING_LABEL = re.compile(r"company|organi[sz]ation|firm|person|employee|subject|title", re.IGNORECASE)
_STOPPED = re.compile(r"[.!?…;,][\"'”’)\]]*$")


class Written(NamedTuple):
    text: str
    kind: BlockKind | None = None
    """None for prose."""


class Outline:
    """Follows a document's elements in order."""

    def __init__(self, title: str, subject: str) -> None:
        self._subject = subject
        self._title = next((part for part in _TITLE_PARTS.split(title) if holds_name(part)), "")
        self._headings: list[Heading] = []
        self._introduction = ""
        """The line before the list, table or fields in hand, if it leads into them."""
        self._parents: list[Item] = []
        self._named = ""
        """The value of the "Name" among the fields in hand."""
        self._in_fields = False
        self._table_captions: list[str] = []
        self._size = 0

    def written(self, element: Element) -> Iterator[Written]:
        """Its blocks. What they repeat can make a small file a huge text, which is refused as it grows."""
        for block in self._blocks(element):
            self._size += len(unlinked(block.text))
            if self._size > MAX_DOCUMENT_CHARACTERS:
                raise KbpopError(
                    f"its text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. Split it."
                )
            yield block

    def _blocks(self, element: Element) -> Iterator[Written]:
        if not isinstance(element, Item):
            self._parents = []
        match element:
            case Heading(text, level):
                self._headings = [above for above in self._headings if above.level < level]
                self._headings.append(Heading(_NUMBERING.sub("", text).rstrip(": "), level))
                self._start_run("")
                yield Written(text, "heading")
            case Paragraph():
                yield from self._paragraph(element)
            case Item():
                yield from self._item(element)
            case Field():
                yield from self._field(element, self._captions())
            case Table():
                yield from self._table(element)

    def _start_run(self, introduction: str) -> None:
        self._introduction, self._named, self._in_fields = introduction, "", False

    def _captions(self) -> list[str]:
        return [self._introduction] if self._introduction else []

    def _about(self, *captions: str, group: Sequence[str] = ()) -> list[str]:
        """The name of what is spoken of here, then the two nearest headings or captions below that name."""
        above = [text for text in (*(h.text for h in self._headings), *captions) if _is_repeatable(text)]
        named = next((at for at in reversed(range(len(above))) if holds_name(above[at])), None)
        if self._subject or (named is None and self._title):
            above.insert(0, self._subject or self._title)
        elif named:
            del above[:named]
        path = [*above, *filter(_is_repeatable, group)]
        return list(dict.fromkeys([*path[:1], *path[1:][-2:]]))

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Written]:
        text = paragraph.text
        field = None if paragraph.verbatim else self._as_field(text)
        if field and not is_sentence(field.value[0].upper() + field.value[1:]):
            yield from self._field(field, self._captions())
            return
        if paragraph.verbatim:
            self._start_run(_introduction(text))
            yield Written(text)
        elif fragments := list(self._fragments(text)):
            self._start_run(text if is_label(text) else "")
            yield from fragments
        else:
            self._start_run(_introduction(_ANNOUNCEMENT.sub(r"\1:", text)))
            yield Written(text)

    def _fragments(self, text: str) -> Iterator[Written]:
        """Nothing, unless it is notes on what a heading names: "Born in Lyon. Chair since 2019"."""
        if not self._headings or len(text) > _LONGEST_CONTEXT or text.endswith(":") or is_open_ended(text):
            return
        about, parts = self._about(), sentences(text)
        if not about or is_label(about[0]):
            return
        if is_fragment(parts[0]):
            yield from (Written(_joined(about, p), "item") if is_fragment(p) else Written(p) for p in parts)
        elif is_label(text) and about == [self._headings[-1].text] and self._headings[1:]:
            # A bare title under a name, such as "Chief executive", is held in what stands above the name.
            yield Written(
                _joined([h.text for h in self._headings if _is_repeatable(h.text)][-3:], text), "item"
            )

    def _as_field(self, text: str) -> Field | None:
        pair = label_and_value(text)
        if not pair or is_sentence(pair[1]) or len(sentences(pair[1])) > 1 or is_sentence(f"{pair[0]} it"):
            return None
        return Field(*pair) if is_label(pair[0]) or not holds_name(pair[0]) else None

    def _field(self, field: Field, captions: Sequence[str]) -> Iterator[Written]:
        about = self._about(*captions)
        names = _NAME_LABEL.fullmatch(field.label) or (
            not self._in_fields and _THING_LABEL.fullmatch(field.label) and not any(map(holds_name, about))
        )
        if field.subject or (self._named and not names):
            about = [field.subject or self._named]
        found = values(field.value)
        if names and len(found) == 1:
            self._named = found[0]
        self._in_fields = True
        for value in found:
            for part in sentences(value):
                yield Written(_joined(about, f"{field.label}: {part}"), "field")

    def _item(self, item: Item) -> Iterator[Written]:
        self._parents = [parent for parent in self._parents if parent.depth < item.depth]
        leads = [lead for parent in self._parents if (lead := _introduction(parent.text))]
        leads = [*self._captions(), *leads]
        self._parents.append(item)
        text = re.sub(r"[;,](?: and| or)?$", "", item.text)
        if (
            (field := self._as_field(text))
            and is_label(field.label)
            and not (leads and _is_clause(leads[-1]))
        ):
            yield from self._field(field, leads)
        elif is_sentence(item.text):
            yield Written(item.text)
        else:
            parts = sentences(text)
            end = next((at for at in range(1, len(parts)) if is_sentence(parts[at])), len(parts))
            yield Written(self._completed(leads, " ".join(parts[:end])), "item")
            yield from (Written(part, "item") for part in parts[end:])

    def _completed(self, leads: Sequence[str], text: str) -> str:
        """The item after the line that introduces it, or else after its headings."""
        clause = next((at for at in reversed(range(len(leads))) if _is_clause(leads[at])), None)
        if clause is not None:
            opening = leads[clause] + (" " if is_open_ended(leads[clause]) else ": ")
            return opening + ": ".join([*leads[clause + 1 :], text])
        about = self._about(*leads)
        if about and (len(about) > 1 or is_label(about[0])) and not starts_with_verb(text):
            return _joined(about[:-1], f"{about[-1]}: {text}")
        return _joined(about, text)

    def _table(self, table: Table) -> Iterator[Written]:
        caption = _NUMBERING.sub("", table.caption).rstrip(".: ")
        if not table.continued:
            self._table_captions = [caption] if caption else self._captions()
        captions = self._table_captions
        if table.caption:
            yield Written(table.caption, "heading")
        self._start_run("")
        for part in table_contents(table):
            if isinstance(part, Row):
                yield Written(_joined(self._about(*captions, group=part.group), part.text), "row")
            elif isinstance(part, Field):
                yield from self._field(part, captions)
            else:
                yield from (Written(sentence, "row") for sentence in sentences(part))
        self._start_run("")


def _joined(about: Sequence[str], text: str) -> str:
    return " — ".join([*about, text])


def _is_repeatable(text: str) -> bool:
    return 0 < len(unlinked(text)) <= _LONGEST_CONTEXT


def _is_clause(lead: str) -> bool:
    """Whether an introduction is the start of a sentence, and no mere label."""
    return is_sentence(f"{lead} it") or (
        is_open_ended(lead) and holds_name(lead) and not starts_with_verb(lead)
    )


def _introduction(text: str) -> str:
    """The end of a paragraph, if it leads into what follows: a colon, a label or an unfinished line."""
    if CAPTION.match(text) and _is_repeatable(text) and not is_sentence(caption := _NUMBERING.sub("", text)):
        return caption.rstrip(".: ")
    last = sentences(text[-2 * _LONGEST_CONTEXT :] if "\x01" not in text else text)[-1]
    plain = unlinked(last)
    leads = plain.endswith(":") or (
        not _STOPPED.search(plain)
        and (is_open_ended(plain) or (plain.count(" ") < 10 and not is_sentence(plain)))
    )
    return _NUMBERING.sub("", last).rstrip(": ") if leads and _is_repeatable(last) else ""
