"""What the checks run on: marked sentences, a few training examples and a small KB."""

import atexit
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from kbpop.api.loading import load
from kbpop.extraction import stages
from kbpop.extraction.parser import shared_parser
from kbpop.extraction.setup import DEFAULT_LINKER
from kbpop.plugin import Analysis, Claim, Document, Example, Fact, Judgement, Knowledge, Mention
from kbpop.registry import Registry, Role
from kbpop.store import Store
from kbpop.store.vocabulary import RDFS, YAGO

_MARK = re.compile(r"\[([^][|]+)\|([^][|]*)\]")
_PEOPLE = "Mara Voss", "Tomas Reyle", "Priya Raman", "Elio Marchetti"
_PLACES = "Lyon", "Trieste", "Leeds"
_WORDINGS = {"was born in": "wasBornIn", "died in": "diedIn", "wrote a song about": None}

TEXTS = (
    "[Mara Voss|PER] was born in [Lyon|LOC] on 9 April 1921. She founded [Halden Instruments|ORG] in 1952.",
    "[Tomas Reyle|PER] died in [Trieste|LOC]. [Reyle|PER] was 1.85 m tall, and he married [Mara Voss|PER].",
    "🌦️ 𝔸 sign, then [Zoe\u0308 Lefe\u0300vre|PER] was born in\r\n[Leeds|LOC].\r\n\r\nShe said: “<b>{x}</b>”.",
    "[Priya Raman|PER]",
    "no name, and no full stop",
    "?!",
    " \n ",
    "",
)
"""Plain sentences, then the awkward ones that real folders hold."""


def analyse(text: str) -> Analysis:
    """A marked text as an extractor gets it: parsed, with its mentions and entities."""
    return analyse_all([text])[0]


def analyse_all(texts: Sequence[str]) -> list[Analysis]:
    registry, kb = Registry(), knowledge()
    parsed = shared_parser().parse([Document(_MARK.sub(r"\1", text)) for text in texts])
    batch = []
    for text, analysis in zip(texts, stages.recognise(parsed, automatic("recogniser"), kb), strict=True):
        marked = _marked(text)
        found = [m for m in analysis.mentions if not stages.touching(marked, m.start, m.end)]
        batch.append(replace(analysis, mentions=tuple(sorted(marked + found, key=lambda m: m.start))))
    return stages.link(batch, registry.create("linker", DEFAULT_LINKER), kb)


def automatic(role: Role) -> list[Any]:
    registry = Registry()
    return [registry.create(role, name) for name, kind in registry.classes(role).items() if kind.automatic]


def with_claims(analysis: Analysis) -> Analysis:
    """The analysis with a claim of each of the samples' relations for each two neighbouring mentions."""
    return analysis.with_claims(
        Claim(first, YAGO + name, second, 0.6)
        for mentions in analysis.by_sentence
        for first, second in pairwise(mentions)
        for name in filter(None, _WORDINGS.values())
    )


@cache
def examples() -> list[Example]:
    rows = list(product(_PEOPLE, _WORDINGS, _PLACES))
    analyses = analyse_all([f"[{person}|PER] {words} [{place}|LOC]." for person, words, place in rows])
    relations = frozenset(YAGO + name for name in _WORDINGS.values() if name)
    return [
        Example(
            analysis,
            frozenset([Fact(0, YAGO + name, 1)] if name else []),
            scope=relations,
            complete=relations,
            judgements=tuple(
                Judgement(claim, claim.relation == f"{YAGO}{name}", complete=True)
                for claim in with_claims(analysis).claims
            ),
        )
        for analysis, name in zip(analyses, (_WORDINGS[words] for _, words, _ in rows), strict=True)
    ]


@cache
def knowledge() -> Knowledge:
    """YAGO 3's ontology with the installed plugins' relations, and some of the samples' names."""
    folder = Path(tempfile.mkdtemp(prefix="kbpop-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    lines = []
    for person, place in zip(_PEOPLE[:2], _PLACES, strict=False):
        iris = {name: f"<{YAGO}{name.replace(' ', '_')}>" for name in (person, place)}
        lines += [f'{iri} <{RDFS}label> "{name}"@en .' for name, iri in iris.items()]
        lines.append(f"{iris[person]} <{YAGO}wasBornIn> {iris[place]} .")
    (folder / "kb.nt").write_text("\n".join(lines), encoding="utf-8")
    load(folder / "store", [folder / "kb.nt"])
    with Store(folder / "store").read() as snapshot:
        return snapshot.knowledge


def _marked(text: str) -> list[Mention]:
    mentions, removed = [], 0
    for mark in _MARK.finditer(text):
        start = mark.start() - removed
        mentions.append(Mention(start, start + len(mark[1]), mark[2]))
        removed += len(mark[0]) - len(mark[1])
    return mentions
