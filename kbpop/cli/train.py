"""Commands that make and measure models."""

import typer

commands = typer.Typer()
