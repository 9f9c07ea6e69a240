"""Documents in, claims out: a pure function of the document, the model and the name index."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kbpop.model import Model
from kbpop.plugin import (
    Analysis,
    Claim,
    Document,
    JointExtractor,
    Knowledge,
    OpenVerifier,
    Schema,
    Trainable,
    Verifier,
    ZeroShot,
)
from kbpop.registry import ROLES, Registry, Role

from . import stages
from .candidates import Candidates, candidates, distinct, is_possible, statements, votes
from .confidence import confidences, probability, verified_features
from .contracts import blaming
from .joint import OnePass
from .parser import shared_parser
from .setup import DEFAULT_THRESHOLD, Setup
from .vocabulary import translations

FLOOR = 0.25
"""Claims less likely than this are not worth keeping, even as weak ones."""
_WORTH_VERIFYING = 0.08
"""The floor while a trained verifier is still to come, since that may raise a claim."""
_SUREST_UNCHECKED = 0.8
"""Unchecked confidences above even odds are drawn in, in their order, so that none passes this."""


class Proposal(NamedTuple):
    """A document with its entities, and what the extractors say of them."""

    analysis: Analysis
    candidates: Candidates


class Pipeline:
    def __init__(
        self, setup: Setup, kb: Knowledge, registry: Registry | None = None, *, training: bool = False
    ) -> None:
        registry = registry or Registry()
        self.setup = setup.resolved(registry)
        self.model = Model.open(setup.model)
        self.kb = kb
        plugins = load_plugins(self.setup, self.model, registry)
        self.recognisers, self.extractors = plugins["recogniser"], plugins["extractor"]
        self.linker, self.verifiers = plugins["linker"][0], plugins["verifier"]
        # Extractors see the relations that the model learnt, and any that the store adds.
        learnt = self.model.ontology()
        self.ontology = replace(learnt, relations={**kb.ontology.relations, **learnt.relations})
        self._translations = translations(learnt, kb.ontology)
        self._weighted = _trainable(self.verifiers)
        lent = self._weighted - self.model.parts.keys()
        self._lent_calibrations = {name: Model.open().calibrations.get(name) for name in lent}

        chosen = self.setup.zero_shot(registry)
        untaught = self.setup.untaught(kb.ontology, registry) if chosen else []
        open_verifiers = [verifier for verifier in self.verifiers if isinstance(verifier, OpenVerifier)]
        self.schema = Schema(untaught, kb, open_verifiers, training)
        self.zero_shot: dict[Role, list[Any]] = {role: [] for role in ROLES}
        for role, name in chosen if untaught else ():
            plugin = _loaded(role, name, self.setup, self.model, registry)
            plugin.adopt(self.schema)
            self.zero_shot[role].append(plugin)
        self.extractors += self.zero_shot["extractor"]
        self._learners = _trainable(self.extractors)

    def analyse(self, documents: Sequence[Document]) -> list[Analysis]:
        with blaming("parser"):
            parsed = shared_parser().parse(documents)
        return self.conclude(self.propose(parsed))

    def propose(self, parsed: Sequence[Analysis]) -> list[Proposal]:
        return self.relate(*self._linked(parsed))

    def hinted(self, parsed: Sequence[Analysis]) -> list[Analysis]:
        """The documents as a zero-shot extractor gets them: with entities, and the others' claims."""
        batch, extractors = self._linked(parsed)
        others = [extractor for extractor in extractors if not isinstance(extractor, ZeroShot)]
        return list(map(stages.with_raw_claims, batch, stages.extract(batch, others, self.ontology)))

    def _linked(self, parsed: Sequence[Analysis]) -> tuple[list[Analysis], list[Any]]:
        """The documents with their entities, and the extractors to run on them."""
        first, *others = self.recognisers
        extractors = self.extractors
        if isinstance(first, JointExtractor):
            joint, first = first, OnePass(first)
            extractors = [first if extractor is joint else extractor for extractor in extractors]
        batch = stages.recognise(parsed, [first, *others], self.kb)
        for recogniser in self.zero_shot["recogniser"]:
            batch = stages.recognise(batch, [recogniser], self.kb)
        return stages.link(batch, self.linker, self.kb), extractors

    def relate(self, batch: Sequence[Analysis], extractors: Sequence[Any] = ()) -> list[Proposal]:
        """The candidates in documents whose entities are known."""
        raw = stages.extract(batch, extractors or self.extractors, self.ontology)
        return [Proposal(a, candidates(a, own, self.ontology)) for a, own in zip(batch, raw, strict=True)]

    def conclude(self, proposals: Sequence[Proposal]) -> list[Analysis]:
        """Fill in the claims that stand, in the store's vocabulary."""
        batch = [self.weigh(proposal) for proposal in proposals]
        for verifier in self.verifiers:
            batch = self.reweigh(batch, verifier, stages.verify(batch, verifier, self.ontology))
        return [self.finish(analysis) for analysis in batch]

    def weigh(self, proposal: Proposal) -> Analysis:
        """Fill in the claims that are likely enough, with the extractors' calibrated confidence."""
        analysis, found = proposal
        names = [extractor.name for extractor in self.extractors]
        judged = confidences(analysis, votes(found), names, self.model.calibrations, self.ontology)
        floor = self._floor
        likely = (fact for fact in found if judged[fact] >= floor and self._translations[fact.relation])
        claims = (claim for fact in likely for claim in statements(analysis, found[fact], judged[fact]))
        return analysis.with_claims(claim for claim in claims if claim.confidence >= floor)

    def reweigh(
        self, batch: Sequence[Analysis], verifier: Verifier, verified: Sequence[Analysis]
    ) -> list[Analysis]:
        """A calibrated verifier's confidence is weighed against the one before. Another's stands."""
        if not (weights := {**self._lent_calibrations, **self.model.calibrations}.get(verifier.name)):
            return list(verified)

        def claims(before: Analysis, after: Analysis) -> Iterator[Claim]:
            for old, new in rescored(before, after):
                if new.confidence != old.confidence:
                    confidence = probability(verified_features(before, old, new.confidence), weights)
                    new = replace(new, confidence=confidence)
                if new.confidence >= _WORTH_VERIFYING:
                    yield new

        return [new.with_claims(claims(old, new)) for old, new in zip(batch, verified, strict=True)]

    def finish(self, analysis: Analysis) -> Analysis:
        written = (
            claim
            for found in analysis.claims
            if found.confidence >= FLOOR
            for claim in self._translated(replace(found, confidence=self._shown_confidence(found)))
            if is_possible(analysis, analysis.fact(claim), self.kb.ontology)
        )
        kept = distinct(analysis, written)
        return analysis.with_claims(sorted(kept, key=lambda c: (c.subject.start, c.object.start, c.relation)))

    @property
    def _floor(self) -> float:
        return _WORTH_VERIFYING if self._weighted else FLOOR

    def _shown_confidence(self, claim: Claim) -> float:
        learnt = all(name in self.model.learnt for name in claim.extractors)
        withheld = learnt and claim.relation in self.model.withheld
        confidence = min(claim.confidence, DEFAULT_THRESHOLD - 0.01 if withheld else 1)
        checked = (
            n not in self._learners or self.model.is_checked(n, claim.relation) for n in claim.extractors
        )
        if confidence > 0.5 and not any(checked):
            confidence = 0.5 + (2 * confidence - 1) * (_SUREST_UNCHECKED - 0.5)
        return round(confidence, 3)

    def _translated(self, claim: Claim) -> Iterator[Claim]:
        for relation, reverse in self._translations[claim.relation]:
            if not reverse:
                yield replace(claim, relation=relation)
            elif claim.object.value is None:
                yield replace(claim, subject=claim.object, relation=relation, object=claim.subject)


def rescored(before: Analysis, after: Analysis) -> Iterator[tuple[Claim, Claim]]:
    """Each claim that a verifier left standing, as it was and as it is."""
    given = {(claim.subject, claim.relation, claim.object): claim for claim in before.claims}
    return ((given[claim.subject, claim.relation, claim.object], claim) for claim in after.claims)


def load_plugins(setup: Setup, model: Model, registry: Registry) -> dict[Role, list[Any]]:
    """A setup's plugins, with what weights the model has for them. A class in two roles is made once."""
    made: dict[type, Any] = {}
    plugins: dict[Role, list[Any]] = {role: [] for role in ROLES}
    for role, name in setup.plugins(registry):
        kind = registry.find(role, name)
        if kind not in made:
            made[kind] = _loaded(
                role, name, setup, model.holder(name) if role == "verifier" else model, registry
            )
        plugins[role].append(made[kind])
    return plugins


def _trainable(plugins: Sequence[Any]) -> set[str]:
    return {plugin.name for plugin in plugins if issubclass(type(plugin), Trainable)}


def _loaded(role: Role, name: str, setup: Setup, model: Model, registry: Registry) -> Any:
    with blaming(name):
        plugin = registry.create(role, name, {**model.parts.get(name, {}), **setup.settings.get(name, {})})
        if isinstance(plugin, Trainable) and name in model.parts:
            plugin.load(model.folder / name)
    return plugin
