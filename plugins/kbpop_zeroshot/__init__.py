"""`terms` and `entailment`: the classes and relations of a user's ontology, found by their wording."""

from kbpop.plugin import Extractor, Recogniser, hookimpl


@hookimpl
def kbpop_recognisers() -> list[type[Recogniser]]:
    from .terms import Terms

    return [Terms]


@hookimpl
def kbpop_extractors() -> list[type[Extractor]]:
    from .entailment import Entailment

    return [Entailment]
