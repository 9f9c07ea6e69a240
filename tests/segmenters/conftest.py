import random
import re
from dataclasses import replace

import pytest

from kbpop.api.loading import load
from kbpop.extraction.parser import shared_parser
from kbpop.plugin import Document, Example, Mention
from kbpop.store import Store

MARK = re.compile(r"\[(\w*):([^]]*)]")
"""`[PER:Mara Voss]`, `[:a name of any type]` or `[unmarked:anything]`."""


@pytest.fixture(scope="session")
def examples():
    """Parse marked-up texts."""

    def make(texts, distant=False):
        parsed = shared_parser().parse([Document(MARK.sub(r"\2", text)) for text in texts])
        made = []
        for text, analysis in zip(texts, parsed, strict=True):
            marks = [
                Mention(start := len(MARK.sub(r"\2", text[: m.start()])), start + len(m[2]), m[1])
                for m in MARK.finditer(text)
            ]
            mentions = tuple(m for m in marks if m.type != "unmarked")
            unmarked = tuple(m for m in marks if m.type == "unmarked")
            made.append(Example(replace(analysis, mentions=mentions), distant=distant, unmarked=unmarked))
        return made

    return make


@pytest.fixture(scope="session")
def invent():
    """Fill a text's `{}` with invented words, several times over. The words depend on the seed."""

    def fill(template, times, seed=0):
        rng = random.Random(f"{seed} {template}")

        def word():
            return "".join(rng.choice("bdfgklmnprtv") + rng.choice("aeiou") for _ in range(3)) + rng.choice(
                "lnrx"
            )

        return [template.format(*(word().title() for _ in range(9))) for _ in range(times)]

    return fill


@pytest.fixture(scope="session")
def knowledge(tmp_path_factory):
    """Load a KB with these names, by YAGO type."""
    classes = {
        "PER": "wordnet_person_100007846",
        "ORG": "wordnet_organization_108008335",
        "LOC": "yagoGeoEntity",
    }

    def make(**names):
        folder = tmp_path_factory.mktemp("kb")
        lines = ["@prefix y: <http://yago-knowledge.org/resource/> ."] + [
            f'y:{type_}{n} a y:{classes[type_]} ; <http://www.w3.org/2000/01/rdf-schema#label> "{name}"@en .'
            for type_, own in names.items()
            for n, name in enumerate(own)
        ]
        (folder / "kb.ttl").write_text("\n".join(lines), encoding="utf-8")
        load(folder / "store", [folder / "kb.ttl"])
        with Store(folder / "store").read() as snapshot:
            return snapshot.knowledge

    return make


@pytest.fixture(scope="session")
def mark_up(examples):
    """Run a recogniser on a marked-up text, and mark up what it finds."""
    from kbpop.kb.index import empty_knowledge

    def run(recogniser, text, kb=None):
        analysis = replace(examples([text])[0].analysis, mentions=())
        text = analysis.document.text
        for m in reversed(recogniser.recognise([analysis], empty_knowledge() if kb is None else kb)[0]):
            text = f"{text[: m.start]}[{m.type}:{text[m.start : m.end]}]{text[m.end :]}"
        return text

    return run
