"""Commands that change which documents the store holds."""

import typer

commands = typer.Typer()
