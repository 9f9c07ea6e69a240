"""Commands that read the store."""

import typer

commands = typer.Typer()
