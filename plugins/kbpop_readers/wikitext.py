"""The prose of a wiki page, with its links.

The markup is undone in a few passes, each linear in the page. A link travels through them as
`\\x01 target \\x02 label \\x03`, in characters that XML cannot hold.
"""

import re
from collections.abc import Iterator
from html import unescape

from kbpop.plugin import Document, Link, Span, tidy

from .blocks import superscript
from .wikitemplates import expand

MAX_NESTING = 40
"""Templates and links nested deeper than this are dropped."""

_OPAQUE = re.compile(
    r"<!--|<(ref|references|table|gallery|math|chem|ce|timeline|imagemap|source|syntaxhighlight|pre|score|"
    r"hiero|graph|mapframe|includeonly|nowiki|s|del)(?=[\s/>])[^<>]*>",
    re.IGNORECASE,
)
_ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}|'<>*#:;=!"}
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
_BOLD = re.compile(r"(?<!')'''++(?:[^'\n]|'{1,2}(?!'))++'''++(?:[ \"“”]+'''(?:[^'\n]|'(?!'))+''')*")
_EMPHASIS = re.compile(r"'{5}|'''(?!')|''(?!'')")
_LINK = re.compile("\x01([^\x01-\x03]*)\x02([^\x01-\x03]*)\x03")
_LINK_MARKS = re.compile("\x01[^\x01-\x03]*\x02|[\x01-\x03]")
# What a dropped template leaves behind, as in "Voss (; born 1921) ,".
_LEFTOVER = re.compile(r" ?\([ ,;:]*+\)|(?<=\()[ ,;:]++|(?<![ ,;])[ ,;]++(?=\))| (?=[,;]|\.(?!\w))")


def article(title: str, wikitext: str) -> Document:
    source = _without_apparatus(_without_opaque(wikitext))
    source = _expanded(_PLAIN_LINK.sub(lambda link: _link(*link.groups()), source))
    source = _RAISED.sub(
        lambda up: superscript(up.string[max(0, up.start() - 5) : up.start()], up[1]), source
    )
    source = _TAG.sub(lambda tag: "" if tag[1] is None else " ", _BLOCK_TAG.sub("\n\n", source))
    parts: list[str] = []
    blocks: list[Span] = []
    links: list[Link] = []
    at, seeking_subject = 0, True
    for kind, block in _blocks(_WEB_LINK.sub(r"\1", source)):
        if kind == "=":
            seeking_subject = False
        elif seeking_subject and not kind and (bold := _BOLD.search(block, 0, 1000)):
            subject = f"\x01{title.translate(_ESCAPES)}\x02{_unlinked(bold[0])}\x03"
            block, seeking_subject = block[: bold.start()] + subject + block[bold.end() :], False
        pieces = _LINK.split(_LEFTOVER.sub("", tidy(unescape(_without_emphasis(block)))).strip())
        start = at
        for n in range(0, len(pieces), 3):
            parts.append(_unlinked(pieces[n]))
            at += len(parts[-1])
            if n + 1 < len(pieces):
                target, label = pieces[n + 1 : n + 3]
                if label.strip() and target:
                    first = at + len(label) - len(label.lstrip())
                    links.append(Link(first, at + len(label.rstrip()), target))
                parts.append(label)
                at += len(label)
        if at > start:
            blocks.append(Span(start, at))
            parts.append("\n\n")
            at += 2
    return Document("".join(parts)[:-2], tuple(blocks), title, title, tuple(links))


def page_title(target: str) -> str:
    """The title as the wiki stores it."""
    title = " ".join(unescape(target).replace("_", " ").split())
    return title[:1].upper() + title[1:]


def _unlinked(text: str) -> str:
    return _LINK_MARKS.sub("", text)


def _without_emphasis(text: str) -> str:
    if "'''s" in text and text.count("'''") % 2:  # as in ''Titanic'''s crew
        text = "&#39;s".join(text.rsplit("'''s", 1))
    return _EMPHASIS.sub("", text)


def _without_opaque(source: str) -> str:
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
                parts.append(source[at : closing.start()].translate(_ESCAPES))
            at = closing.end()
        else:
            unclosed.add(name)
    return "".join([*parts, source[at:]])


def _without_apparatus(source: str) -> str:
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
    return f"\x01{page_title(target).translate(_ESCAPES)}\x02{label}\x03"


def _expanded(source: str) -> str:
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
                    expand(inside) if piece == "}}" else _link(_unlinked(target), _unlinked(label))
                ]
    return "".join(parts)


def _blocks(source: str) -> Iterator[tuple[str, str]]:
    """Each block outside tables, with the sign that starts it: none for a paragraph."""
    paragraph: list[str] = []
    tables = 0
    for line in [*source.split("\n"), ""]:
        line = line.strip()
        sign = line[:1]
        if line.lstrip(": ").startswith("{|"):
            tables += 1
        elif line.startswith("|}"):
            tables = max(0, tables - 1)
        elif sign == "=":
            tables = 0  # a template may have ended the table
        if not tables and sign not in "=*#:;|!" and not line.startswith("----") and "||" not in line:
            paragraph.append(line)
            continue
        if paragraph:
            yield "", " ".join(paragraph)
            paragraph = []
        if sign and not tables and sign in "=*#:;":
            yield sign, line.strip("= ") if sign == "=" else line.lstrip("*#:; ")
