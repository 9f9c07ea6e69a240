"""Nguyen and Moschitti's experiments (ACL 2011), scored on wiki-dev.

Run as `python -m benchmarks.paper_2011 DATA [--store DIR] [--models DIR]`. As in the paper, only
entities whose names share a sentence are paired, and only their facts are required.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from pathlib import Path

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.model import BUNDLED
from kbpop.plugin import Analysis, Example, Mention
from kbpop.progress import SILENT
from kbpop.registry import Registry
from kbpop.training.corpus import read_corpus
from kbpop.training.distant import Supervisor
from kbpop.training.evaluate import evaluate
from kbpop.training.fitting import Fitter, Plan
from kbpop.training.scoring import Counts, Judge, Scorecard
from kbpop.training.source import Source, open_source
from kbpop.training.train import hold_out, read_examples

from .harness import command_line, print_head, print_row, with_yago
from .speed.kernels import PAPER, first_pairs

KERNELS = ("ck1", "csk")
LABELS = {"distant": "Distant alone", "added": "With wiki-train added", "bundled": "Labelled alone"}
SMALL_PAIRS = 4_000
_CONVERGED = 30
"""Epochs after which the scalable SVM, like the exact one, has settled."""
LENIENT = 0.3
"""The threshold at which `csk`, trained on labelled documents, has its best F1 on wiki-tune."""
_FIGURES = ("Precision", "Recall", "F1", f"F1 at {LENIENT}")
_FREQUENT = 20
"""A relation gets a row of its own from so many facts."""


class OneSentence(Scorecard):
    """Keeps to the claims that the paper's system could make."""

    def add(self, judge: Judge, analysis: Analysis) -> None:
        def sentences(mention: Mention) -> set[int]:
            names = (m for m in analysis.entity(mention).mentions if m.kind == "name")
            return {analysis.tokens.sentence_at(name.start) for name in names}

        claims = tuple(c for c in analysis.claims if sentences(c.subject) & sentences(c.object))
        super().add(judge, replace(analysis, claims=claims))


class Experiments:
    """Each model is a folder under `models`, and is trained only if that folder is missing."""

    def __init__(self, data: Path, source: Source, models: Path) -> None:
        self._data, self._models, self.kb = data, models, source.knowledge
        self._supervisor = Supervisor(source.select, self.kb.ontology)
        self._dev, self._tune = self._read("wiki-dev"), self._read("wiki-tune")

    def model(self, labels: str, kernel: str) -> Path:
        """`ck1` shares the recogniser that was trained with `csk`."""
        folder = BUNDLED if labels == "bundled" else self._models / f"{labels}-{kernel}"
        if not folder.exists():
            plan = Plan("smm", (kernel,)) if kernel == "csk" else self._keeping_smm(labels, kernel)
            if labels == "distant":
                self._train(folder, plan, *hold_out(self._corpus))
            else:
                self._train(folder, plan, [*self._corpus, *self._read("wiki-train")], self._tune)
        return folder

    def small_model(self, kernel: str, exact: bool) -> Path:
        """The paper's kernels alone, trained on the first pairs of wiki-tune and calibrated on its end."""
        folder = self._models / f"{'exact' if exact else 'scalable'}-{kernel}"
        if not folder.exists():
            plan = self._keeping_smm("added", kernel, exact=exact, epochs=_CONVERGED, **PAPER)
            self._train(folder, plan, first_pairs(self._tune, SMALL_PAIRS, False), self._tune[-100:])
        return folder

    def score(self, model: Path, kernel: str, entities_given: bool) -> Scorecard:
        pipeline = Pipeline(Setup(model, "smm", (kernel,)), self.kb)
        return evaluate(
            self._dev, pipeline, entities_given=entities_given, one_sentence=True, card=OneSentence()
        )

    def _keeping_smm(self, labels: str, kernel: str, **settings: object) -> Plan:
        return Plan("smm", (kernel,), {kernel: settings}, self.model(labels, "csk"), keep=("smm",))

    def _train(self, out: Path, plan: Plan, examples: Sequence[Example], held_out: Sequence[Example]) -> None:
        fitter = Fitter(plan, self.kb, Registry())
        fitter.fit(examples, self._supervisor)
        fitter.save(out, fitter.complete(held_out, self._supervisor) if held_out[0].distant else held_out)

    @cached_property
    def _corpus(self) -> list[Example]:
        return read_corpus([self._data / "wikipedia"], self.kb, self._supervisor, {}, SILENT).examples

    def _read(self, name: str) -> list[Example]:
        return read_examples(self._data / "labelled" / f"{name}.jsonl.gz", self.kb.ontology)


def print_tables(experiments: Experiments) -> None:
    print_head("Labels", "Task", *_FIGURES)
    by_relation = {}
    for labels, heading in LABELS.items():
        for kernel, given in product(reversed(KERNELS), (True, False)):
            card = experiments.score(experiments.model(labels, kernel), kernel, given)
            task = f"{kernel.upper()}, {'entities given' if given else 'end to end'}"
            print_row(heading, task, *_relation_figures(card))
            if given:
                by_relation[f"{kernel.upper()}, {heading.lower()}"] = card.by_relation(DEFAULT_THRESHOLD)
        print_row(heading, "Entity detection, untyped", *_figures(card.entities(typed=False)), "")

    print_head("F1, entities given", "Facts", *by_relation)
    for iri, counts in sorted(next(iter(by_relation.values())).items(), key=lambda item: -item[1].n):
        if counts.n >= _FREQUENT:
            f1s = (f"{column[iri].f1:.1f}" for column in by_relation.values())
            print_row(experiments.kb.ontology.relations[iri].name, str(counts.n), *f1s)

    print_head(f"The paper's kernels alone, {SMALL_PAIRS:,} pairs, entities given", *_FIGURES)
    for kernel, exact in product(KERNELS, (True, False)):
        card = experiments.score(experiments.small_model(kernel, exact), kernel, entities_given=True)
        print_row(f"{kernel.upper()}, {'exact' if exact else 'scalable'}", *_relation_figures(card))


def _relation_figures(card: Scorecard) -> list[str]:
    return [*_figures(card.overall(DEFAULT_THRESHOLD)), f"{card.overall(LENIENT).f1:.1f}"]


def _figures(counts: Counts) -> list[str]:
    return [f"{figure:.1f}" for figure in (counts.precision, counts.recall, counts.f1)]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--models", type=Path, help="keeps the models; those already there are used")
    options = parser.parse_args()
    with with_yago(options) as (store, scratch), open_source(store, needed=True) as source:
        print_tables(Experiments(options.data, source, options.models or scratch))


if __name__ == "__main__":
    main()
