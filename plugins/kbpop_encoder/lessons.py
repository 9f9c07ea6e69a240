"""What training examples say of each word and each pair, and how firmly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import block_diag

from kbpop.plugin import LITERAL_TYPES, UNTYPED, Example, Mention, Ontology

from .heads import BEGINS, CONTINUES, OUTSIDE
from .network import Labels
from .pairs import Pairs, candidates
from .pretrained import Pretrained
from .windows import Window, extent, passages, windows

UNKNOWN = -100
"""A word's label that teaches nothing."""
_FEWEST_FACTS = 3
"""A relation with fewer is not learnt."""

# The chance that a true fact would have been listed.
_COMPLETE, _IN_SCOPE, _UNMARKED, _OUT_OF_SCOPE, _UNSURE = 1.0, 0.6, 0.1, 0.03, 0.0


class Bags(NamedTuple):
    """Pairs of mentions, and a row of labels for each pair of entities."""

    pairs: Pairs
    listed: Any
    coverage: Any
    """The chance that each fact would be listed if it were true."""


@dataclass(frozen=True)
class Lesson:
    """A passage of an example."""

    example: Example
    windows: Sequence[Window]
    boundaries: Any
    types: Any
    marked: Any
    """For each of the example's entities, whether its labels know of it."""

    @property
    def size(self) -> int:
        return sum(len(window.pieces) for window in self.windows)

    def bags(self, labels: Labels) -> Bags | None:
        example = self.example
        found = candidates(example.analysis, extent(self.windows), labels.literals)
        if not found or not (example.scope or example.complete or example.facts) or not labels.relations:
            return None
        rows = {(subject, object_): n for n, (subject, object_) in enumerate(found.entities.tolist())}
        columns = {relation: n for n, relation in enumerate(labels.relations)}
        in_scope = np.where(self.marked[found.entities].all(1, keepdims=True), _IN_SCOPE, _UNMARKED)
        coverage = np.where([r in example.scope for r in columns], in_scope, _OUT_OF_SCOPE).astype(np.float32)
        coverage[:, [r in example.complete for r in columns]] = _COMPLETE
        listed = np.zeros(coverage.shape, bool)
        for table, facts, value in (
            (coverage, example.doubted, _COMPLETE),
            (coverage, example.unsure, _UNSURE),
            (listed, example.facts, True),
        ):
            for subject, relation, object_ in facts:
                if (subject, object_) in rows and relation in columns:
                    table[rows[subject, object_], columns[relation]] = value
        return Bags(found.pairs, listed, coverage)


def choose_labels(examples: Sequence[Example], ontology: Ontology, before: Labels | None) -> Labels:
    """Those that the examples show, and those learnt before that the ontology still has."""
    before = before or Labels([], [], [])
    types = {m.type for e in examples for m in e.analysis.mentions} - LITERAL_TYPES - {UNTYPED}
    types |= set(before.types) & set(ontology.classes)
    kept = set(before.relations) & set(ontology.relations)
    counts = fact_counts(examples)
    shown = {relation for relation in ontology.relations if counts[relation] >= _FEWEST_FACTS}
    relations = sorted(kept | shown)
    ranges = {type_ for relation in relations for type_ in ontology.relations[relation].range}
    return Labels(sorted(types), relations, sorted(ranges & LITERAL_TYPES))


def fact_counts(examples: Sequence[Example]) -> Counter[str]:
    return Counter(fact.relation for example in examples for fact in example.facts)


def lessons(example: Example, labels: Labels, pretrained: Pretrained) -> Iterator[Lesson]:
    tokens = example.analysis.tokens
    own = list(windows(tokens, pretrained))
    boundaries, types = _word_labels(example, labels)
    unmarked = np.zeros(len(tokens), bool)
    for span in example.unmarked:
        unmarked[tokens.covering(span)] = True
    boundaries[unmarked] = types[unmarked] = UNKNOWN
    marked = np.array(
        [
            bool(entity.iri or entity.value)
            if example.distant
            else not all(unmarked[tokens.covering(mention)].all() for mention in entity.mentions)
            for entity in example.analysis.entities
        ]
    )
    for passage in passages(len(own)):
        chosen = own[passage.start : passage.stop]
        inside = extent(chosen)
        yield Lesson(example, chosen, boundaries[inside], types[inside], marked)


def _word_labels(example: Example, labels: Labels) -> tuple[Any, Any]:
    tokens = example.analysis.tokens
    boundaries, types = np.full(len(tokens), OUTSIDE), np.full(len(tokens), UNKNOWN)
    for mention in sorted(example.analysis.mentions, key=lambda m: m.type not in LITERAL_TYPES):
        covered = tokens.covering(mention)
        if mention.type in LITERAL_TYPES:
            boundaries[covered] = OUTSIDE
        elif _may_be_no_name(example, mention):
            boundaries[covered] = UNKNOWN
        else:
            boundaries[covered] = CONTINUES
            boundaries[covered[:1]] = BEGINS
            types[covered] = labels.types.index(mention.type) if mention.type else UNKNOWN
    return boundaries, types


def _may_be_no_name(example: Example, mention: Mention) -> bool:
    """Sets that mark only the arguments of facts, untyped, mark pronouns, dates and common nouns too."""
    tokens = example.analysis.tokens
    covered = tokens.covering(mention)
    if not covered or mention.type or example.distant:
        return not covered
    return (
        tokens.tags[tokens.head(mention)] in ("PRP", "PRP$", "CD") or example.analysis.text(mention).islower()
    )


def joined(parts: Sequence[tuple[int, Bags]]) -> Bags:
    """The bags of several passages as one, given where each passage's tokens start."""
    shifted, mentions, bags = [], 0, 0
    for start, (pairs, listed, _) in parts:
        shifts = dict.fromkeys(("anchors", "chains", "apex", "gaps"), start)
        shifts |= {"subjects": mentions, "objects": mentions, "bags": bags}
        shifted.append(pairs._replace(**{name: getattr(pairs, name) + by for name, by in shifts.items()}))
        mentions, bags = mentions + len(pairs.anchors), bags + len(listed)
    columns = zip(Pairs._fields, zip(*shifted, strict=True), strict=True)
    return Bags(
        Pairs(*(block_diag(*own) if name == "kin" else np.concatenate(own) for name, own in columns)),
        np.concatenate([part.listed for _, part in parts]),
        np.concatenate([part.coverage for _, part in parts]),
    )
