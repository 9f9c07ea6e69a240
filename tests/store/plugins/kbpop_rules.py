"""Rule-based plugins whose output a test controls through its sentences.

"Mara Voss was born in Lyon (40)." claims its fact at a confidence of 0.40; with no number, at 0.90.
"Mara Voss lives in Oslo since 2001." gives its claim a start, and "Oslo [end=2005, ended]" any qualifiers.
"""

import os
import re
import time
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from kbpop.inference.spelling import Spelling
from kbpop.plugin import Claim, Document, Extractor, Mention, Qualifiers, Reader, Recogniser, hookimpl

YAGO = "http://yago-knowledge.org/resource/"
PLACES = {"Lyon", "Paris", "France", "Europe", "Turin", "Oslo"}
PHRASES = {
    "was born in": ("wasBornIn", "wasBornOnDate"),
    "was born on": (None, "wasBornOnDate"),
    "is a native of": ("wasBornIn", None),
    "comes from": ("wasBornIn", None),
    "died in": ("diedIn", "diedOnDate"),
    "lives in": ("livesIn", None),
    "lies in": ("isLocatedIn", None),
    "married": ("isMarriedTo", None),
}
NAME = re.compile(r"(?!(?:She|He|The|April|May)\b)[A-ZÉ][\w+\u0301]+(?: [A-Z]\w+)*")


def sabotage(text):
    """Misbehave as the text asks, unless a test has made the file that KBPOP_MENDED names."""
    if "wait here" in text:
        while not Path(os.environ["KBPOP_MENDED"]).exists():
            Path(os.environ["KBPOP_MENDED"] + ".waiting").touch()
            time.sleep(0.02)
    if not Path(os.environ.get("KBPOP_MENDED", "/none")).exists():
        if "raise here" in text:
            raise RuntimeError("as asked")
        if "die here" in text:
            os._exit(3)


@dataclass
class Capitals(Recogniser):
    name = "capitals"

    def recognise(self, batch, kb):
        return [list(self.mentions(analysis.document.text)) for analysis in batch]

    def mentions(self, text):
        if "bad span here" in text:
            yield Mention(0, len(text) + 5, "PER")
        for found in NAME.finditer(text):
            yield Mention(*found.span(), "LOC" if found[0] in PLACES else "PER")


@dataclass
class Phrases(Extractor):
    name = "phrases"
    relations = tuple({YAGO + name: 0 for names in PHRASES.values() for name in names if name})
    ignore: str = ""

    def extract(self, batch, ontology):
        print("a plugin may print")
        return [list(self.claims(analysis)) for analysis in batch]

    def claims(self, analysis):
        text = analysis.document.text
        sabotage(text)
        for mentions in analysis.by_sentence:
            for subject, object_ in permutations(mentions, 2):
                phrase = " ".join(text[subject.end : object_.start].split())
                relation = PHRASES.get(phrase, (None, None))[object_.value is not None]
                if relation and phrase != self.ignore:
                    percent = re.compile(r" \((\d\d)\)").match(text, object_.end)
                    confidence = int(percent[1]) / 100 if percent else 0.9
                    qualifiers = qualifiers_at(text, percent.end() if percent else object_.end)
                    yield Claim(subject, YAGO + relation, object_, confidence, qualifiers=qualifiers)


def qualifiers_at(text, offset):
    if since := re.compile(r" since (\d{4})").match(text, offset):
        return Qualifiers(since[1])
    listed = re.compile(r" \[(.*?)\]").match(text, offset)
    pairs = (item.partition("=") for item in (listed[1].split(", ") if listed else ()))
    return Qualifiers(**{name: value or True for name, _, value in pairs})


@dataclass
class Paged(Reader):
    """Form feeds part the pages."""

    name = "paged"
    suffixes = (".paged",)

    def read(self, stream):
        text = stream.read().decode()
        sabotage(text)
        yield Document(text, pages=(0, *(found.end() for found in re.finditer("\f", text))))


@dataclass
class Plain(Spelling):
    """Keeps any other installed resolver out of these tests."""

    name = "plain"
    priority = 100


@hookimpl
def kbpop_resolvers():
    return [Plain]


@hookimpl
def kbpop_readers():
    return [Paged]


@hookimpl
def kbpop_recognisers():
    return [Capitals]


@hookimpl
def kbpop_extractors():
    return [Phrases]
