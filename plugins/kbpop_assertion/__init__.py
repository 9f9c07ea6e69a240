"""`assertion`: a verifier that drops what a text only denies, doubts, supposes, plans or asks."""

from kbpop.plugin import Verifier, hookimpl


@hookimpl
def kbpop_verifiers() -> list[type[Verifier]]:
    from .assertions import AssertionRules

    return [AssertionRules]
