"""Getting every row of a SELECT from a server that may silently return only some."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from kbpop.ontology.terms import XSD
from kbpop.plugin import KbpopError

from .endpoint import Binding, Endpoint

PAGE = 10_000
"""The most that Virtuoso sorts."""
_AT_ONCE = 200_000
Term = NamedNode | BlankNode | Literal | Triple


def pages(endpoint: Endpoint, select: str, variables: Sequence[str]) -> Iterator[list[Binding]]:
    """`select` has no PREFIX. The rows are counted first, and it is an error if another number arrives."""
    expected = count(endpoint, select)
    if expected <= _AT_ONCE and len(rows := endpoint.query(select)[1]) == expected:
        yield rows
        return
    # Servers cap OFFSET too, so pages go by a key. A hash orders alike everywhere and needs no escaping.
    key = f"""MD5(CONCAT({', " ", '.join(f'COALESCE(STR(?{name}), "")' for name in variables)}, ""))"""
    columns = " ".join(f"?{name}" for name in variables)
    condition, got = '>= ""', 0
    while got < expected:
        _, rows = endpoint.query(
            f"SELECT {columns} ?kbpop_key {{ {{ {select} }} BIND({key} AS ?kbpop_key) "
            f"FILTER(?kbpop_key {condition}) }} ORDER BY ?kbpop_key LIMIT {PAGE}"
        )
        keys = [row.get("kbpop_key", {}).get("value", "") for row in rows]
        if not keys or not keys[-1].isalnum():
            break
        # More rows may have the last key, so those wait for the next page, unless they are all there is.
        whole = keys.index(keys[-1]) if got + len(rows) < expected else 0
        condition = f'{">=" if whole else ">"} "{keys[-1]}"'
        yield rows[: whole or None]
        got += whole or len(rows)
    if got != expected:
        raise KbpopError(
            f"{endpoint.name}: it counted {expected:,} rows but gave {got:,}. It may be changing: try again."
        )


def count(endpoint: Endpoint, select: str) -> int:
    _, rows = endpoint.query(f"SELECT (COUNT(*) AS ?kbpop_rows) {{ {{ {select} }} }}")
    try:
        return int(rows[0]["kbpop_rows"]["value"]) if rows else 0
    except (KeyError, TypeError, ValueError):
        raise KbpopError(f"{endpoint.name}: it does not answer COUNT with a number.") from None


def values(endpoint: Endpoint, select: str, *variables: str) -> list[tuple[str, ...]]:
    """Every row, as plain strings."""
    rows = (row for page in pages(endpoint, select, variables) for row in page)
    return [tuple(row[name]["value"] for name in variables) for row in rows]


def term(found: dict[str, Any], scope: str = "") -> Term:
    """Raises ValueError if it is not valid RDF. `scope` tells one server's blank nodes from another's."""
    value = found["value"]
    if found["type"] == "uri":
        return NamedNode(value)
    if found["type"] == "bnode":
        return BlankNode("b" + hashlib.sha256((scope + value).encode()).hexdigest()[:32])
    if found["type"] == "triple":
        return Triple(*(term(value[role], scope) for role in ("subject", "predicate", "object")))  # type: ignore[arg-type]
    if found.get("xml:lang") or "datatype" not in found:
        return Literal(value, language=found.get("xml:lang") or None)
    if found["datatype"].startswith((XSD + "date", XSD + "gYear")):  # Virtuoso writes 63 BC as -062
        value = re.sub(r"^-(\d{3})(?!\d)", r"-0\1", str(value))
    return Literal(str(value), datatype=NamedNode(found["datatype"]))
