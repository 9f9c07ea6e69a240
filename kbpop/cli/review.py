"""Commands for looking at facts and judging them."""

import typer

commands = typer.Typer()
