"""Documents in, claims out: a pure function of the document, the model and the name index."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kbpop.model import Model
from kbpop.plugin import Analysis, Claim, Document, Fact, Knowledge, Trainable
from kbpop.registry import Registry, Role

from . import stages
from .candidates import Candidates, Votes, asserted_votes, candidates, is_possible, unchecked_votes
from .confidence import confidences
from .contracts import blaming
from .parser import shared_parser
from .setup import Setup
from .vocabulary import translations

FLOOR = 0.25
"""Claims less likely than this are not worth keeping, even as weak ones."""


class Pipeline:
    def __init__(self, setup: Setup, kb: Knowledge, registry: Registry | None = None) -> None:
        registry = registry or Registry()
        self.setup = setup.resolved(registry)
        self.model = Model.open(setup.model)
        self.kb = kb
        plugins = load_plugins(self.setup, self.model, registry)
        self.recognisers, self.extractors = plugins["recogniser"], plugins["extractor"]
        self.linker = plugins["linker"][0]
        # Extractors see the relations that the model learnt, and any that the store adds.
        learnt = self.model.ontology()
        self.ontology = replace(learnt, relations={**kb.ontology.relations, **learnt.relations})
        self._translations = translations(learnt, kb.ontology)

    def analyse(self, documents: Sequence[Document]) -> list[Analysis]:
        with blaming("parser"):
            parsed = shared_parser().parse(documents)
        return self.relate(self.find_entities(parsed))

    def find_entities(self, batch: Sequence[Analysis]) -> list[Analysis]:
        return stages.link(stages.recognise(batch, self.recognisers, self.kb), self.linker, self.kb)

    def candidates(self, batch: Sequence[Analysis]) -> list[Candidates]:
        raw = stages.extract(batch, self.extractors, self.ontology)
        return [candidates(a, claims, self.ontology) for a, claims in zip(batch, raw, strict=True)]

    def relate(self, batch: Sequence[Analysis]) -> list[Analysis]:
        """Fill in the claims, one for each fact, in the store's vocabulary."""
        related = []
        for analysis, found in zip(batch, self.candidates(batch), strict=True):
            # Reading what is asserted is slow, and most candidates are too unlikely to need it.
            likely = {fact: found[fact] for fact in self._likely(analysis, unchecked_votes(found))}
            related.append(self.judge(analysis, asserted_votes(analysis, likely, self.ontology)))
        return related

    def judge(self, analysis: Analysis, votes: Mapping[Fact, Votes]) -> Analysis:
        judged = self._likely(analysis, votes)
        claims: dict[Fact, Claim] = {}
        for fact in sorted(judged, key=lambda f: (-judged[f], f)):
            shown = min(votes[fact].values(), key=lambda c: (_reach(analysis, c), -c.confidence))
            credited = tuple(sorted(votes[fact]))
            for claim in self._translated(
                replace(shown, confidence=round(judged[fact], 3), extractors=credited)
            ):
                subject, object_ = (analysis.entity_number[m] for m in (claim.subject, claim.object))
                if is_possible(analysis, written := Fact(subject, claim.relation, object_), self.kb.ontology):
                    claims.setdefault(written, claim)
        ordered = sorted(claims.values(), key=lambda c: (c.subject.start, c.object.start, c.relation))
        return replace(analysis, claims=tuple(ordered))

    def _likely(self, analysis: Analysis, votes: Mapping[Fact, Votes]) -> dict[Fact, float]:
        names = [extractor.name for extractor in self.extractors]
        judged = confidences(analysis, votes, names, self.model.calibrations, self.ontology)
        return {fact: confidence for fact, confidence in judged.items() if confidence >= FLOOR}

    def _translated(self, claim: Claim) -> Iterator[Claim]:
        for relation, reverse in self._translations[claim.relation]:
            if not reverse:
                yield replace(claim, relation=relation)
            elif claim.object.value is None:
                yield replace(claim, subject=claim.object, relation=relation, object=claim.subject)


def load_plugins(setup: Setup, model: Model, registry: Registry) -> dict[Role, list[Any]]:
    """A setup's plugins, with what weights the model has for them. A class in two roles is made once."""
    made: dict[type, Any] = {}
    plugins: dict[Role, list[Any]] = {"recogniser": [], "linker": [], "extractor": []}
    for role, name in setup.plugins(registry):
        kind = registry.find(role, name)
        if kind not in made:
            with blaming(name):
                made[kind] = registry.create(
                    role, name, {**model.parts.get(name, {}), **setup.settings.get(name, {})}
                )
                if isinstance(made[kind], Trainable) and name in model.parts:
                    made[kind].load(model.folder / name)
        plugins[role].append(made[kind])
    return plugins


def _reach(analysis: Analysis, claim: Claim) -> int:
    """How many sentences apart a claim's mentions stand."""
    return abs(
        analysis.tokens.sentence_at(claim.subject.start) - analysis.tokens.sentence_at(claim.object.start)
    )
