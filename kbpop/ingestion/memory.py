"""The setup that a store remembers, so that leaving out an option changes nothing."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from kbpop.extraction.setup import Setup
from kbpop.model import BY_NAME

UNKNOWN = "unknown"
"""Set in the setup of a store whose documents were read before stores kept their setups."""

_CHOSEN_BY_PRESET = ("ner", "relations", "verifiers")


def updated(remembered: Mapping[str, Any], given: Setup, store: Path) -> dict[str, Any]:
    """What a store is to remember: what was given, and of the rest, what it remembered."""
    defaults = asdict(Setup())
    options = {name: value for name, value in asdict(given).items() if value != defaults[name]}
    kept = dict(remembered)
    for name in [*(_CHOSEN_BY_PRESET if "preset" in options else ()), *([UNKNOWN] if options else ())]:
        kept.pop(name, None)
    if "settings" in options:
        before = kept.get("settings", {})
        options["settings"] = before | {
            name: before.get(name, {}) | own for name, own in options["settings"].items()
        }
    model = options.pop("model", None) or _model(remembered, store)
    kept.pop("model", None)
    kept.pop("model_from_store", None)
    if model and (model != BY_NAME or model.exists()):
        options |= {"model": model.resolve(), "model_from_store": os.path.relpath(model.resolve(), store)}
    return dict(json.loads(json.dumps(kept | options, default=str)))


def as_setup(remembered: Mapping[str, Any], store: Path) -> Setup:
    names = {field.name for field in fields(Setup)} & remembered.keys()
    options: dict[str, Any] = {
        name: tuple(v) if isinstance(v := remembered[name], list) else v for name in names
    }
    return replace(Setup(**options), model=_model(remembered, store))


def described(remembered: Mapping[str, Any]) -> str:
    """As the options that give it."""
    options = [f"--{name} {remembered[name]}" for name in ("model", "preset", "ner") if name in remembered]
    options += [f"--relations {name}" for name in remembered.get("relations", ())]
    options += [f"--verifier {name}" for name in remembered.get("verifiers", ())]
    options += [
        f"--set {plugin}.{key}={value if isinstance(value, str) else json.dumps(value)}"
        for plugin, own in sorted(remembered.get("settings", {}).items())
        for key, value in sorted(own.items())
    ]
    return " ".join(options) or "the defaults"


def _model(remembered: Mapping[str, Any], store: Path) -> Path | None:
    """A model that is no longer where it was may have moved along with the store."""
    if "model" not in remembered:
        return None
    model, beside = Path(remembered["model"]), store / remembered.get("model_from_store", remembered["model"])
    return beside.resolve() if beside.exists() and not model.exists() else model
