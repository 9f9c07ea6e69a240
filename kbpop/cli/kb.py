"""Commands that bring a knowledge base in and send facts out."""

import typer

commands = typer.Typer()
