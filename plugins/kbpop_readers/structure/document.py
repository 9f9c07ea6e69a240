"""From elements to a document's text, blocks and links."""

from collections.abc import Iterable

from kbpop.plugin import Block, Document, Link, Span

from .elements import Element
from .links import LINK, unlinked
from .outline import Outline


def structured_document(elements: Iterable[Element], title: str = "", subject: str = "") -> Document:
    """A document of tidy elements, with an empty line between its blocks.

    `subject` names what the whole document is about, if the format tells.
    """
    outline = Outline(title, subject)
    parts: list[str] = []
    blocks: list[Span] = []
    links: list[Link] = []
    at = 0
    for text, kind in (written for element in elements for written in outline.written(element)):
        start = at
        pieces = LINK.split(text)
        for n in range(0, len(pieces), 3):
            parts.append(unlinked(pieces[n]))
            at += len(parts[-1])
            if n + 1 < len(pieces):
                target, label = pieces[n + 1 : n + 3]
                if label.strip() and target:
                    links.append(
                        Link(at + len(label) - len(label.lstrip()), at + len(label.rstrip()), target)
                    )
                parts.append(label)
                at += len(label)
        if at > start:
            blocks.append(Block(start, at, kind) if kind else Span(start, at))
            parts.append("\n\n")
            at += 2
    return Document("".join(parts)[:-2], tuple(blocks), title, links=tuple(links))
