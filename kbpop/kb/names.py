"""The names that a KB gives an entity: in labels, in Wikipedia's redirects and in its identifier."""

import json
import re
from urllib.parse import unquote

from kbpop.ontology.terms import KB, OWL, RDFS, SCHEMAS, SKOS, YAGO, local_name, node
from kbpop.plugin import UNTYPED, tidy

PREFERRED, LABEL, ALIAS, REDIRECT, PAGE = range(5)
Label = tuple[int, int, str]
"""An entity's number, one of the ranks above, and the text."""

_RANKS = {
    PREFERRED: (SKOS + "prefLabel",),
    LABEL: (
        RDFS + "label",
        "http://xmlns.com/foaf/0.1/name",
        "http://purl.org/dc/terms/title",
        "http://purl.org/dc/elements/1.1/title",
        *(schema + "name" for schema in SCHEMAS),
    ),
    ALIAS: (
        SKOS + "altLabel",
        SKOS + "hiddenLabel",
        YAGO + "isPreferredMeaningOf",
        "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym",
        *(schema + name for schema in SCHEMAS for name in ("alternateName", "legalName")),
    ),
    REDIRECT: (YAGO + "redirectedFrom",),
    PAGE: (
        OWL + "sameAs",
        YAGO + "hasWikipediaUrl",
        "http://xmlns.com/foaf/0.1/isPrimaryTopicOf",
        *(schema + name for schema in SCHEMAS for name in ("sameAs", "mainEntityOfPage", "url")),
    ),
}
_OWN_NAME = re.compile(r"(has|full|common)?_?(name|label|title)", re.I)
_OWN_ALIAS = re.compile(r"(has)?_?(alias|synonym|(alt|alternat(iv)?e|other|short)_?name)", re.I)
_WIKIPEDIA = re.compile(r'[<"]https?://en\.wikipedia\.org/wiki/([^>"]+)')
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_YAGO_NOISE = re.compile(r"^[a-z]{2,3}/|^YAGO_NAME_|_Q\d+$")
_YAGO_ESCAPE = re.compile(r"_[uU]([0-9A-Fa-f]{4})_")
_YAGO_NAMELESS = re.compile(r"wordnet_|wikicat|geoclass_|yago|id_|_?Q\d+$|(fe)?male$")
_LEGAL_FORM = re.compile(r",? (?:Inc|Ltd|Limited|LLC|plc|PLC|GmbH|AG|Corp|Corporation|S\.A|N\.V|F\.?C)\.?$")
_CLUB_FORM = re.compile(
    r"^(?:1\. ?)?(?!.BC )(?:(?:[A-Z]\.){2,4}|[A-Z]{1,3}[CDFKV]|[ACSU]S|Vf[BL]) "
    r"| (?:(?:[A-ZŞ]\.){2,4}|(?![IVX]+$)[A-Z]{2,4})$"
)
_RULER = re.compile(r"(\w+ [IVX]+) of ")
_OPAQUE = re.compile(r"[A-Za-z]{0,5}[-_: ]?\d+|[A-Za-z]+_\d{5,}|[0-9a-f-]{16,}")


class _Naming(dict[str, int | None]):
    """The rank of each predicate that gives names, and None for others. A user's `name` is one."""

    def __missing__(self, term: str) -> int | None:
        name = local_name(term[1:-1])
        self[term] = LABEL if _OWN_NAME.fullmatch(name) else ALIAS if _OWN_ALIAS.fullmatch(name) else None
        return self[term]


_NAMING = _Naming({node(iri): rank for rank, iris in _RANKS.items() for iri in iris})


def gives_names(predicate: str) -> bool:
    return _NAMING[predicate] is not None


def english_text(term: str) -> str | None:
    """The text of a literal that is in English or in no language."""
    end = term.rfind('"')
    suffix = term[end + 1 :]
    if term[0] != '"' or (suffix[:1] == "@" and suffix.partition("-")[0] not in ("@en", "@eng", "@mul")):
        return None
    text = term[1:end]
    return tidy(json.loads(f'"{text}"', strict=False) if "\\" in text else text)


def read_label(subject: int, predicate: str, term: str) -> Label | None:
    rank = _NAMING[predicate]
    if rank == PAGE:
        found = _WIKIPEDIA.match(term)
        return found and (subject, PAGE, page_title(unquote(found[1])))
    return None if rank is None or (text := english_text(term)) is None else (subject, rank, text)


def page_title(title: str) -> str:
    """A title as MediaWiki spells it."""
    title = tidy(title.replace("_", " "))
    return title[:1].upper() + title[1:]


def without_qualifier(name: str) -> str:
    """Mercury, for Mercury (planet)."""
    return _QUALIFIER.sub("", name) if name.endswith(")") else name


def short_name(name: str, type: str) -> str:
    """What text often says instead: Paris for Paris, Texas, Lille for Lille OSC, or George III. Else ""."""
    if type in ("LOC", UNTYPED) and ", " in name and not _LEGAL_FORM.search(name):
        return without_qualifier(name.partition(", ")[0])
    if type == "PER":
        return found[1] if " of " in name and (found := _RULER.match(name)) else ""
    if type not in ("ORG", UNTYPED):
        return ""
    short = _LEGAL_FORM.sub("", _CLUB_FORM.sub("", name) if type == "ORG" else name)
    return "" if short == name or short.isupper() or short.isdigit() else short


def head_word(name: str) -> str:
    """The word that best tells what kind of thing a name is: "film", "University" or "Records"."""
    if name.endswith(")"):
        return name[max(name.rfind(" "), name.rfind("(")) + 1 :]
    if ", " in name:
        return ","
    _, space, last = name.partition(" of ")[0].rpartition(" ")
    return last if space or " of " in name else ""


def identifier_name(iri: str) -> str:
    """The name that an IRI spells out, or "" for one such as Q42."""
    name = unquote(local_name(iri))
    if iri.startswith(YAGO):
        if _YAGO_NAMELESS.match(name) or name.endswith("_generic_instance"):
            return ""
        if "/" in name or "_Q" in name or "_NAME_" in name:
            name = _YAGO_NOISE.sub("", name)
        if "_u" in name or "_U" in name:
            name = _YAGO_ESCAPE.sub(lambda found: chr(int(found[1], 16)), name)
    elif not iri.startswith(KB):
        if _OPAQUE.fullmatch(name):
            return ""
        if "_" not in name:
            name = re.sub(r"(?<=[a-z]{2})(?<!Mac)(?=[A-Z])", " ", name)
    return " ".join(name.replace("_", " ").split())
