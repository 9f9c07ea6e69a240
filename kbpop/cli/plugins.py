"""Commands about plugins."""

import json
import shlex
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from kbpop.plugin import Plugin, Resolver

from .console import say
from .display import print_table

commands = typer.Typer()
_plugins = typer.Typer()
commands.add_typer(_plugins, name="plugins")


@_plugins.callback(invoke_without_command=True)
def plugins(context: typer.Context) -> None:
    """List the installed plugins with their settings, or start a new one."""
    if context.invoked_subcommand:
        return
    from kbpop.registry import ROLES, Registry

    registry = Registry()
    rows = [
        (name, role, registry.version(name), _runs(plugin))
        for role in ROLES
        for name, plugin in registry.classes(role).items()
    ]
    print_table(("name", "role", "package", "runs"), rows)
    print("\nSettings, with their defaults. Change one with --set NAME.KEY=VALUE, or in kbpop.toml.")
    for name, plugin in {n: p for role in ROLES for n, p in registry.classes(role).items()}.items():
        if settings := _settings(plugin):
            print(textwrap.fill(settings, 100, initial_indent=f"{name:<11} ", subsequent_indent=" " * 12))
    for path in registry.ontologies():
        say(f"Ontology from a plugin: {path}")
    for package, why in registry.failures.items():
        say(f"failed: the package '{package}' did not load: {why}")
    if registry.failures:
        say(f"Mend or uninstall it, or set KBPOP_DISABLE={','.join(registry.failures)}.")
        raise typer.Exit(1)


@_plugins.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The plugin's name, such as mentors.")],
    into: Annotated[Path, typer.Option(metavar="DIR", help="Where to make its folder.")] = Path(),
) -> None:
    """Write a working plugin package: an extractor, its ontology and its test."""
    from kbpop.scaffold import new_plugin

    folder = new_plugin(name, into)
    place = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    say(f"Wrote {folder}. Next:\n  pip install -e {place} pytest\n  pytest {place}\n  kbpop plugins")


def _runs(plugin: type[Plugin]) -> str:
    if suffixes := getattr(plugin, "suffixes", ()):
        return f"on {' '.join(suffixes)}"
    if issubclass(plugin, Resolver):
        return "across documents"
    return "always" if plugin.automatic else "when chosen"


def _settings(plugin: type[Plugin]) -> str:
    """With their defaults, spelt as `--set` takes them."""
    from kbpop.registry import default_settings

    defaults = default_settings(plugin).items()
    return " ".join(
        f"{key}={json.dumps(value, default=str, separators=(',', ':'))}" for key, value in defaults
    )
