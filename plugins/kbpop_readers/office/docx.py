"""Word documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from kbpop.plugin import Document, Reader, tidy

from ..lines import superscript, typed_elements
from ..structure import Element, Heading, Item
from ..structure.layout import Box, bold_heading, table_or_layout
from .package import attribute, local_name, opened

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DELETED = frozenset({"del", "moveFrom"})
_UNREAD = _DELETED | {"Fallback", "pPr", "rt"}
"""Also second copies of text boxes, tab stops, and pronunciation guides."""
_STRUCK = ("vanish", "strike", "dstrike")
_OFF = frozenset({"false", "0", "off"})
_HEADING_STYLE = re.compile(r"heading (\d)|title")
_LIST_STYLE = re.compile(r"list (?:bullet|number)(?: (\d))?")

_Properties = dict[str, str]
"""Each setting of a paragraph or a run, by its element's name."""


@dataclass
class DocxReader(Reader):
    """A Word document with its changes accepted: body, tables, text boxes and notes, but no headers."""

    name = "docx"
    suffixes = (".docx", ".docm")

    def read(self, stream: BinaryIO) -> Iterator[Document]:
        with opened(stream, "Word", ".docx") as package:
            styles = map(package.xml, package.related(package.main, "styles").values())
            body = _Body([style for part in styles for style in part.iterfind("{*}style")])
            parts = [package.main, *package.related(package.main, "footnotes", "endnotes").values()]
            document = package.document(
                [element for part in parts for element in body.elements(package.xml(part))]
            )
        yield document


class _Body:
    def __init__(self, styles: list[Any]) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles}
        defaults = (
            s
            for s in styles
            if attribute(s, "type") == "paragraph" and attribute(s, "default", "0") not in _OFF
        )
        self._default = next((attribute(style, "styleId") for style in defaults), "")
        self._resolved: dict[str, _Properties] = {}

    def _style(self, name: str) -> _Properties:
        """A style's settings, with those of the styles that it is based on."""
        if name not in self._resolved:
            chain: list[Any] = []
            style = self._styles.get(name)
            while style is not None and len(chain) < 20:
                chain.append(style)
                style = self._styles.get(_properties(style).get("basedOn", ""))
            parts = (
                part
                for style in reversed(chain)
                for part in (style, style.find("{*}pPr"), style.find("{*}rPr"))
            )
            self._resolved[name] = {key: value for part in parts for key, value in _properties(part).items()}
        return self._resolved[name]

    def elements(self, container: Any) -> list[Element]:
        elements: list[Element] = []
        carried = ""  # the text of a paragraph that runs on into the next
        for child in _found(container, "p", "tbl"):
            if local_name(child) == "tbl":
                elements += [*typed_elements(carried), *self._table(child)]
                carried = ""
                continue
            own = _properties(child.find("{*}pPr"))
            style = self._style(own.get("pStyle", self._default))
            runs = []
            for run in _found(child, "r"):
                elements += [e for box in _found(run, "txbxContent") for e in self.elements(box)]
                settings = self._run_settings(run, style)
                if (text := _run_text(run)) and not any(_is_on(settings, key) for key in _STRUCK):
                    carried += (
                        superscript(carried, text) if settings.get("vertAlign") == "superscript" else text
                    )
                    runs += [settings] * bool(text.strip())
            if not _runs_on(child):
                elements += _paragraph(carried, style | own, all(_is_on(run, "b") for run in runs))
                carried = ""
        return elements + typed_elements(carried)

    def _run_settings(self, run: Any, paragraph_style: _Properties) -> _Properties:
        own = _properties(run.find("{*}rPr"))
        style = self._style(own.get("rStyle", ""))
        # In a run's style, these switch over what the paragraph's style has set.
        toggled = {
            key: str(int(_is_on(style, key) != _is_on(paragraph_style, key)))
            for key in ("vanish", "strike")
            if key in style
        }
        return paragraph_style | style | toggled | own

    def _table(self, table: Any) -> list[Element]:
        rows: list[list[Box]] = []
        merging: dict[int, tuple[list[Box], int]] = {}  # by column, where the cell above stands
        for row in _found(table, "tr"):
            settings = _properties(row.find("{*}trPr"))
            if "del" in settings:
                continue
            column = int(settings.get("gridBefore", 0))
            rows.append([Box([], columns=column)] if column else [])
            for cell in _found(row, "tc"):
                own = _properties(cell.find("{*}tcPr"))
                columns = int(own.get("gridSpan", 1))
                if own.get("vMerge", "restart") != "restart" and column in merging:
                    above, at = merging[column]
                    above[at] = above[at]._replace(rows=above[at].rows + 1)
                else:
                    merging[column] = rows[-1], len(rows[-1])
                    rows[-1].append(Box(self.elements(cell), _is_on(settings, "tblHeader"), columns))
                column += columns
        return table_or_layout(rows)


def _found(element: Any, *names: str) -> Iterator[Any]:
    """The outermost elements of these names inside an element, but for deleted ones."""
    for child in element:
        if (name := local_name(child)) in names:
            yield child
        elif name not in _UNREAD and len(child):
            yield from _found(child, *names)


def _properties(element: Any) -> _Properties:
    if element is None:
        return {}
    children = (inner for child in element for inner in (child if local_name(child) == "numPr" else [child]))
    return {local_name(child): attribute(child, "val", "true") for child in children}


def _is_on(settings: _Properties, key: str) -> bool:
    return settings.get(key, "off") not in _OFF


def _run_text(run: Any) -> str:
    bases = ("".join(map(_run_text, _found(ruby, "r"))) for ruby in run.iterfind("{*}ruby"))
    signs = (
        (child.text or "") if local_name(child) == "t" else _SIGNS.get(local_name(child), "") for child in run
    )
    return "".join([*signs, *bases])


def _runs_on(paragraph: Any) -> bool:
    """Whether it is a drop cap, or its end is deleted or hidden."""
    mark = _properties(paragraph.find("{*}pPr/{*}rPr"))
    frame = paragraph.find("{*}pPr/{*}framePr")
    return (
        not _DELETED.isdisjoint(mark)
        or (_is_on(mark, "vanish") and not _is_on(mark, "specVanish"))
        or (frame is not None and attribute(frame, "dropCap", "none") != "none")
    )


def _paragraph(text: str, settings: _Properties, is_bold: bool) -> list[Element]:
    if not tidy(text):
        return []
    style = settings.get("name", "").lower()
    if heading := _HEADING_STYLE.fullmatch(style):
        return [Heading(tidy(text), int(heading[1] or 0))]
    if (level := int(settings.get("outlineLvl", 9))) < 9 and len(text) < 200:
        return [Heading(tidy(text), level + 1)]
    if (listed := _LIST_STYLE.fullmatch(style)) or _is_on(settings, "numId"):
        return [Item(tidy(text), int((listed and listed[1]) or 1) + int(settings.get("ilvl", 0)))]
    return bold_heading(typed_elements(text)) if is_bold else typed_elements(text)
