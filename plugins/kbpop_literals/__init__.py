"""Dates and numbers, and the facts that quantities state."""

from kbpop.plugin import Recogniser, hookimpl


@hookimpl
def kbpop_recognisers() -> list[type[Recogniser]]:
    from .recogniser import Literals

    return [Literals]
