"""The `names` linker: who is meant by each name, pronoun and description."""

from kbpop.plugin import Linker, hookimpl


@hookimpl
def kbpop_linkers() -> list[type[Linker]]:
    from .linker import NamesLinker

    return [NamesLinker]
