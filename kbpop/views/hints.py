"""What may be wrong with a query that does not parse, or that finds nothing."""

import re
from contextlib import suppress
from difflib import get_close_matches

import pyoxigraph as ox

from kbpop.plugin import Relation
from kbpop.store import Snapshot
from kbpop.store.vocabulary import PREFIXES, as_sparql, expand

_KEYWORDS = """a abs as asc ask avg base bind bnode bound by ceil coalesce concat construct contains count
datatype day desc describe distinct encode_for_uri exists false filter floor from graph group group_concat
having hours if in iri isblank isiri isliteral isnumeric istriple isuri lang langmatches lateral lcase limit
max md5 min minus minutes month named not now object offset optional order predicate prefix rand reduced regex
replace round sameterm sample seconds select separator service sha1 sha256 sha384 sha512 silent str strafter
strbefore strdt strends strlang strlen strstarts struuid subject substr sum timezone triple true tz ucase
undef union uri uuid values version where year""".split()
_OPAQUE = re.compile(
    r'''(?s)""".*?"""|"(?:\\.|[^"\n])*"|(?<!\w)'(?:\\.|[^'\n])*'|<[^<>\s]*>|(?<!\\)#[^\n]*'''
)
"""Strings, IRIs and comments."""
_PREFIXED = re.compile(r"(?<![\w?$])(\w+):((?:[\w%:-]|\\.|\.(?=[\w\\]))+)")
_UNESCAPED = re.compile(r"(?<![\w?$])yago:[^\s\\]*(?:_\([^\s()]*\)|\w[,'&/!+]_?\w)[^\s;}]*(?<!\.)")
_BARE_WORD = re.compile(r"(?<![\w?$:@\\.-])[A-Za-z]\w+(?![\w:-])")


def syntax_hint(query: str) -> str:
    """The likely cause of a syntax error, where the parser's own message would mislead."""
    code = _OPAQUE.sub(" ", query)
    for name in _UNESCAPED.findall(code):
        if ":" not in name.partition(":")[2]:  # else it is a path or a list
            return f"write {name} as {as_sparql(expand(name))}"
    for word in _BARE_WORD.findall(_PREFIXED.sub(" ", code)):
        if word.lower() not in _KEYWORDS:
            if close := get_close_matches(word.lower(), _KEYWORDS, 1, 0.75):
                return f"'{word}' is no keyword. You may mean {close[0].upper()}"
            return f"'{word}' is no keyword. A variable starts with ?, and a name with a prefix"
    if (opened := code.count("{") - code.count("}")) != 0:
        return "a { is never closed" if opened > 0 else "a } has no { before it"
    return ""


def unknown_terms(snapshot: Snapshot, query: str) -> list[str]:
    """A sentence about each name with a predeclared prefix that stands in none of the store's triples."""
    code, relations = _OPAQUE.sub(" ", query), snapshot.knowledge.ontology.relations
    declared, hints = re.findall(r"(?i)\bprefix\s+(\w*):", code), []
    for prefix, local in dict.fromkeys(_PREFIXED.findall(code)):
        name = local.replace("\\", "")
        if prefix in declared or prefix not in PREFIXES or prefix == "xsd":
            continue
        if _is_used(snapshot, iri := PREFIXES[prefix] + name):
            continue
        meant = [other + name for other in PREFIXES.values() if _is_used(snapshot, other + name)]
        if iri not in relations:
            by_name = {Relation(known, "").name.lower(): known for known in relations}
            meant += [by_name[close] for close in get_close_matches(name.lower(), by_name, 1, 0.75)]
            meant += [entity.iri for entity in snapshot.knowledge.named(name)]
        hints.append(
            f"No triple has {prefix}:{local}." + "".join(f" You may mean {as_sparql(m)}." for m in meant[:1])
        )
    return hints


def _is_used(snapshot: Snapshot, iri: str) -> bool:
    with suppress(ValueError):  # it is no IRI
        term, matches = ox.NamedNode(iri), snapshot.rdf.quads_for_pattern
        patterns = (term, None, None), (None, term, None), (None, None, term), (None, None, None, term)
        return any(next(matches(*pattern), None) for pattern in patterns)
    return False
