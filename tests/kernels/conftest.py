import random
import re
from collections import defaultdict
from dataclasses import replace

import pytest

from kbpop.extraction.parser import shared_parser
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Document, Entity, Example, Fact, Mention

MARK = re.compile(r"\[(\d+)([A-Z]*) ([^]]*)]")
"""`[0PER Mara Voss]`: the entity's number, its type if it has one, and the mention."""
YAGO = "http://yago-knowledge.org/resource/"
STORIES = {
    "[0PER {}] was born in [1LOC {}].": ["0 wasBornIn 1"],
    "Born in [1LOC {}], [0PER {}] worked in [2LOC {}].": ["0 wasBornIn 1"],
    "[0PER {}] died in [1LOC {}].": ["0 diedIn 1"],
    "[0PER {}] was born and died in [1LOC {}].": ["0 wasBornIn 1", "0 diedIn 1"],
    "[0PER {}] flew to [1LOC {}] with [2PER {}].": [],
    "[0PER {0}] is a painter. The birthplace was [1LOC {1}]. Critics met in [2LOC {2}].": ["0 wasBornIn 1"],
}


@pytest.fixture(scope="session")
def kb():
    return empty_knowledge()


@pytest.fixture(scope="session")
def examples():
    """Fill each marked-up template with invented names, and parse it. Facts read "0 wasBornIn 1"."""

    def make(stories=STORIES, times=1, seed=0, **fields):
        rng = random.Random(seed)

        def name():
            return "".join(rng.choice("bdgklmnprtv") + rng.choice("aeiou") for _ in range(3)).title() + "n"

        texts = [
            (t.format(*(name() for _ in range(6))), facts)
            for t, facts in stories.items()
            for _ in range(times)
        ]
        parsed = shared_parser().parse([Document(MARK.sub(r"\3", text)) for text, _ in texts])
        fields = fields or {"complete": frozenset({f"{YAGO}wasBornIn", f"{YAGO}diedIn"})}
        return [
            Example(
                replace(analysis, entities=_entities(text)),
                frozenset(Fact(int(s), YAGO + relation, int(o)) for s, relation, o in map(str.split, facts)),
                **fields,
            )
            for (text, facts), analysis in zip(texts, parsed, strict=True)
        ]

    return make


def _entities(text):
    groups, markup = defaultdict(list), 0
    for mark in MARK.finditer(text):
        start = mark.start() - markup
        groups[int(mark[1])].append(Mention(start, start + len(mark[3]), mark[2]))
        markup += len(mark[0]) - len(mark[3])
    return tuple(Entity(f"{n}", own[0].type, tuple(own), f"urn:{n}") for n, own in sorted(groups.items()))


@pytest.fixture(scope="session")
def found(kb):
    """The facts that an extractor is confident of in each example."""

    def run(extractor, examples, threshold=0.5):
        analyses = [example.analysis for example in examples]
        return [
            {
                Fact(analysis.entity_number[c.subject], c.relation, analysis.entity_number[c.object])
                for c in claims
                if c.confidence >= threshold
            }
            for analysis, claims in zip(analyses, extractor.extract(analyses, kb.ontology), strict=True)
        ]

    return run
