"""The command line: a thin layer on the Python API. Commands import what they need when they run."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from kbpop.plugin import KbpopError

from . import ingest, kb, plugins, read, review, train
from .console import say

app = typer.Typer(
    help="Populate a knowledge base from folders of documents, with evidence for every fact.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (ingest, read, review, kb, train, plugins):
    app.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("kbpop", version("kbpop"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the release.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Work is spread over processes, so a pool of BLAS threads in each would only get in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # kbpop makes many small objects and few cycles, and the system frees memory faster than Python does.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a locale's encoding may lack some of a document's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (KbpopError, OSError) as error:
        say(f"error: {error}")
        sys.exit(1)
