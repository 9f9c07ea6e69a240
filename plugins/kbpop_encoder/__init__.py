"""`encoder`: entities and relations from one pass of a small fine-tuned transformer."""

from kbpop.plugin import Extractor, Recogniser, hookimpl


@hookimpl
def kbpop_recognisers() -> list[type[Recogniser]]:
    from .encoder import Encoder

    return [Encoder]


@hookimpl
def kbpop_extractors() -> list[type[Extractor]]:
    from .encoder import Encoder

    return [Encoder]
