"""The choice of model, plugins and settings for a run. Light to import, and picklable."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kbpop.model import Model
from kbpop.ontology.bundled import BUNDLED, bundled_ontology
from kbpop.plugin import KbpopError, Ontology, Relation, Trainable, ZeroShot
from kbpop.registry import ROLES, Registry, Role, Settings

from .parser_model import chosen_model
from .vocabulary import translations

DEFAULT_THRESHOLD = 0.5
DEFAULT_LINKER = "names"
PRESETS = ("fast", "default", "careful")
NO_VERIFIER = "none"
_FAST_NER, _FAST_RELATIONS, _CAREFUL_VERIFIER = "smm", ("csk",), "large"


@dataclass(frozen=True)
class Setup:
    """What is left out is the model's default. With no model, that is the bundled one."""

    model: Path | None = None
    ner: str | None = None
    relations: tuple[str, ...] = ()
    settings: Settings = field(default_factory=dict)
    linker: str = DEFAULT_LINKER
    preset: str | None = None
    """One of `PRESETS`, which fills in what the other fields leave out."""
    verifiers: tuple[str, ...] = ()

    def resolved(self, registry: Registry | None = None) -> "Setup":
        """With the defaults filled in, once the plugins and their settings are known to be good."""
        registry = registry or Registry()
        model = Model.open(self.model)
        setup = self._filled(model)
        check_settings(setup.settings, registry)
        for role, name in setup.plugins(registry):
            kind, holder = registry.find(role, name), model.holder(name) if role == "verifier" else model
            if issubclass(kind, ZeroShot):
                raise KbpopError(f"'{name}' cannot be chosen. It runs by itself where an ontology needs it.")
            if issubclass(kind, Trainable) and name not in holder.parts:
                raise KbpopError(
                    f"the model has no weights for '{name}', only for: {', '.join(model.parts) or 'none'}. "
                    "`kbpop train` makes them."
                )
        return setup

    def _filled(self, model: Model) -> "Setup":
        if self.preset not in (None, *PRESETS):
            raise KbpopError(f"no preset is named '{self.preset}'. Choose from: {', '.join(PRESETS)}.")
        fast = self.preset == "fast"
        ner = self.ner or (_FAST_NER if fast else model.ner)
        relations = tuple(dict.fromkeys(self.relations or (_FAST_RELATIONS if fast else model.relations)))
        verifiers: tuple[str, ...] = (NO_VERIFIER,)
        if self.preset == "careful":
            verifiers = (*(model.verifiers or Model.open().verifiers), _CAREFUL_VERIFIER)
        elif model.verifiers and not fast and ner == model.ner and set(relations) >= set(model.relations):
            verifiers = tuple(model.verifiers)
        return replace(self, ner=ner, relations=relations, verifiers=self.verifiers or verifiers)

    def plugins(self, registry: Registry) -> list[tuple[Role, str]]:
        """Every plugin that a resolved setup runs. Automatic ones follow the chosen recogniser and
        extractors, but come before the chosen verifiers, which are slower."""
        chosen: list[tuple[Role, str]] = [("recogniser", self.ner or ""), ("linker", self.linker)]
        chosen += [("extractor", name) for name in self.relations]
        for role in ROLES[1:]:
            chosen += [(role, name) for name, plugin in registry.classes(role).items() if plugin.automatic]
        chosen += [("verifier", name) for name in self.verifiers if name != NO_VERIFIER]
        return list(dict.fromkeys(chosen))

    def zero_shot(self, registry: Registry) -> list[tuple[Role, str]]:
        """The plugins that a resolved setup adds for `untaught` relations.

        They follow the default plugins of the bundled model, or of one that was adapted from it.
        """
        model = Model.open(self.model)
        if self.preset == "fast" or self.ner != model.ner or not set(self.relations) >= set(model.relations):
            return []
        is_bundled = model.name == Model.open().name
        kinds = ((role, name, kind) for role in ROLES[1:] for name, kind in registry.classes(role).items())
        return [
            (role, name)
            for role, name, kind in kinds
            if issubclass(kind, ZeroShot) and (is_bundled or name in model.parts)
        ]

    def fingerprint(self, registry: Registry | None = None) -> str:
        """Changes with anything in the setup that could change a document's claims."""
        registry = registry or Registry()
        setup = self.resolved(registry)
        plugins = [
            (name, registry.version(name), _with_files(setup.settings.get(name, {})))
            for _, name in sorted(setup.plugins(registry) + setup.zero_shot(registry))
        ]
        model = Model.open(setup.model)
        lenders = {model.holder(name).name for name in setup.verifiers if name != NO_VERIFIER} - {model.name}
        described = [model.name, chosen_model(), setup.ner, plugins, *lenders]
        return hashlib.sha256(json.dumps(described, sort_keys=True, default=str).encode()).hexdigest()[:16]

    def unreachable(self, ontology: Ontology, registry: Registry | None = None) -> list[Relation]:
        """The user's own relations that this setup never writes."""
        registry = registry or Registry()
        return [] if self.resolved(registry).zero_shot(registry) else self.untaught(ontology, registry)

    def unchecked(self, ontology: Ontology, registry: Registry) -> list[Relation]:
        """The relations whose confidences were never compared with enough labelled claims."""
        setup, model = self.resolved(registry), Model.open(self.model)
        iris = {iri for name in setup.relations if name in model.unchecked for iri in model.learnt[name]}
        for name in (name for role, name in setup.zero_shot(registry) if role == "extractor"):
            iris.update(
                r.iri for r in setup.untaught(ontology, registry) if not model.is_checked(name, r.iri)
            )
        return [relation for iri, relation in ontology.relations.items() if iri in iris]

    def untaught(self, ontology: Ontology, registry: Registry) -> list[Relation]:
        """The user's own relations that none of the chosen or automatic extractors writes."""
        if not (own := own_relations(ontology)):
            return []
        setup, model = self.resolved(registry), Model.open(self.model)
        written: set[str] = set()
        for role, name in setup.plugins(registry):
            if role == "extractor" and name in model.learnt:
                written.update(model.learnt[name])
            elif role == "extractor":
                written.update(registry.create(role, name, setup.settings.get(name)).relations)
        targets = translations(model.ontology(), ontology)
        reached = {iri for source in written for iri, _ in targets.get(source, ())}
        return [relation for relation in own if relation.iri not in reached]


def own_relations(ontology: Ontology) -> list[Relation]:
    """Those that no bundled ontology has brought."""
    stock = bundled_ontology(ontology.name).relations if ontology.name in BUNDLED else {}
    return [relation for iri, relation in ontology.relations.items() if iri not in stock]


def check_settings(settings: Settings, registry: Registry) -> None:
    for name, values in settings.items():
        role = next((role for role in ROLES if name in registry.classes(role)), None)
        if role is None:
            raise KbpopError(f"settings are given for '{name}', but `kbpop plugins` lists no such plugin.")
        registry.create(role, name, values)


def _with_files(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with a digest of any file that one names, as in TYPE=FILE for a word list."""

    def described(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [described(item) for item in value]
        if isinstance(value, str) and os.path.isfile(path := value.rpartition("=")[2]):
            return value.removesuffix(path) + hashlib.sha256(Path(path).read_bytes()).hexdigest()
        return value

    return {key: described(value) for key, value in settings.items()}
