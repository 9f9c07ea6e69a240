"""Undoing wiki markup, in a few passes that are each linear in the page. Links are kept."""

import re
from collections.abc import Callable
from html import unescape

from kbpop.plugin import tidy

from ..lines import superscript
from ..structure.links import LINK, linked, unlinked
from .templates import LINE_BREAK, expand

MAX_NESTING = 40
"""Templates and links nested deeper than this are dropped."""

_OPAQUE = re.compile(
    r"<!--|<(ref|references|table|gallery|math|chem|ce|timeline|imagemap|source|syntaxhighlight|pre|score|"
    r"hiero|graph|mapframe|includeonly|nowiki|s|del)(?=[\s/>])[^<>]*>",
    re.IGNORECASE,
)
ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|'<>*#:;=!"}
_HEADING = re.compile(r"\n(={1,6})([^\n]+)=[ \t]*(?=\n)")
_APPARATUS = re.compile(
    r"(?:(?:notes?|references?|footnotes|endnotes|citations|sources|bibliography|works cited|see also|"
    r"gallery|external links?|further reading|(?:primary|secondary|other) sources)(?:,? and |, | & |$))+"
)
_PLAIN_LINK = re.compile(r"\[\[([^\[\]{}|\n]*)(?:\|([^\[\]{}|\n]*))?\]\]([a-z]*)")
_BRACKETS = re.compile(r"(\{\{|\}\}|\[\[|\]\](?!\]))")
_CLOSERS = {"{{": "}}", "[[": "]]"}
_NOT_PROSE = re.compile(r"(?i:file|image|media|category) *:|(?!wp|voy|doi)(?:[a-z]{2,3}(?:-[a-z]+)*|simple):")
_NOT_ARTICLE = re.compile(
    r":|[a-z]:|(?:wikt|wiktionary|wikisource|wikiquote|commons|wikipedia|wp|help|template|portal|special|user|"
    r"talk|voy|doi) *:",
    re.IGNORECASE,
)
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_RAISED = re.compile(r"<sup>([^<>]*)</sup>")
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|ul|ol|blockquote|center|poem|hr|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<(?:/?br\b[^<>]*()|/?[a-z]+(?:[\s/][^<>]*)?)>|__[A-Z]+__", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?!# of)[*#:;•·]+")
_EMPHASIS = re.compile(r"'{5}|'''(?!')|''(?!'')")
# What a dropped template leaves behind, as in "Voss (; born 1921) ,".
_LEFTOVER = re.compile(r" ?\([ ,;:]*+\)|(?<=\()[ ,;:]++|(?<![ ,;])[ ,;]++(?=\))| (?=[,;]|\.(?!\w))")


def rendered(source: str, expand: Callable[[str], str] = expand) -> str:
    """With templates, links and tags undone. The signs of headings, lists, tables and emphasis remain."""
    source = _expanded(_PLAIN_LINK.sub(lambda link: _link(*link.groups()), source), expand)
    source = _RAISED.sub(
        lambda up: superscript(up.string[max(0, up.start() - 5) : up.start()], up[1]), source
    )
    source = _TAG.sub(lambda tag: "" if tag[1] is None else LINE_BREAK, _BLOCK_TAG.sub("\n\n", source))
    return _WEB_LINK.sub(r"\1", source)


def finished(text: str) -> str:
    """A rendered block as it is read."""
    return _LEFTOVER.sub("", tidy(unescape(_without_emphasis(text)))).strip()


def finished_lines(text: str) -> str:
    """A rendered cell or parameter, with a line for each of its lines and items."""
    text = LINK.sub(lambda link: link[0].replace(LINE_BREAK, " "), text).replace(LINE_BREAK, "\n")
    return "\n".join(filter(None, (finished(_BULLET.sub("", line)) for line in text.split("\n"))))


def page_title(target: str) -> str:
    """The title as the wiki stores it."""
    title = " ".join(unescape(target).replace("_", " ").split())
    return title[:1].upper() + title[1:]


def _without_emphasis(text: str) -> str:
    if "'''s" in text and text.count("'''") % 2:  # as in ''Titanic'''s crew
        text = "&#39;s".join(text.rsplit("'''s", 1))
    return _EMPHASIS.sub("", text)


def without_opaque(source: str) -> str:
    """Less comments, and the tags that hold no prose."""
    parts = []
    unclosed = set()
    at = 0
    while opening := _OPAQUE.search(source, at):
        parts.append(source[at : opening.start()])
        at = opening.end()
        name = (opening[1] or "").lower()
        if opening[0].endswith("/>") or name in unclosed:
            continue
        if closing := re.compile(rf"</{name}\s*>" if name else r"-->|\Z", re.IGNORECASE).search(source, at):
            if name == "nowiki":
                parts.append(source[at : closing.start()].translate(ESCAPES))
            at = closing.end()
        else:
            unclosed.add(name)
    return "".join([*parts, source[at:]])


def without_apparatus(source: str) -> str:
    """Less the sections of references and links, with their subsections."""
    source = f"\n{source}\n"
    parts = []
    at = dropped_level = 0
    for heading in _HEADING.finditer(source):
        level = len(heading[1])
        if dropped_level >= level:
            at, dropped_level = heading.start(), 0
        if not dropped_level and _APPARATUS.fullmatch(heading[2].strip("= ").lower()):
            parts.append(source[at : heading.start()])
            dropped_level = level
    return "".join(parts if dropped_level else [*parts, source[at:]])


def _link(target: str, label: str | None, trail: str = "") -> str:
    target = target.strip()
    if ":" in target and _NOT_PROSE.match(target):
        return trail
    label = (label or target.lstrip(":")) + trail
    if "#" in target or _NOT_ARTICLE.match(target):  # a section is about something other than its page
        return label
    return linked(page_title(target).translate(ESCAPES), label)


def _expanded(source: str, expand: Callable[[str], str]) -> str:
    """With templates, and the links that hold other markup, replaced by their text, innermost first."""
    parts: list[str] = []
    opened: list[tuple[str, int]] = []
    for piece in _BRACKETS.split(source):
        if piece in _CLOSERS:
            opened.append((_CLOSERS[piece], len(parts)))
        elif piece not in ("}}", "]]"):
            parts.append(piece)
        elif opened:
            if len(opened) > 1 and (opened[-2][0], opened[-1][0], piece) == ("}}", "]]", "}}"):
                opened.pop()  # a link left open inside a template
            if opened[-1][0] == piece:
                first = opened.pop()[1]
                inside = "".join(parts[first:]) if len(opened) < MAX_NESTING else ""
                target, _, label = inside.partition("|")
                parts[first:] = [
                    expand(inside) if piece == "}}" else _link(unlinked(target), unlinked(label))
                ]
    return "".join(parts)
