import re
import sqlite3

import pytest

from kbpop.inference.changes import Changes
from kbpop.inference.resolution import EntityMap
from kbpop.inference.verdicts import Verdicts
from kbpop.kb.index import empty_knowledge
from kbpop.ontology.terms import SCHEMA, XSD, YAGO
from kbpop.plugin import Document
from kbpop.store import catalogue, identities
from kbpop.store.records import (
    UNQUALIFIED,
    ClaimRecord,
    DocumentRecord,
    End,
    EntityRecord,
    MentionRecord,
    mint,
)
from kbpop_resolution.resolver import EvidenceResolver
from tests.store.world import world

__all__ = ["world"]

MARKED = re.compile(r"(?:<(\w+)> )?\[([^\]|]+)(?:\|(\w*))?(?:\|([^\]]+))?\]")
KB = empty_knowledge()
TYPES = {"P": "PER", "O": "ORG", "L": "LOC", "M": "MISC"}


def record(key, marked):
    """Names are marked [text], [text|type] or [text|type|page or IRI], and people need no type.

    `<relation>` before a name makes a claim of the first entity, and `<alias>` another name of it.
    """
    entities, mentions, claims, text, done = [], [], [], "", 0
    for found in MARKED.finditer(marked):
        relation, label, kind, link = found.groups("")
        text, done = text + marked[done : found.start()] + label, found.end()
        span, kind = (len(text) - len(label), len(text)), TYPES.get(kind or "P", kind)
        mentions.append(MentionRecord(*span, 0 if relation == "alias" else len(entities), "name"))
        if label.isdigit():
            entities.append(EntityRecord(f'"{label}"^^<{XSD}gYear>', label, "TIME", False))
        elif link.startswith("yago:"):
            entities.append(EntityRecord(link, label, kind, False))
        elif relation != "alias":
            entities.append(mint(label, kind, key * (kind == "PER" and " " not in label))._replace(page=link))
        if relation not in ("", "alias"):
            ends = (
                End(0, 0, 0, 0, 0),
                (SCHEMA if relation == "author" else YAGO) + relation,
                End(len(entities) - 1, *span, *span),
            )
            claims.append(ClaimRecord(f"{len(claims)}", *ends, UNQUALIFIED, *span, 0, 0.9, ""))
    return DocumentRecord(key, "", Document(text + marked[done:]), entities, mentions, claims)


class Resolved:
    """The store's own map, to which documents are added one at a time."""

    def __init__(self, texts, order=None):
        self.db = db = sqlite3.connect(":memory:")
        catalogue.clear_map(db)
        db.execute("CREATE TABLE aliases (iri, target)")
        entities = EntityMap(db, EvidenceResolver(), KB, "")
        for n in order or range(len(texts)):
            entities.enter(n, Verdicts(db, [], set()).apply(record(f"d{n}", texts[n])))
            entities.settle(1, 0, Changes())
        self.iris = [identities.in_document(db, n)[0].iri for n in range(len(texts))]
        """Those of each document's first entity."""
        self.reasons = sorted(suggestion.reason for suggestion in identities.suggestions(db))


@pytest.fixture(scope="session")
def resolve():
    return Resolved
