"""What training examples say of each word and each pair, and how firmly."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from kbpop.plugin import LITERAL_TYPES, UNTYPED, Example, Mention, Ontology
from kbpop_transformer.pretrained import Pretrained

from .heads import BEGINS, CONTINUES, OUTSIDE, Labels
from .pairs import Pairs, candidates
from .windows import extent, passages, windows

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


class Passage(NamedTuple):
    """Some windows of an example."""

    example: Example
    windows: Sequence[range]
    unmarked: Any
    """For each of the example's tokens, whether its labels leave open if it is in a name."""

    def word_labels(self, labels: Labels) -> tuple[Any, Any]:
        """Each token's place in a name, and that name's type."""
        inside, analysis = extent(self.windows), self.example.analysis
        span = analysis.tokens.span(inside)
        first = bisect_left(analysis.mentions, span.start + 1, key=lambda mention: mention.end)
        stop = bisect_left(analysis.mentions, span.end, key=lambda mention: mention.start)
        boundaries, types = np.full(len(inside), OUTSIDE), np.full(len(inside), UNKNOWN)
        for mention in analysis.mentions[first:stop]:
            covered = [t - inside.start for t in analysis.tokens.covering(mention) if t in inside]
            if mention.type in LITERAL_TYPES:
                continue
            if _may_be_no_name(self.example, mention):
                boundaries[covered] = UNKNOWN
            else:
                boundaries[covered] = CONTINUES
                boundaries[covered[:1]] = BEGINS
                types[covered] = labels.types.index(mention.type) if mention.type else UNKNOWN
        unmarked = self.unmarked[inside.start : inside.stop]
        boundaries[unmarked] = types[unmarked] = UNKNOWN
        return boundaries, types

    def bags(self, labels: Labels) -> Bags | None:
        example = self.example
        if not (example.scope or example.complete or example.facts) or not labels.relations:
            return None
        if not (found := candidates(example.analysis, extent(self.windows), labels.literals)):
            return None
        rows = {(subject, object_): n for n, (subject, object_) in enumerate(found.entities.tolist())}
        columns = {relation: n for n, relation in enumerate(labels.relations)}
        marked = [n for n in np.unique(found.entities).tolist() if self._is_marked(n)]
        in_scope = np.where(np.isin(found.entities, marked).all(1, keepdims=True), _IN_SCOPE, _UNMARKED)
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

    def _is_marked(self, number: int) -> bool:
        """Whether the example's labels know of an entity."""
        example = self.example
        entity, tokens = example.analysis.entities[number], example.analysis.tokens
        if example.distant:
            return bool(entity.iri or entity.value)
        return not (
            example.unmarked and all(self.unmarked[tokens.covering(m)].all() for m in entity.mentions)
        )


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


def passages_of(example: Example, pretrained: Pretrained) -> Iterator[Passage]:
    tokens = example.analysis.tokens
    own = list(windows(tokens, pretrained))
    unmarked = np.zeros(len(tokens), bool)
    for span in example.unmarked:
        unmarked[tokens.covering(span)] = True
    return (Passage(example, own[part.start : part.stop], unmarked) for part in passages(len(own)))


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
        shifts |= {"owners": mentions, "subjects": mentions, "objects": mentions, "bags": bags}
        shifted.append(pairs._replace(**{name: getattr(pairs, name) + by for name, by in shifts.items()}))
        mentions, bags = mentions + len(pairs.anchors), bags + len(listed)
    return Bags(
        Pairs(*map(np.concatenate, zip(*shifted, strict=True))),
        np.concatenate([part.listed for _, part in parts]),
        np.concatenate([part.coverage for _, part in parts]),
    )
