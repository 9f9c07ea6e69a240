"""Options that several commands share."""

import json
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kbpop.plugin import KbpopError

DEFAULT_STORE = Path("kbpop-store")
SETTINGS_FILE = Path("kbpop.toml")

StoreOption = Annotated[
    Path, typer.Option("--store", envvar="KBPOP_STORE", metavar="DIR", help="The store's folder.")
]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="A trained model. Default: the bundled one.")
]
NerOption = Annotated[str | None, typer.Option("--ner", metavar="NAME", help="The entity recogniser.")]
RelationsOption = Annotated[
    list[str] | None,
    typer.Option("--relations", metavar="NAME", help="A relation extractor. Repeat it to run several."),
]
PresetOption = Annotated[
    Literal["fast", "default", "careful"] | None,
    typer.Option(case_sensitive=False, help="Trade speed against accuracy. Other options override it."),
]
VerifierOption = Annotated[
    list[str] | None,
    typer.Option(
        "--verifier", metavar="NAME", help="A verifier of claims, or none. Repeat it to run several."
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="PLUGIN.KEY=VALUE", help="A plugin's setting. It overrides kbpop.toml."),
]
NotesOption = Annotated[
    bool, typer.Option("--notes", help="Include every verdict, with its reviewer's name and note.")
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, metavar="N", help="Processes. Default: one for each core.")
]


def plugin_settings(assignments: list[str] | None) -> dict[str, dict[str, Any]]:
    """The `[plugins.NAME]` tables of ./kbpop.toml, overridden by `--set`."""
    settings = _settings_file() if SETTINGS_FILE.exists() else {}
    for assignment in assignments or ():
        target, equals, text = assignment.partition("=")
        plugin, dot, key = target.partition(".")
        if not (equals and dot):
            raise typer.BadParameter(f"'{assignment}' is not PLUGIN.KEY=VALUE", param_hint="--set")
        try:
            value = json.loads(text)
        except ValueError:
            value = text
        settings.setdefault(plugin, {})[key] = value
    return settings


def _settings_file() -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(SETTINGS_FILE.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise KbpopError(f"{SETTINGS_FILE}: {error}") from error
    plugins = tables.pop("plugins", {})
    if tables or not isinstance(plugins, dict) or not all(isinstance(t, dict) for t in plugins.values()):
        raise KbpopError(f"{SETTINGS_FILE}: settings belong in tables named [plugins.NAME].")
    return plugins
