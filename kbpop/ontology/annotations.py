"""What an ontology says of a class or property in words: its label, its comment and its sentence."""

import re
from urllib.parse import unquote

from rdflib import Graph, Literal, URIRef
from rdflib.term import Node

from kbpop.plugin import KbpopError, tidy

from .terms import COMMENTS, RDFS, SENTENCE, SKOS, local_name

_SLOT = re.compile(r"\{(subject|object)\}")


def label(graph: Graph, term: Node) -> str:
    """Failing an English one, the words of its IRI."""
    if given := _english(graph, term, SKOS + "prefLabel", RDFS + "label"):
        return given
    name = unquote(local_name(str(term)))
    return re.sub(r"(?<=[a-z])[A-Z](?![A-Z])", lambda first: " " + first[0].lower(), name).replace("_", " ")


def comment(graph: Graph, term: Node) -> str:
    return _english(graph, term, *COMMENTS)


def sentence(graph: Graph, prop: Node) -> str:
    text = _english(graph, prop, SENTENCE)
    rest = _SLOT.sub("", text)
    if text and (sorted(_SLOT.findall(text)) != ["object", "subject"] or re.search("[{}]|^\\W*$", rest)):
        raise KbpopError(
            f'the kbp:sentence of <{prop}> is "{text}". It needs {{subject}} and {{object}} once each, '
            'and no other braces, as in "{subject} is the leader of {object}".'
        )
    return text


def turned(sentence: str) -> str:
    """The sentence of the inverse relation."""
    return _SLOT.sub(lambda slot: "{object}" if slot[1] == "subject" else "{subject}", sentence)


def _english(graph: Graph, term: Node, *predicates: str) -> str:
    """The text of the first of these predicates that has one in English, or in no language."""
    for predicate in predicates:
        literals = (o for o in graph.objects(term, URIRef(predicate)) if isinstance(o, Literal))
        if texts := [tidy(str(o)) for o in literals if (o.language or "en").lower().startswith("en")]:
            return min(texts)
    return ""
