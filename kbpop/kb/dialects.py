"""Files that are valid RDF, but that Oxigraph reads only after a change."""

import json
import re
from contextlib import suppress
from io import BytesIO
from typing import IO, Any

from pyoxigraph import RdfFormat

from kbpop.files import decode, read_bytes
from kbpop.ontology.terms import SCHEMA

LARGEST = 512_000_000
"""Such a file is changed in memory."""
_XML_ENCODING = re.compile(r"""\A(\s*<\?xml[^>]*?encoding\s*=\s*["'])([\w.-]+)""")
_SCHEMA_ORG = r"https?://schema\.org(?:/|/docs/jsonldcontext\.json(?:ld)?)?"
_DATES = "birthDate deathDate foundingDate dissolutionDate startDate endDate dateCreated datePublished"
_CONTEXT = {
    "@vocab": SCHEMA,
    "schema": SCHEMA,
    "id": "@id",
    "type": "@type",
    **{name: {"@type": "@id"} for name in ("sameAs", "url", "image", "logo", "mainEntityOfPage")},
    **{name: {"@type": SCHEMA + "Date"} for name in _DATES.split()},
}
"""The part of schema.org's context that bears on entities and facts. `@vocab` names all its other terms."""


def readable(stream: IO[bytes], format: RdfFormat, head: str) -> IO[bytes]:
    """RDF/XML in UTF-8, or JSON-LD with schema.org's context written out. `head` is the start of the text."""
    if format == RdfFormat.RDF_XML:
        declared = found[2] if (found := _XML_ENCODING.match(head)) else "utf-8"
        if declared.lower() != "utf-8":
            text = decode(read_bytes(stream, LARGEST), declared).text
            return BytesIO(_XML_ENCODING.sub(r"\1utf-8", text).encode())
    if format == RdfFormat.JSON_LD and re.search(f'"{_SCHEMA_ORG}"', head.replace("\\/", "/")):
        data = read_bytes(stream, LARGEST)
        with suppress(ValueError, RecursionError):  # Oxigraph will say what is wrong, and where
            data = json.dumps(json.loads(data, object_hook=_with_context)).encode()
        return BytesIO(data)
    return stream


def _with_context(node: dict[str, Any]) -> dict[str, Any]:
    if "@context" in node:
        contexts = node["@context"] if isinstance(node["@context"], list) else [node["@context"]]
        node["@context"] = [_CONTEXT if re.fullmatch(_SCHEMA_ORG, str(one)) else one for one in contexts]
    return node
