from pathlib import Path

from kbpop.plugin import Claim, Extractor, hookimpl

SPONSORS = "https://example.org/sponsors#sponsors"


class Sponsors(Extractor):
    name, relations, automatic = "sponsors", (SPONSORS,), True

    def extract(self, batch, ontology):
        return [list(self.claims(analysis, analysis.tokens)) for analysis in batch]

    def claims(self, analysis, tokens):
        at = {tokens.head(mention): mention for mention in analysis.entity_number}
        for verb, word in enumerate(tokens.words):
            roles = {tokens.deps[child]: at[child] for child in tokens.children[verb] if child in at}
            if word in ("sponsor", "sponsors", "sponsored") and roles.keys() >= {"nsubj", "dobj"}:
                yield Claim(roles["nsubj"], SPONSORS, roles["dobj"], 0.9)


@hookimpl
def kbpop_extractors():
    return [Sponsors]


@hookimpl
def kbpop_ontologies():
    return [Path(__file__).with_name("sponsors.ttl")]
