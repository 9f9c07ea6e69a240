"""The `evidence` resolver: which entities of different documents are one thing."""

from kbpop.plugin import Resolver, hookimpl


@hookimpl
def kbpop_resolvers() -> list[type[Resolver]]:
    from .resolver import EvidenceResolver

    return [EvidenceResolver]
