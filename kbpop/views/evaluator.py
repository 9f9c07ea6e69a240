"""A script that answers one query: Oxigraph cannot be interrupted, but a process can be killed.

It imports nothing of kbpop, so that it starts quickly. The request is JSON on standard input, the results
go to standard output, and a line of JSON on standard error says how it went.
"""

import faulthandler
import json
import math
import os
import re
import sys
from contextlib import suppress
from typing import Any

import pyoxigraph as ox

_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00(4[1-9A-F]|5[0-9A]|6[1-9A-F]|7[0-9A])", re.IGNORECASE)
_AS_COLUMNS = "SELECT ?subject ?predicate ?object { ?subject ?predicate ?object }"


class ServiceRefused(Exception):
    pass


def misspelt(keyword: str, query: str) -> str:
    """This breaks a query's syntax where the word is a keyword, but not in a name, a string or a comment."""
    letters = "".join(chr(ord("g") + byte % 20) for byte in os.urandom(len(keyword)))
    return re.sub(f"(?i){keyword}", letters, query)


def syntax_error(query: str, prefixes: dict[str, str]) -> SyntaxError | None:
    """pyoxigraph cannot parse a query without running it, so this must get none that has SERVICE."""
    try:
        with suppress(RuntimeError):
            ox.Store().query(query, prefixes=prefixes)
    except SyntaxError as error:
        return error
    return None


def dataset(request: dict[str, Any]) -> dict[str, Any]:
    """Refuse SERVICE unless it is allowed, and give the options that choose the graphs."""
    prefixes = request["prefixes"]
    query = _ESCAPED_LETTER.sub(lambda found: chr(int(found[1], 16)), request["query"])
    offline = misspelt("service", query)
    if offline != query and (error := syntax_error(offline, prefixes)):
        offline = misspelt("service", re.sub(r"(?i)service(\s*silent)?", "graph", query))
        if not request["network"]:
            raise error if syntax_error(offline, prefixes) else ServiceRefused()
    if request["default_graphs"] or request["named_graphs"]:
        return {
            "default_graph": [ox.NamedNode(iri) for iri in request["default_graphs"]],
            "named_graphs": [ox.NamedNode(iri) for iri in request["named_graphs"]],
        }
    has_from = "from" in offline.lower() and syntax_error(misspelt("from", offline), prefixes)
    return {"use_default_graph_as_union": not has_from}


def answer(request: dict[str, Any]) -> str:
    """Write the results in the first accepted format that can hold them, and return its media type."""
    options, prefixes, out = dataset(request), request["prefixes"], sys.stdout.buffer
    store = ox.Store.read_only(request["path"]) if request["path"] else ox.Store()
    results = store.query(request["query"], prefixes=prefixes, **options)
    accepted = request["accept"]
    tabular = next(filter(None, map(ox.QueryResultsFormat.from_media_type, accepted)), None)
    if isinstance(results, ox.QueryTriples):
        graphs = [kind for kind in accepted if "sparql-results" not in kind and kind != "text/csv"]
        graph = next(filter(None, map(ox.RdfFormat.from_media_type, graphs)), None)
        if graph or not tabular:
            graph = graph or ox.RdfFormat.TURTLE
            ox.serialize(results, out, graph, prefixes=request["written_prefixes"])
            return graph.media_type
        scratch = ox.Store()
        scratch.extend(ox.Quad(*triple) for triple in results)
        results = scratch.query(_AS_COLUMNS)
    assert not isinstance(results, ox.QueryTriples)
    tabular = tabular or ox.QueryResultsFormat.JSON
    results.serialize(out, tabular)
    return tabular.media_type


def limit(seconds: float) -> None:
    """Bound this process by itself, so that it also ends if its parent is killed."""
    if seconds:  # the watchdog is a thread in C, which a running query cannot hold up
        faulthandler.dump_traceback_later(
            math.ceil(seconds) + 1, exit=True, file=os.open(os.devnull, os.O_WRONLY)
        )
    if sys.platform != "win32":
        import resource

        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        with suppress(ValueError, OSError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (memory // 2, memory // 2))


def main() -> None:
    request = json.load(sys.stdin)
    limit(request["seconds"])
    try:
        outcome = {"media_type": answer(request)}
        sys.stdout.buffer.flush()
    except Exception as error:
        outcome = {"error": type(error).__name__, "message": str(error)}
    print(f"\n{json.dumps(outcome)}", file=sys.stderr, flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
