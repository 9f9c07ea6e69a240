"""Dates and numbers, and the facts that quantities state."""

from kbpop.plugin import Extractor, Recogniser, hookimpl


@hookimpl
def kbpop_recognisers() -> list[type[Recogniser]]:
    from .recogniser import Literals

    return [Literals]


@hookimpl
def kbpop_extractors() -> list[type[Extractor]]:
    from .quantities import Quantities

    return [Quantities]
