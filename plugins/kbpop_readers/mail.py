"""E-mail: one message, or a mailbox. Quoted replies are left out, and a forwarded message is a document."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr, parsedate_tz
from typing import BinaryIO

from kbpop.files import MAX_TEXT_BYTES, decode, read_bytes, too_large
from kbpop.plugin import Document, KbpopError, Notice, Reader, Skipped, tidy

from .html import elements_of, parse
from .lines import typed_elements
from .metadata import person_name, written_date
from .structure import Element, Heading, structured_document
from .structure.layout import text_of

_QUOTE = "[quoted]"
"""Stands for a quoted passage until the line that introduces it is found."""
_QUOTED_LINES = re.compile(r"(?:^[ \t]*>(?!From ).*\n?)+", re.MULTILINE)
_QUOTED_HTML = "blockquote[type=cite], blockquote.gmail_quote, .gmail_quote > blockquote, .yahoo_quoted"
_ATTRIBUTION = re.compile(r"(?:(?:On|At|In message) .{0,250}|.{0,80}[>@].{0,60}) (?:wrote|writes):")
_WRAPPED_ATTRIBUTION = re.compile(r"^(On .{10,200}?)(?:\n(.{0,100} ?wrote:)|( wrote:))[ \t]*$", re.MULTILINE)
_DIVIDER = re.compile(r"(?i)-* ?(?:original message|(?:begin )?(forwarded) (?:message|by .*)):? ?-*")
_DIVIDER_LINE = re.compile(rf"(?im)^[ \t]*({_DIVIDER.pattern[4:]})[ \t]*$")
_HEADER = re.compile(r"(?i)\*?(from|sent|date|to|cc|subject|reply-to|importance):\*? *(.*)")
_PREFIXES = re.compile(r"(?i)(?:(?:re|aw|sv|fwd?)(?:\[\d+\])? ?: *)+")
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S* .*\d\d:\d\d.*")


@dataclass
class MailReader(Reader):
    """A message with its sender and date, without the replies that it quotes."""

    name = "mail"
    suffixes = (".eml",)

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        if (data := read_bytes(stream)).strip():
            yield from _documents(_message(data), "")


@dataclass
class MailboxReader(Reader):
    """A mailbox, streamed: a document for each message."""

    name = "mbox"
    suffixes = (".mbox", ".mbx")

    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        for number, data in enumerate(_messages(stream), 1):
            try:
                message = _message(data)
                yield from _documents(
                    message, _header(message, "Message-ID").strip("<>") or f"message {number}"
                )
            except KbpopError as error:
                yield type(error)(f"message {number}: {error}")


def _messages(stream: BinaryIO) -> Iterator[bytes]:
    """The standard library's `mailbox` needs a file that it can seek in, which a compressed one is not."""
    message = io.BytesIO()
    lines = io.TextIOWrapper(stream, "latin-1", newline="")  # any line end, and each byte as it is
    for line in iter(lambda: lines.readline(MAX_TEXT_BYTES).encode("latin-1"), b""):
        if not _SEPARATOR.match(line[:500]):
            message.write(line[1:] if re.match(rb">+From ", line) else line)
        elif data := message.getvalue().strip():
            yield data
            message = io.BytesIO()
        if message.tell() > MAX_TEXT_BYTES:
            raise too_large(MAX_TEXT_BYTES)
    if data := message.getvalue().strip():
        yield data


def _message(data: bytes) -> EmailMessage:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved from an editor
        data = decode(data).text.encode()
    try:
        message = message_from_bytes(data.lstrip(), policy=policy.default)
    except RecursionError:
        raise KbpopError("its parts are nested too deeply.") from None
    if not any(name in message for name in ("From", "To", "Date", "Subject", "Content-Type")):
        raise KbpopError("it is not an e-mail: it starts with no header such as From or Subject.")
    return message


def _header(message: EmailMessage, name: str) -> str:
    """A header with its words decoded, read as text, so that a malformed address or date does no harm."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    text = decode(str(raw).encode("utf-8", "surrogateescape")).text if raw else ""
    return tidy(policy.default.header_factory("Subject", " ".join(text.split())[:2000]))


def _documents(message: EmailMessage, record: str) -> Iterator[Document | KbpopError]:
    notices: list[Notice] = []
    headers = {name: _header(message, name) for name in ("from", "date", "subject")}
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise Skipped("it is encrypted.")
    documents = list(_thread(_body(message, notices), headers, record))
    yield from notices
    yield from documents
    unread = []
    for number, part in enumerate(_attachments(message), 1):
        if part.get_content_type() == "message/rfc822" and part.is_multipart():
            yield from _documents(part.get_content(), f"{record} attachment {number}".lstrip())
        elif part.get_content_maintype() != "image" and (name := part.get_filename()):
            unread.append(repr(name))
    if unread:
        yield Notice(f"attachments are not read: {', '.join(unread)}. Save them as files.")


def _attachments(message: EmailMessage) -> Iterator[EmailMessage]:
    for part in message.iter_attachments():
        yield from _attachments(part) if part.get_content_maintype() == "multipart" else [part]


def _body(message: EmailMessage, notices: list[Notice]) -> list[Element]:
    """From the HTML, which keeps tables and lists, or else from the plain text."""
    for subtype in "html", "plain":
        if (part := message.get_body((subtype,))) is None:
            continue
        data, charset = part.get_payload(decode=True), part.get_content_charset("")
        assert isinstance(data, bytes)
        try:
            text = data.decode("cp1252" if charset == "iso-8859-1" else charset)
        except (LookupError, UnicodeError):  # it declares no encoding, or a wrong one
            text, guessed = decode(data)
            notices += guessed
        if elements := _from_html(text) if subtype == "html" else _from_plain(text, part):
            return elements
    return []


def _from_html(source: str) -> list[Element]:
    page = parse(source)
    for quote in reversed(page.css(_QUOTED_HTML)):
        if "Begin forwarded message" not in quote.text()[:200] + (quote.prev.text() if quote.prev else ""):
            quote.inner_html = f"<p>{_QUOTE}</p>"
    return elements_of(page.root) if page.root else []


def _from_plain(text: str, part: MIMEPart) -> list[Element]:
    text = _QUOTED_LINES.sub(f"\n{_QUOTE}\n\n", re.sub(r"\r{0,2}\n|\r", "\n", text))
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(
            r"(?<!\n--) \n(?!\n)", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text
        )
    text = _WRAPPED_ATTRIBUTION.sub(lambda line: f"\n{line[1]} {(line[2] or line[3]).strip()}\n", text)
    return typed_elements(_DIVIDER_LINE.sub(r"\n\1\n", text))


def _thread(elements: Sequence[Element], headers: dict[str, str], record: str) -> Iterator[Document]:
    """What the sender wrote, then each message that it forwards."""
    texts = [text_of([element]) for element in elements]
    own: list[Element] = []
    at = forwarded = 0
    while at < len(elements):
        text, following = texts[at], "".join(texts[at + 1 : at + 2])
        divider = _DIVIDER.fullmatch(text)
        if divider or _starts_headers(text, following):
            if not ((divider and divider[1]) or headers.get("subject", "").lower().startswith("fw")):
                break
            yield from _document(own, headers, record, forwarded)
            own, headers, at, forwarded = [], {}, at + bool(divider), forwarded + 1
            while at < len(texts) and (header := _HEADER.fullmatch(texts[at])):
                headers.setdefault(header[1].lower().replace("sent", "date"), header[2])
                at += 1
            continue
        attributes = _ATTRIBUTION.fullmatch(text) or (
            following == _QUOTE and text.endswith(("wrote:", "writes:"))
        )
        if attributes and following != _QUOTE and re.search(r"@|\d:\d\d", text):
            break  # the quotation that follows is not marked
        if text != _QUOTE and not (attributes and following == _QUOTE):
            own.append(elements[at])
        at += 1
    yield from _document(own, headers, record, forwarded)


def _starts_headers(text: str, following: str) -> bool:
    first = _HEADER.fullmatch(text)
    return bool(first and first[1].lower() == "from" and (_HEADER.match(following) or " Sent: " in text))


def _document(
    elements: list[Element], headers: dict[str, str], record: str, forwarded: int
) -> Iterator[Document]:
    subject = headers.get("subject", "")
    title = subject[prefix.end() :] if (prefix := _PREFIXES.match(subject)) else subject
    # A reply's subject was read with the first message.
    opening: list[Element] = [Heading(title, 0)] if title and not prefix else []
    if elements or opening:
        document = structured_document([*opening, *elements], title)
        name = f"{record} forwarded {forwarded}".lstrip() if forwarded else record
        yield replace(
            document,
            record=name,
            date=_date(headers.get("date", "")),
            author=_sender(headers.get("from", "")),
        )


def _date(header: str) -> str:
    """The day where the sender was."""
    parts = parsedate_tz(header)
    return written_date(header) or (written_date("{}-{}-{}".format(*parts)) if parts else "")


def _sender(header: str) -> str:
    """The sender's name, or else the address."""
    name = re.split(r"[<\[]", header)[0].strip(" \"'")
    if "@" in name or not name:
        name = next(filter(None, parseaddr(header)), "")
    return person_name(name) or name
