"""`verifier` and `large`: a second reading of each claim, as a sentence against its evidence."""

from kbpop.plugin import Verifier, hookimpl


@hookimpl
def kbpop_verifiers() -> list[type[Verifier]]:
    from .verifier import LargeVerifier, SmallVerifier

    return [SmallVerifier, LargeVerifier]
