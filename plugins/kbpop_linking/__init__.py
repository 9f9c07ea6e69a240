"""The `names` linker, which finds who is meant, and `common-sense`, which knows what places can be."""

from kbpop.plugin import Linker, Verifier, hookimpl


@hookimpl
def kbpop_linkers() -> list[type[Linker]]:
    from .linker import NamesLinker

    return [NamesLinker]


@hookimpl
def kbpop_verifiers() -> list[type[Verifier]]:
    from .common_sense import CommonSense

    return [CommonSense]
