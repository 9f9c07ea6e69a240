"""Claims of relations that YAGO lacks, in many wordings, which teach the verifier to read any schema."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from kbpop.plugin import LITERAL_TYPES, Analysis, Claim, Entity, Mention, Relation
from kbpop_transformer import MINILM_12
from kbpop_transformer.pretrained import shared_pretrained

from .files import read_lines

_COMMENTED, _BY_ALIAS = 0.4, 0.5
_FEWEST_USES, _NEIGHBOURS, _LONGEST_PATH = 4, 25, 5
_PLAIN = frozenset("is are was were be been has have had does did said says 's of in to".split())


def wording(label: str, comment: str = "") -> str:
    """It stands for a relation's IRI."""
    return f"{label}|{comment}"


def relation_of(name: str) -> Relation:
    label, _, comment = name.partition("|")
    return Relation(name, label, comment=comment)


class Properties:
    """Wikidata's and SemEval's relations, with their labels, aliases and descriptions."""

    def __init__(self, data: Path) -> None:
        self.by_id = {row["id"]: row for row in read_lines(data / "relations" / "properties.jsonl.gz")}
        self._by_word: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for id_, row in self.by_id.items():
            for word in ("", *self._words(id_)):
                self._by_word[row["datatype"], word].append(id_)

    def wording(self, id_: str, draw: random.Random) -> str:
        row = self.by_id[id_]
        label = draw.choice(row["aliases"]) if row["aliases"] and draw.random() < _BY_ALIAS else row["label"]
        description = re.split(r"[.;(]", row["description"] or "")[0].strip()
        commented = description and draw.random() < _COMMENTED
        return wording(label, f"{description[0].upper()}{description[1:]}." if commented else "")

    def similar(self, id_: str, draw: random.Random) -> str:
        """A property with the same kind of value, and mostly with a word in common."""
        word = draw.choice(["", *self._words(id_)])
        return draw.choice(self._by_word[self.by_id[id_]["datatype"], word])

    def _words(self, id_: str) -> list[str]:
        row = self.by_id[id_]
        return re.findall(r"[a-z]{4,}", f"{row['label']} {row['description']}".lower())[:6]


class Phrases:
    """Labels such as users give their relations, drawn from prose: "supplies", "bought by", "rival of"."""

    def __init__(self, prose: Iterable[Analysis], properties: Properties) -> None:
        uses = Counter(phrase for analysis in prose for phrase in _phrases(analysis))
        labels = [phrase for phrase, n in uses.items() if n >= _FEWEST_USES]
        labels += (name for row in properties.by_id.values() for name in (row["label"], *row["aliases"][:4]))
        self._by_word: defaultdict[str, list[str]] = defaultdict(list)
        for label in labels:
            if (words := [w for w in label.lower().split() if w not in _PLAIN]) and len(words) <= 2:
                self._by_word[max(words, key=len)].append(label)
        self._words = sorted(self._by_word)
        self._nearest: dict[str, list[int]] = {}
        self._vectors = np.stack([_vector(word) for word in self._words])

    def near(self, word: str, draw: random.Random) -> str:
        """A label whose main word is like this one, and the more alike the likelier."""
        if word not in self._nearest:
            self._nearest[word] = np.argsort(self._vectors @ -_vector(word))[:_NEIGHBOURS].tolist()
        nearest = self._nearest[word]
        return draw.choice(self._by_word[self._words[nearest[int(_NEIGHBOURS * draw.random() ** 2)]]])

    def claims(self, analysis: Analysis, count: int, draw: random.Random) -> Analysis:
        """Claims between names and common nouns, each with a label like some word that joins the two."""
        analysis, tokens = _with_terms(analysis), analysis.tokens
        pairs = [
            pair
            for mentions in draw.sample(analysis.by_sentence, min(count, len(analysis.by_sentence)))
            for pair in combinations(mentions[:12], 2)
            if analysis.entity(pair[0]) is not analysis.entity(pair[1])
        ]
        pairs.sort(key=lambda pair: draw.random() * (1 + 3 * sum(m.type == "TERM" for m in pair)))
        claims: list[Claim] = []
        for one, other in pairs:
            up, down = (tokens.ancestors(tokens.head(mention)) for mention in (one, other))
            path = [*sorted(set(up) ^ set(down)), next(token for token in up if token in down)]
            ends = [tokens.head(one), tokens.head(other)]
            beside = [child for token in (*path, *ends) for child in tokens.children[token]]
            cues = [
                word
                for token in (*path, *path, *path, *beside)
                if tokens.tags[token][0] in "VNJ" and token not in ends
                if (word := tokens.words[token]).isalpha() and word.islower() and word not in _PLAIN
            ]
            if cues and len(path) <= _LONGEST_PATH + 1:
                name = wording(self.near(draw.choice(cues), draw))
                claims += Claim(one, name, other, 0.5), Claim(other, name, one, 0.5)
            if len(claims) >= count:
                break
        return analysis.with_claims(claims)


def _phrases(analysis: Analysis) -> Iterator[str]:
    words, tags, deps = analysis.tokens.words, analysis.tokens.tags, analysis.tokens.deps
    for n, word in enumerate(words[:-1]):
        if word.isalpha() and word.islower() and word not in _PLAIN:
            linked = analysis.tokens.heads[n + 1] == n and deps[n + 1] in ("prep", "agent")
            if linked and tags[n] in ("VBZ", "VBN", "JJ", "NN"):
                yield f"{word} {words[n + 1].lower()}"
            elif tags[n] == "VBZ" or (tags[n] == "VBD" and word.endswith("ed")):
                yield word
            if linked and tags[n] == "NN":
                yield word


def _vector(word: str) -> Any:
    pretrained = shared_pretrained(MINILM_12)
    vector = pretrained.words[pretrained.pieces(word)].mean(0)
    return vector / np.linalg.norm(vector)


def _with_terms(analysis: Analysis) -> Analysis:
    """The analysis with its names alone, and with each common noun and its modifiers as an entity too."""
    tokens = analysis.tokens
    names = [m for m in analysis.mentions if m.type not in LITERAL_TYPES]
    taken = {token for mention in analysis.mentions for token in tokens.covering(mention)}
    terms = []
    for last, tag in enumerate(tokens.tags):
        if tag in ("NN", "NNS") and tokens.deps[last] not in ("compound", "amod") and last not in taken:
            first = last
            while first - 1 not in taken and first and tokens.deps[first - 1] in ("compound", "amod"):
                if not first <= tokens.heads[first - 1] <= last:
                    break
                first -= 1
            taken.update(range(first, last + 1))
            terms.append(Mention(tokens.starts[first], tokens.ends[last], "TERM"))
    return with_mentions(analysis, [*names, *terms])


def with_mentions(analysis: Analysis, mentions: Sequence[Mention]) -> Analysis:
    """Mentions that are spelt alike are one entity."""
    ordered = sorted(mentions, key=lambda mention: mention.start)
    spelt: defaultdict[str, list[Mention]] = defaultdict(list)
    for mention in ordered:
        spelt[analysis.text(mention)].append(mention)
    entities = tuple(Entity(text, same[0].type, tuple(same)) for text, same in spelt.items())
    return replace(analysis, mentions=tuple(ordered), entities=entities, claims=())
