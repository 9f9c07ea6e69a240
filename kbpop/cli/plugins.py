"""Commands about plugins."""

import typer

commands = typer.Typer()
