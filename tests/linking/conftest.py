import re
from dataclasses import replace

import pytest

from kbpop.extraction import stages
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Document, Mention
from kbpop_linking.linker import NamesLinker

MARKED = re.compile(r"\[([^\]|]+)(?:\|(\w*))?(?:\|([^\]]+))?\]")
TYPES = {None: "PER", "P": "PER", "O": "ORG", "L": "LOC", "M": "MISC"}


@pytest.fixture(scope="session")
def link(parse):
    """Link a text whose names are marked as [text], [text|type] or [text|type|iri]. The default is PER."""

    def run(marked, kb=None, **about):
        mentions, removed = [], 0
        for found in MARKED.finditer(marked):
            start = found.start() - removed
            mentions.append(
                Mention(start, start + len(found[1]), TYPES.get(found[2], found[2]), iri=found[3])
            )
            removed += len(found[0]) - len(found[1])
        analysis = replace(parse(Document(MARKED.sub(r"\1", marked), **about)), mentions=tuple(mentions))
        return stages.link([analysis], NamesLinker(), kb or empty_knowledge())[0]

    return run
