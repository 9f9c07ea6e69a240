"""Standard RDF, read so that a bad statement costs only itself."""

import hashlib
import re
from collections.abc import Iterable
from itertools import islice
from typing import IO

from pyoxigraph import Quad, RdfFormat, parse, serialize

from kbpop.ontology.terms import KB

from .batches import Batch, Rejected, Statements, byte_blocks, check_length, text_blocks


def _repeated(pattern: str) -> str:
    """As often as it matches, with no going back. Python before 3.11.5 gets a group's `*+` wrong."""
    return f"(?>(?:{pattern})*)"


_END = r"\.[ \t]*+(?:#.*+)?\n"
_ESCAPE = r"\\[\s\S]"
_TOKEN = "|".join(
    (
        r"""[^"'<#.\\]++""",
        r'<[^<>"\s]*+>',
        *(q * 3 + _repeated(rf"[^{q}\\]++|{_ESCAPE}|{q}(?!{q * 2})") + f"(?:{q * 3})?" for q in "\"'"),
        *(q + _repeated(rf"[^{q}\\\n]++|\\.") + q for q in "\"'"),
        r"#.*+|\\.?",
        rf"""(?!{_END})["'<.]""",
    )
)
_DIRECTIVE = r"\s*+@?(?i:prefix|base)\s[^<\n]*+<[^>\n]*+>[ \t]*+\.?(?:[ \t]*+(?:#.*+)?\n)?"
_STATEMENT = re.compile(_repeated(r"\s*+#.*+\n") + f"(?:{_DIRECTIVE}|{_repeated(_TOKEN)}{_END})")
_STATEMENTS = re.compile(_repeated(_STATEMENT.pattern))
_BLANK_LINES = re.compile(_repeated(r"[ \t]*+(?:#.*+)?\n"))
_UNDOTTED = re.compile(r"^(<<.*[^.\s])[ \t]*$", re.M)
_POSITION = re.compile(r"^Parser error .*?: ")
_BLANK_NODE = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*"|<[^<> ]*+>|_:([^ ]+)')
_TRIPLE = re.compile(r"([^ ]++) ([^ ]++) (.*) \.\n")
_TRIPLES_ONLY = (RdfFormat.N_TRIPLES, RdfFormat.TURTLE)
_SALVAGE_TRIES = 20


class RdfReader:
    """Reads one file, which `identity` tells from others. Its prefixes are added to `prefixes`."""

    def __init__(self, format: RdfFormat, identity: str, prefixes: dict[str, str]) -> None:
        self._format = format
        self._seen_prefixes = prefixes
        self._prefixes: dict[str, str] = {}
        self._base = KB
        # Blank nodes are named by file and order, so that loading a file again adds nothing.
        self._file = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]
        self._blank: dict[str, int] = {}

    def read(self, stream: IO[bytes], annotations: bool = False) -> Statements:
        """`annotations` is for YAGO's .ntx, in which the dot that ends a line is optional."""
        if self._format in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS):
            for line, block in byte_blocks(stream):
                try:
                    yield self._batch(parse(block, self._format))
                except SyntaxError:
                    yield from self._sift(block.decode(errors="surrogateescape"), line)
        elif self._format == RdfFormat.TURTLE:
            yield from self._turtle(stream, annotations)
        else:
            yield from self._whole(stream)

    def _turtle(self, stream: IO[bytes], annotations: bool) -> Statements:
        line, rest = 1, ""
        for _, block in text_blocks(stream):
            text = rest + (_UNDOTTED.sub(r"\1 .", block) if annotations else block)
            # With no long string in it, any line of the text starts outside a token.
            start = 0 if '"""' in text or "'''" in text else text.rfind("\n", 0, max(len(text) - 9999, 0)) + 1
            cut = _end_of(_STATEMENTS, text, start)
            if cut == start:
                cut = _end_of(_STATEMENTS, text)
            yield from self._sift(text[:cut], line)
            line, rest = line + text.count("\n", 0, cut), text[cut:]
            check_length(rest, line)
        yield from self._sift(rest, line)

    def _whole(self, stream: IO[bytes]) -> Statements:
        quads = parse(stream, self._format, base_iri=KB)
        while True:
            some: list[Quad] = []
            try:
                some.extend(islice(quads, 20_000))
            except SyntaxError as error:
                yield self._batch(some)
                yield Rejected(error.lineno or 1, f"{_cause(error)}. The rest of the file cannot be read")
                return
            if not some:
                self._seen_prefixes.update(quads.prefixes)
                return
            yield self._batch(some)

    def _sift(self, text: str, line: int) -> Statements:
        try:
            yield self._parse(text)
        except SyntaxError:
            yield from self._halve(self._statements(text), line)

    def _halve(self, statements: list[str], line: int) -> Statements:
        middle = (len(statements) + 1) // 2
        for half in filter(None, (statements[:middle], statements[middle:])):
            text = "".join(half)
            try:
                yield self._parse(text)
            except SyntaxError as error:
                yield from self._halve(half, line) if len(half) > 1 else self._salvage(text, line, error)
            line += text.count("\n")

    def _salvage(self, text: str, line: int, error: SyntaxError) -> Statements:
        """A statement that lacks its last dot runs into the next one, which may be sound."""
        first = _end_of(_BLANK_LINES, text)
        end, sound = len(text), None
        for start in islice(re.compile(r"(?<=\n)[^\s#]").finditer(text, first + 1), _SALVAGE_TRIES):
            try:
                sound, end = self._parse(text[start.start() :]), start.start()
                break
            except SyntaxError:
                continue
        line += text.count("\n", 0, first)
        more = text[first:end].rstrip().count("\n")
        extent = f" (the statement runs to line {line + more})" if more else ""
        yield Rejected(line, _cause(error) + extent)
        if sound is not None:
            yield sound

    def _statements(self, text: str) -> list[str]:
        if self._format != RdfFormat.TURTLE:
            return re.findall(r".*\n", text)
        statements, start = [], 0
        while found := _STATEMENT.match(text, start):
            statements.append(found[0])
            start = found.end()
        return [*statements, text[start:]]

    def _parse(self, text: str) -> Batch:
        header = "".join(f"@prefix {name}: <{iri}> . " for name, iri in self._prefixes.items())
        parser = parse((header + text).encode(errors="surrogateescape"), self._format, base_iri=self._base)
        batch = self._batch(parser)
        self._prefixes.update(parser.prefixes)
        self._seen_prefixes.update(self._prefixes)
        self._base = parser.base_iri or self._base
        return batch

    def _batch(self, statements: Iterable[Quad]) -> Batch:
        """Writing them out and cutting up the text is twice as fast as asking for each term."""
        triples = statements if self._format in _TRIPLES_ONLY else (quad.triple for quad in statements)
        written = serialize(triples, format=RdfFormat.N_TRIPLES) or b""
        text = written.decode()
        if b" _:" in written or b"\n_:" in written or written.startswith(b"_:"):
            text, written = _BLANK_NODE.sub(self._renamed, text), b""
        parts = _TRIPLE.split(text)
        return Batch(parts[1::4], parts[2::4], parts[3::4], written=written)

    def _renamed(self, found: re.Match[str]) -> str:
        return (
            f"_:b{self._file}n{self._blank.setdefault(found[1], len(self._blank))}" if found[1] else found[0]
        )


def _end_of(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _cause(error: SyntaxError) -> str:
    if "LoadDocumentCallback" in error.msg:
        return (
            "its @context is on the web, and only schema.org's is built in. Paste the context into the file"
        )
    return _POSITION.sub("", error.msg)[:200].rstrip(".")
