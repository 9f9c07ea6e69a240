"""Finding the installed plugins and making them from their settings."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, get_args

import pluggy

from kbpop.plugin import KbpopError, Plugin, PluginError, hooks

Role = Literal["reader", "recogniser", "linker", "extractor", "verifier", "resolver"]
ROLES: tuple[Role, ...] = get_args(Role)
Settings = Mapping[str, Mapping[str, Any]]
"""By plugin name, then by setting."""


class Registry:
    """The plugins of the `kbpop` entry-point group, less the packages named in `KBPOP_DISABLE`.

    A package that fails is left out and listed in `failures`; the others still work.
    """

    def __init__(self, extra: Iterable[object] = ()) -> None:
        from importlib.metadata import entry_points  # slow to import, and most commands need no plugin

        self.failures: dict[str, str] = {}
        self._manager = pluggy.PluginManager("kbpop")
        self._manager.add_hookspecs(hooks)
        self._classes: dict[Role, dict[str, type[Any]]] = {}
        self._packages: dict[str, str] = {}
        self._releases: dict[str, str] = {}
        disabled = os.environ.get("KBPOP_DISABLE", "").split(",")
        for entry in sorted(entry_points(group="kbpop"), key=lambda entry: entry.value):
            if entry.name in disabled:
                continue
            self._releases[entry.name] = f"{entry.dist.name} {entry.dist.version}" if entry.dist else ""
            try:
                self._manager.register(entry.load(), entry.name)
                self._manager.check_pending()
            except Exception as error:
                self.failures[entry.name] = f"{type(error).__name__}: {error}"
                if not isinstance(error, ValueError) and self._manager.has_plugin(entry.name):
                    self._manager.unregister(name=entry.name)
        for module in extra:
            self._manager.register(module)

    def classes(self, role: Role) -> Mapping[str, type[Any]]:
        """The plugins that fill a role, by name."""
        if role not in self._classes:
            found: dict[str, type[Any]] = {}
            for package, plugin in self._registered(f"kbpop_{role}s"):
                self._packages[plugin.name] = package
                if found.setdefault(plugin.name, plugin) is not plugin:
                    raise PluginError(
                        f"two packages provide the {role} '{plugin.name}'. "
                        f"Uninstall one, or set KBPOP_DISABLE={package}."
                    )
            self._classes[role] = dict(sorted(found.items()))
        return self._classes[role]

    def find(self, role: Role, name: str) -> type[Any]:
        classes = self.classes(role)
        if name not in classes:
            broken = "".join(f" Package '{p}' failed to load: {why}." for p, why in self.failures.items())
            raise KbpopError(f"no {role} is named '{name}'. Installed: {', '.join(classes)}.{broken}")
        return classes[name]

    def create(self, role: Role, name: str, settings: Mapping[str, Any] | None = None) -> Any:
        plugin = self.find(role, name)
        defaults = default_settings(plugin)
        for key, value in (settings or {}).items():
            if key not in defaults:
                raise KbpopError(f"'{name}' has no setting '{key}'. It has: {', '.join(defaults) or 'none'}.")
            if not _same_kind(value, defaults[key]):
                raise KbpopError(f"{name}.{key} takes a value like {defaults[key]!r}, not {value!r}.")
        return plugin(**settings or {})

    def version(self, name: str) -> str:
        """The distribution and release that a plugin, already found, came from."""
        return self._releases.get(self._packages[name], "")

    def ontologies(self) -> list[Path]:
        return [path for _, path in self._registered("kbpop_ontologies")]

    def _registered(self, hook: str) -> Iterator[tuple[str, Any]]:
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            try:
                provided = list(implementation.function() or ())
            except Exception as error:
                self.failures[implementation.plugin_name] = f"{type(error).__name__}: {error}"
            else:
                yield from ((implementation.plugin_name, item) for item in provided)


def default_settings(plugin: type[Plugin]) -> dict[str, Any]:
    if not dataclasses.is_dataclass(plugin):
        return {}
    return {
        f.name: f.default if f.default_factory is dataclasses.MISSING else f.default_factory()
        for f in dataclasses.fields(plugin)
        if f.init
    }


def _same_kind(value: object, default: object) -> bool:
    if isinstance(default, float):
        return type(value) in (int, float)
    if isinstance(default, tuple):
        return isinstance(value, list | tuple)
    return not isinstance(default, int | str) or type(value) is type(default)
