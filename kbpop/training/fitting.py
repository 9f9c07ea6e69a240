"""From examples to a model folder: fit the plugins, then calibrate and score them on held-out documents."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kbpop.extraction.contracts import blaming
from kbpop.extraction.pipeline import load_plugins
from kbpop.extraction.setup import Setup, check_settings
from kbpop.model import Model, team
from kbpop.plugin import Example, Extractor, KbpopError, Knowledge, Trainable
from kbpop.progress import SILENT, Progress
from kbpop.registry import Registry, Settings, default_settings

from .calibration import uncalibrated
from .completion import ProperNouns, complete
from .distant import Supervisor
from .held_out import calibrated
from .outputs import write_model
from .parallel import batches


@dataclass(frozen=True)
class Plan:
    """What to train. With no `ner`, `relations` or `base`, `train` chooses."""

    ner: str | None = None
    relations: tuple[str, ...] = ()
    settings: Settings = field(default_factory=dict)
    base: Path | None = None
    """A model to start from. Its other parts are carried over."""
    keep: tuple[str, ...] = ()
    """Parts of `base` to use as they are."""


class Fitter:
    """Fits a plan's plugins. The constructor checks the plan, so a mistake shows before any long work."""

    def __init__(self, plan: Plan, kb: Knowledge, registry: Registry, progress: Progress = SILENT) -> None:
        self._kb, self._registry, self._progress = kb, registry, progress
        self._base = Model.open(plan.base) if plan.base else Model(Path())
        for name in plan.keep:
            if name not in self._base.parts:
                raise KbpopError(
                    f"'{name}' cannot be kept, since no base model has it. Name one with --base."
                )
        check_settings(plan.settings, registry)
        relations = tuple(dict.fromkeys(plan.relations or self._base.relations))
        self._setup = Setup(None, plan.ner or self._base.ner, relations, plan.settings)
        self._plugins = load_plugins(self._setup, self._base, registry)
        self._due: dict[str, Any] = {
            name: plugin
            for plugins in self._plugins.values()
            for plugin in plugins
            if (name := plugin.name) not in plan.keep and isinstance(plugin, Trainable)
        }

    def fit(self, examples: Sequence[Example], supervisor: Supervisor | None = None) -> list[Example]:
        """Fit the recogniser, then the rest. Returns the examples as the extractors saw them."""
        recogniser = self._plugins["recogniser"][0]
        if not isinstance(recogniser, Extractor):
            self._fit(recogniser, examples)
        completed = self.complete(examples, supervisor)
        for plugin in self._due.values():
            if isinstance(plugin, Extractor) or plugin is not recogniser:
                self._fit(plugin, completed)
        return completed

    def complete(self, examples: Sequence[Example], supervisor: Supervisor | None = None) -> list[Example]:
        """The examples with all their entities, and the distant ones with their facts."""
        recogniser, *others = self._plugins["recogniser"]
        if isinstance(recogniser, Extractor) and recogniser.name in self._due:
            recogniser = ProperNouns()
        self._progress.stage("Finding entities", len(examples))
        completed = []
        for batch in batches(examples, lambda example: len(example.analysis.tokens), 10_000):
            done = complete(batch, [recogniser, *others], self._plugins["linker"][0], self._kb)
            completed += supervisor.label(done) if supervisor else done
            self._progress.advance(len(batch))
        return completed

    def save(self, out: Path, held_out: Sequence[Example]) -> Model:
        model = write_model(self._assemble, out)
        if not held_out:
            return model
        model = calibrated(model, held_out, self._kb, self._registry, self._progress)
        was_fitted = "bias" in model.calibrations.get(team(model.relations), {})
        if was_fitted and not any(example.distant for example in held_out):
            model = replace(
                model, unchecked=[name for name in model.unchecked if name not in model.relations]
            )
        return model.save(self._kb.ontology)

    def _fit(self, plugin: Any, examples: Sequence[Example]) -> None:
        if plugin.name in self._due:
            self._progress.stage(f"Training {plugin.name}")
            with blaming(plugin.name):
                plugin.fit(examples, self._kb)

    def _assemble(self, folder: Path) -> Model:
        base, setup = self._base, self._setup
        carried = {name for name in base.parts if name not in self._due}
        if carried and base.ontology().name != self._kb.ontology.name:
            carried &= {name for _, name in setup.plugins(self._registry)}
        folder.mkdir()
        for name in carried:
            shutil.copytree(base.folder / name, folder / name, copy_function=shutil.copyfile)
        parts = {name: base.parts[name] for name in sorted(carried)}
        learnt = {name: relations for name, relations in base.learnt.items() if name in carried}
        for name, plugin in self._due.items():
            (folder / name).mkdir()
            with blaming(name):
                plugin.save(folder / name)
            parts[name] = {key: getattr(plugin, key) for key in default_settings(type(plugin))}
            if isinstance(plugin, Extractor):
                learnt[name] = sorted(plugin.relations)
        standing = [key for key in base.calibrations if carried.issuperset(key.split("+"))]
        calibrations = {name: uncalibrated([name]) for name in learnt} | {
            k: base.calibrations[k] for k in standing
        }
        scores = {key: base.held_out_scores[key] for key in standing if key in base.held_out_scores}
        verifiers = [name for name in base.verifiers if name in carried]
        model = Model(
            folder, "", setup.ner or "", setup.relations, parts, learnt, calibrations, scores, verifiers
        )
        unchecked = [name for name in learnt if name in self._due or name in base.unchecked]
        return replace(model, unchecked=unchecked).save(self._kb.ontology)
