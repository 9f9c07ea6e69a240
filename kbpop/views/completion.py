"""The entities that a person may mean by the start of a name, or by some of its words."""

import re
from itertools import islice

from kbpop.kb.index import NameIndex
from kbpop.plugin import name_key
from kbpop.store import Snapshot, identities
from kbpop.store.search import plain

from .browse import Node, current_iri, describe, exists

_MOST_TRIED = 5000
"""Of the names that hold the letters typed, in the documents and in the KB each."""
_FOREIGN_LETTERS = re.compile(r"ae|oe|th|[ lodi]")
"""What may stand for a letter that the keyboard lacks."""


def completions(snapshot: Snapshot, typed: str, limit: int) -> list[Node]:
    """Whole names first, then whole words. Among equals, the documents' entities, then the most prominent."""
    key, kb = name_key(typed), snapshot.knowledge
    words = plain(key).split()
    names = [(key, entity.iri, -entity.prominence) for entity in kb.named(typed)]
    if len(key) > 1:
        for letters in {max(key.split(), key=len), max(_FOREIGN_LETTERS.split(plain(key)), key=len)}:
            if len(letters) >= min(len(key), 3) or letters in key.split():
                found = identities.containing(snapshot.db, letters, _MOST_TRIED)
                names += [(name_key(label), iri, -(1 << 32)) for iri, label in found]
                known = islice(kb.containing(letters), _MOST_TRIED) if isinstance(kb, NameIndex) else ()
                names += [(name, entity.iri, -entity.prominence) for name, entity in known]
    ranked = []
    for name, iri, rank in names:
        own = plain(name).split()
        if all(any(part.startswith(word) for part in own) for word in words):
            ranked.append((own != words, not set(words) <= set(own), rank, iri))
    iris = [iri] if exists(snapshot, iri := current_iri(snapshot, typed)) else []
    iris += [iri for *_, iri in sorted(ranked)]
    return [describe(snapshot, iri) for iri in islice(dict.fromkeys(iris), limit)]
