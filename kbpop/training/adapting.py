"""Teaching a model's zero-shot plugins the store's own relations. Its networks stay as they are."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from kbpop.extraction import stages
from kbpop.extraction.contracts import blaming
from kbpop.extraction.pipeline import Pipeline
from kbpop.model import Model, team
from kbpop.plugin import Analysis, Claim, Example, Fact, Judgement
from kbpop.progress import Progress
from kbpop.registry import Registry, Role

from .cleaning import cleaned_judgements
from .distant import Supervisor, pairs_in_sentences
from .held_out import fold_of, scores_of
from .parallel import batches
from .scoring import Judge, Scorecard, never_complete

TEACHER_CLAIMS = 600
"""How many doubtful claims the large verifier labels, unless the user says otherwise."""
_DOUBTFUL = 0.08
_MOST_CORPUS_CLAIMS = 15_000
_FOLDS, _FEWEST_DOCUMENTS, _SCORED_WORDS = 5, 5, 4_000
"""Cross-validation goes through the folds until it has scored this many words."""
_FEWEST_CHECKED = 40
"""With fewer labelled claims scored than this, confidences stay unchecked."""


class Adapter:
    """Every document is read as `ingest` would read it, and its labels are moved onto what is found."""

    def __init__(self, pipeline: Pipeline, registry: Registry, progress: Progress) -> None:
        self._pipeline, self._registry, self._progress = pipeline, registry, progress
        self._kb = pipeline.kb
        self._relations = frozenset(relation.iri for relation in pipeline.schema.relations)
        self._card, self._is_checked = Scorecard(), False
        self._labelled: frozenset[str] = frozenset()

    def fit(
        self,
        labelled: Sequence[Example],
        tests: Sequence[Example],
        corpus: Sequence[Analysis],
        supervisor: Supervisor | None,
        teacher_claims: int,
    ) -> list[Example]:
        """Returns the examples as the extractors saw them. With no `tests`, it cross-validates."""
        lenient = never_complete([*labelled, *tests])
        judges = [Judge(example, self._kb.ontology, lenient) for example in labelled]
        examples = list(map(self._moved, judges, self._found_unseen(labelled)))
        self._labelled = frozenset(fact.relation for e in examples for fact in e.facts | e.doubted)
        stated = {fact.relation for example in examples for fact in example.facts}
        from_text = self._from_text(corpus, supervisor, self._relations - stated, teacher_claims)
        if tests:
            self._fit("extractor", [*examples, *from_text])
            found = self._found([test.analysis for test in tests])
            self._score([Judge(test, self._kb.ontology, lenient) for test in tests], found)
        else:
            self._cross_validate(examples, judges, from_text)
            self._fit("extractor", [*examples, *from_text])
        self._is_checked = len(self._card.judged) >= _FEWEST_CHECKED
        return [*examples, *from_text]

    def assemble(self, folder: Path) -> Model:
        """The networks that run by default are copied, so that a later kbpop finds the same entities."""
        base, setup = self._pipeline.model, self._pipeline.setup
        parts = {name: base.parts[name] for _, name in setup.plugins(self._registry) if name in base.parts}
        folder.mkdir()
        for name in parts:
            shutil.copytree(base.folder / name, folder / name, copy_function=shutil.copyfile)
        learnt = {name: relations for name, relations in base.learnt.items() if name in parts}
        unchecked = [name for name in base.unchecked if name in parts]
        for role, plugins in self._pipeline.zero_shot.items():
            for plugin in plugins:
                (folder / plugin.name).mkdir()
                with blaming(plugin.name):
                    plugin.save(folder / plugin.name)
                parts[plugin.name] = {
                    **base.parts.get(plugin.name, {}),
                    **setup.settings.get(plugin.name, {}),
                }
                if role == "extractor":
                    learnt[plugin.name] = sorted(self._labelled)
                    unchecked += [] if self._is_checked else [plugin.name]
        inherited = self._kb.ontology.relations.keys() - self._relations
        scores = {iri: own for iri, own in base.scores.items() if iri in inherited} | {
            iri: own for iri, own in scores_of(self._card).items() if iri in self._relations
        }
        model = replace(
            base,
            folder=folder,
            parts=parts,
            learnt=learnt,
            calibrations={
                k: own for k, own in base.calibrations.items() if set(k.split("+")) <= parts.keys()
            },
            held_out_scores={team(base.relations): scores},
            unchecked=unchecked,
        )
        return model.save(base.ontology())

    def _found(self, parsed: Sequence[Analysis]) -> list[Analysis]:
        return self._pipeline.hinted([Analysis(analysis.document, analysis.tokens) for analysis in parsed])

    def _found_unseen(self, labelled: Sequence[Example]) -> list[Analysis]:
        """Each document's entities, by recognisers that have not learnt from it, so that they err."""
        self._progress.stage("Finding entities", len(labelled))
        found: dict[int, Analysis] = {}
        for fold in range(_FOLDS):
            inside = [n for n, example in enumerate(labelled) if fold_of(example, _FOLDS) == fold]
            self._fit("recogniser", [e for e in labelled if fold_of(e, _FOLDS) != fold])
            for some in batches(inside, lambda n: len(labelled[n].analysis.tokens), 3_000):
                linked = self._found([labelled[n].analysis for n in some])
                found.update(zip(some, linked, strict=True))
                self._progress.advance(len(some))
        self._fit("recogniser", labelled)
        return [found[n] for n in range(len(labelled))]

    def _moved(self, judge: Judge, found: Analysis) -> Example:
        """What the labels say of each pair that was found."""
        numbers = [{judge.entity(found, m) for m in e.mentions if m.kind == "name"} for e in found.entities]
        true, false = set(), set()
        for (s, o), relation in product(set(pairs_in_sentences(found)), self._relations):
            facts = (Fact(one, relation, other) for one, other in product(numbers[s], numbers[o]))
            verdicts = {judge.verdict(judge.canonical(fact)) for fact in facts}
            if True in verdicts:
                true.add(Fact(s, relation, o))
            elif False in verdicts:
                false.add(Fact(s, relation, o))
        return Example(found, frozenset(true), doubted=frozenset(false))

    def _from_text(
        self, corpus: Sequence[Analysis], supervisor: Supervisor | None, unlabelled: frozenset[str], most: int
    ) -> list[Example]:
        """The KB labels the relations that it has facts of, and the large verifier the other `unlabelled`."""
        known = self._relations & supervisor.scope if supervisor else frozenset()
        untaught, teacher = unlabelled - known, None
        if corpus and untaught and most:
            teacher = Pipeline(
                replace(self._pipeline.setup, preset="careful", verifiers=()), self._kb, self._registry
            )
        self._progress.stage("Labelling the corpus", len(corpus))
        examples, read = [], 0
        for parsed in corpus:
            if read > _MOST_CORPUS_CLAIMS or not (known or (teacher and most > 0)):
                break
            [found] = self._found([parsed])
            claims = list(_claims(self._pipeline, found))
            judgements: list[Judgement] = []
            if supervisor and known:
                [distant] = supervisor.label([Example(found, distant=True)])
                judgements += cleaned_judgements(distant, claims)
            if teacher and most > 0:
                judgements += (
                    Judgement(c, c.confidence) for c in _claims(teacher, found) if c.relation in untaught
                )
                most -= sum(claim.confidence > _DOUBTFUL for claim in claims)
            true = frozenset(found.fact(j.claim) for j in judgements if j.truth > 0.5)
            false = frozenset(found.fact(j.claim) for j in judgements) - true
            examples.append(Example(found, true, doubted=false, judgements=tuple(judgements)))
            read += len(claims)
            self._progress.advance()
        return examples

    def _cross_validate(
        self, examples: Sequence[Example], judges: Sequence[Judge], more: Sequence[Example]
    ) -> None:
        words = 0
        for fold in range(_FOLDS if len(examples) >= _FEWEST_DOCUMENTS else 0):
            inside = [n for n, example in enumerate(examples) if fold_of(example, _FOLDS) == fold]
            if inside and words < _SCORED_WORDS:
                self._fit("extractor", [*(e for e in examples if fold_of(e, _FOLDS) != fold), *more])
                self._score([judges[n] for n in inside], [examples[n].analysis for n in inside])
                words += sum(len(examples[n].analysis.tokens) for n in inside)

    def _score(self, judges: Sequence[Judge], found: Sequence[Analysis]) -> None:
        self._progress.stage("Scoring", len(found))
        for judge, analysis in zip(judges, found, strict=True):
            self._card.add(judge, *self._pipeline.conclude(self._pipeline.relate([analysis.with_claims(())])))
            self._progress.advance()

    def _fit(self, role: Role, examples: Sequence[Example]) -> None:
        for plugin in self._pipeline.zero_shot[role]:
            with blaming(plugin.name):
                plugin.fit(examples, self._kb)


def _claims(pipeline: Pipeline, found: Analysis) -> Iterator[Claim]:
    [by_extractor] = stages.extract([found], pipeline.zero_shot["extractor"], pipeline.ontology)
    return (claim for own in by_extractor.values() for claim in own)
