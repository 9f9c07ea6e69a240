"""Relation extraction with the convolution kernels of Nguyen and Moschitti (2011)."""

from kbpop.plugin import Extractor, hookimpl


@hookimpl
def kbpop_extractors() -> list[type[Extractor]]:
    from .extractors import Ck1, Csk

    return [Ck1, Csk]
