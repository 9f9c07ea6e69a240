"""SPARQL over the KB, the new facts and their provenance, with a time limit and no network."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

import pyoxigraph as ox

from kbpop.plugin import KbpopError
from kbpop.store import Snapshot
from kbpop.store.vocabulary import PREFIXES, WRITTEN_PREFIXES

from .hints import syntax_hint
from .spreadsheet import guard_tsv, read_csv, write_csv

DEFAULT_SECONDS = 60.0
MOST_SECONDS = 1_000_000
JSON = "application/sparql-results+json"
XML = "application/sparql-results+xml"
CSV = "text/csv"
TSV = "text/tab-separated-values"
TURTLE = "text/turtle"

_EVALUATOR = Path(__file__).with_name("evaluator.py")
_UPDATE = re.compile(r"(?im)^\s*(insert|delete|load|clear|drop|create|with|copy|move|add)\b")
_PLACE = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)

Term = ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple


class BadQuery(KbpopError):
    """The query is not valid SPARQL, or asks for something that is not allowed."""


class QueryTimeout(KbpopError):
    pass


class Table(NamedTuple):
    """ASK gives one cell. CONSTRUCT and DESCRIBE give the columns subject, predicate and object."""

    columns: list[str]
    rows: list[tuple[Term | None, ...]]


class Answer(NamedTuple):
    media_type: str
    body: IO[bytes]
    """The whole serialised result, in a temporary file."""

    def table(self) -> Table:
        """Read an answer in the JSON or XML results format."""
        results = ox.parse_query_results(self.body, ox.QueryResultsFormat.from_media_type(self.media_type))
        if isinstance(results, ox.QueryBoolean):
            return Table(["answer"], [(ox.Literal(bool(results)),)])
        return Table([variable.value for variable in results.variables], [tuple(row) for row in results])

    def copy(self, out: BinaryIO, for_spreadsheet: bool) -> None:
        """`for_spreadsheet` guards text in CSV and TSV that one would run as a formula."""
        if for_spreadsheet and self.media_type.startswith(CSV):
            write_csv(read_csv(line.decode() for line in self.body), out)
        elif for_spreadsheet and self.media_type.startswith(TSV):
            out.writelines(guard_tsv(line.decode()).encode() for line in self.body)
        else:
            shutil.copyfileobj(self.body, out)


@contextmanager
def run_query(
    snapshot: Snapshot,
    text: str,
    accept: Sequence[str] = (JSON, TURTLE),
    *,
    seconds: float = DEFAULT_SECONDS,
    allow_network: bool = False,
    default_graphs: Sequence[str] = (),
    named_graphs: Sequence[str] = (),
) -> Iterator[Answer]:
    """Answer a query in the first of the accepted media types that suits its form. 0 seconds is no limit."""
    if not 0 <= seconds <= MOST_SECONDS:
        raise KbpopError(f"the time limit must be between 0 (none) and {MOST_SECONDS} seconds.")
    request = {
        "path": snapshot.state.view and str(snapshot.folder.view(snapshot.state.view)),
        "query": text,
        "prefixes": PREFIXES,
        "written_prefixes": WRITTEN_PREFIXES,
        "accept": list(accept),
        "seconds": seconds,
        "network": allow_network,
        "default_graphs": list(default_graphs),
        "named_graphs": list(named_graphs),
    }
    with tempfile.TemporaryFile() as body:
        try:
            done = subprocess.run(  # it kills the child on a timeout and on Ctrl-C
                [sys.executable, "-P", "-S", _EVALUATOR],
                input=json.dumps(request).encode(),
                stdout=body,
                stderr=subprocess.PIPE,
                timeout=seconds or None,
                env=_environment(),
            )
        except subprocess.TimeoutExpired:
            raise QueryTimeout(f"the query was stopped at its time limit of {seconds:g} s.") from None
        if done.returncode:
            raise BadQuery(
                f"the query is too deeply nested, or needs too much memory (status {done.returncode})."
            )
        outcome = json.loads(done.stderr.splitlines()[-1])
        if "error" in outcome:
            raise _explained(outcome["error"], outcome["message"], text)
        body.seek(0)
        yield Answer(outcome["media_type"], body)


def as_spreadsheet(results: bytes, out: BinaryIO) -> None:
    """Write results that were given in JSON as CSV, guarded."""
    try:
        table = ox.parse_query_results(results, ox.QueryResultsFormat.JSON).serialize(
            format=ox.QueryResultsFormat.CSV
        )
    except (SyntaxError, ValueError) as error:
        raise KbpopError(f"these are no query results: {error}") from error
    Answer(CSV, io.BytesIO(table or b"")).copy(out, for_spreadsheet=True)


def _environment() -> dict[str, str]:
    """The child finds pyoxigraph where this process did."""
    return {**os.environ, "PYTHONPATH": str(Path(ox.__file__).parent.parent)}


def _explained(kind: str, message: str, query: str) -> KbpopError:
    if kind == "ServiceRefused":
        return BadQuery("SERVICE would contact another server, which needs --allow-network.")
    if kind != "SyntaxError":
        return (KbpopError if kind == "OSError" else BadQuery)(f"the query failed: {message}")
    if _UPDATE.search(query):
        return BadQuery(
            "this is an update, and queries only read. `load`, `ingest` and `review` change a store."
        )
    if not (place := _PLACE.match(message)):
        return BadQuery(f"the query is not valid SPARQL: {message}")
    line, column, expected = int(place[1]), int(place[2]), " ".join(place[3].split())
    before = query.split("\n")[line - 1][max(0, column - 40) : column]
    if "Prefix not found" in expected:
        expected = f"a prefix is not declared. These are predeclared: {', '.join(PREFIXES)}"
    expected = re.sub(r",? \[.*", "", expected)  # the rest is character classes
    if "predeclared" not in expected and (hint := syntax_hint(query)):
        return BadQuery(f"the query is not valid SPARQL at line {line}: {hint}.")
    return BadQuery(
        f"the query is not valid SPARQL at line {line}, column {column} (near '{before}'): {expected}."
    )
