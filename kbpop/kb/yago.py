"""YAGO 3's own syntax, in its TSV and in its not-quite-Turtle."""

import json
import re
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from kbpop.ontology.literals import is_date, to_value, xsd_date, yago_date
from kbpop.ontology.terms import OWL, RDF, RDFS, SKOS, XSD, YAGO, iri_part

from .batches import Batch, Rejected, Statements, text_blocks

PREFIXES = {
    "dbp": "http://dbpedia.org/ontology/",
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
}

_TERMS = r"([^\t\n]++)\t([^\t\n]++)\t"
_OTHER = r"|[ \t]*+(?:#.*+|@base .*+)?\n|(.++)\n"
_TSV = re.compile(rf"(?:(?:<id_[^\t\n]*+)?\t)?{_TERMS}([^\t\n]++)(?:\t[^\t\n]*+)?\n{_OTHER}")
_TURTLE = re.compile(rf"(?!#){_TERMS}([^\t\n]+?)[ \t]*\.[ \t]*\n{_OTHER}")
_PREFIX = re.compile(r"@prefix (\w*): <(.*)> ?\.")
_PLAIN = re.compile(r"<[0-9A-Za-zÀ-ž_(),.'–-]+>")
_LITERAL = re.compile(r'"(.*)"(?:@([\w-]+)|\^\^(<.*>|\w+:\w+))?')
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[tnr\"\\]")
_ABSOLUTE = re.compile(r"(https?|ftp)://|urn:")
_REMEMBERED = 2_000_000


def is_tsv(head: str) -> bool:
    return bool(re.search(r'^(<id_.*>)?\t?<(?!https?://)[^\t]*>\t(<\w+>|\w+:\w+)\t[<"\w]', head, re.M))


def is_turtle(head: str) -> bool:
    based = re.search(r"^@base <http://yago-knowledge(\.org)?/resource/>", head, re.M)
    first = re.search(r"^[^#@\s].*", head, re.M)
    return bool(based and first and first[0].count("\t") == 2 and first[0].rstrip().endswith("."))


def read_yago(stream: IO[bytes], turtle: bool) -> Statements:
    terms = _Terms()
    for line, block in text_blocks(stream):
        if turtle:
            terms.prefixes.update(_PREFIX.findall(block))
        parts = (_TURTLE if turtle else _TSV).split(block)  # for each line: "", three terms, any other text
        columns = [list(map(terms.__getitem__, filter(None, parts[n::5]))) for n in (1, 2, 3)]
        subjects, predicates, objects = columns
        if any(parts[4::5]) or '"' in "".join({*subjects, *predicates}) or not all(map(all, columns)):
            yield from _line_by_line([parts[n : n + 4] for n in range(1, len(parts), 5)], line, terms)
        else:
            yield Batch(subjects, predicates, objects)
        if len(terms) > _REMEMBERED:
            terms.clear()


def _line_by_line(rows: list[list[str]], first: int, terms: "_Terms") -> Statements:
    good = []
    for line, (*raw, other) in enumerate(rows, first):
        if raw[0]:
            triple = [terms[term] for term in raw]
            if cause := next(_faults(raw, triple), None):
                yield Rejected(line, cause)
            else:
                good.append(triple)
        elif other and not _PREFIX.match(other):
            yield Rejected(line, "it is not a subject, a predicate and an object, with tabs between them")
    yield Batch.of(good)


def _faults(raw: list[str], triple: list[str]) -> Iterator[str]:
    for role, text, term in zip(("subject", "predicate", "object"), raw, triple, strict=True):
        if re.search("[\ud800-\udfff]", text):
            yield f"the {role} is not UTF-8"
        elif not term:
            yield f"the {role} {text[:80]} is neither an identifier nor a literal"
        elif term[0] == '"' and role != "object":
            yield f"the {role} {text[:80]} is a literal"


class _Terms(dict[str, str]):
    """YAGO's terms in N-Triples syntax, each converted once. One that is invalid gives ""."""

    def __init__(self) -> None:
        self.prefixes = dict(PREFIXES)

    def __missing__(self, text: str) -> str:
        try:
            if _PLAIN.fullmatch(text):
                term = f"<{YAGO}{text[1:]}"
            else:
                term = str(self._literal(text) if text[0] == '"' else NamedNode(self._iri(text)))
        except (KeyError, ValueError):
            term = ""
        self[text] = term
        return term

    def _iri(self, text: str) -> str:
        if text[0] != "<" or text[-1] != ">":
            prefix, name = text.split(":", 1)
            return self.prefixes[prefix] + iri_part(name)
        name = _unescape(text[1:-1]).replace("&amp;", "&")
        if _ABSOLUTE.match(name):
            return re.sub(r"%25(?=[0-9a-fA-F]{2})", "%", iri_part(name)).replace("%23", "#", 1)
        return YAGO + iri_part(name)

    def _literal(self, text: str) -> Literal:
        if not (found := _LITERAL.fullmatch(text)):
            raise ValueError(text)
        lexical, language, datatype = _unescape(found[1]), found[2], found[3]
        if not datatype:
            return Literal(lexical, language="en" if language == "eng" else language)
        datatype = self._iri(datatype)
        if datatype == XSD + "date":
            lexical, datatype = xsd_date(lexical)
        return Literal(lexical, datatype=NamedNode(datatype))


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda found: json.loads(f'"{found[0]}"'), text)  # Java's escapes are JSON's


def tsv_line(subject: NamedNode, predicate: NamedNode, object_: NamedNode | Literal) -> str:
    """A triple as YAGO 3's TSV has it, with no fact identifier and no numeric column."""
    return f"\t{_written(subject)}\t{_written(predicate)}\t{_written(object_)}\t\n"


def _written(term: NamedNode | Literal) -> str:
    if isinstance(term, NamedNode):
        if term.value.startswith(YAGO):
            return "<" + re.sub(r'[\x00-\x20"<>\\]', _escaped, unquote(term.value[len(YAGO) :])) + ">"
        prefix = next((name for name, iri in PREFIXES.items() if term.value.startswith(iri)), None)
        return term.value.replace(PREFIXES[prefix], prefix + ":", 1) if prefix else str(term)
    lexical, datatype = term.value, term.datatype
    if (value := to_value(term)) and is_date(value) and datatype.value != XSD + "string":
        lexical, datatype = yago_date(value), NamedNode(XSD + "date")
    text = '"' + re.sub(r'[\x00-\x1f"\\]', _escaped, lexical) + '"'
    if term.language:
        return f"{text}@{'eng' if term.language == 'en' else term.language}"
    return text if datatype.value == XSD + "string" else f"{text}^^{_written(datatype)}"


def _escaped(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
