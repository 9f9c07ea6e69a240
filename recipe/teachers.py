"""The networks that learn from labels: a quick encoder whose mistakes are studied, and two large teachers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from kbpop.extraction import stages
from kbpop.extraction.candidates import candidates, statements
from kbpop.extraction.joint import OnePass
from kbpop.extraction.setup import DEFAULT_LINKER
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Analysis, Claim, Example, Judgement, Ontology
from kbpop.registry import Registry
from kbpop.training.judgements import judged
from kbpop.training.parallel import batches
from kbpop_encoder.encoder import Encoder
from kbpop_transformer import MINILM_12, ROBERTA_LARGE
from kbpop_verifier.verifier import LargeVerifier, SmallVerifier

from . import EMPTY
from .examples import TRAINING, spread
from .files import keep, kept
from .properties import DISTANT, UNLISTED
from .wordings import relation_of

_JUDGED = ("own", "written", "wiki-train", "web-train", "filings-train", "dated-train")
_WIKI_JUDGED = 1_000
"""The documents of wiki-train whose claims are judged. Their labels are too sparse to show what is false."""
_LEAST_CONFIDENCE = 0.08
_DISAGREES = 0.25
_SHARD_TOKENS, _BATCH_TOKENS = 40_000, 8_000


def completed(work: Path, names: Iterable[str] = TRAINING) -> list[Example]:
    return kept(*(work / "examples" / f"{name}.completed" for name in names))


def scout(data: Path, work: Path, out: Path) -> None:
    """An encoder that is trained so briefly that it errs on its own examples as it would on new text."""
    encoder = Encoder(MINILM_12, epochs=2.5, batch=4_000, learning_rate=3e-4)
    encoder.fit(completed(work), EMPTY)
    encoder.save(out)


def teacher(data: Path, work: Path, out: Path) -> None:
    """A large encoder. It alone also learns from wiki-tune, whose facts are nearly complete."""
    encoder = Encoder(ROBERTA_LARGE, epochs=4, batch=6_000, learning_rate=4e-5)
    encoder.fit(completed(work, (*TRAINING, "written", "wiki-tune", "wiki-tune")), EMPTY)
    encoder.save(out)


def judgements(data: Path, work: Path, out: Path) -> None:
    """The scout's claims in the labelled documents, judged by their labels."""
    shards = []
    for name in _JUDGED:
        own = kept(work / "examples" / f"{name}.pickle")[: _WIKI_JUDGED if name == "wiki-train" else None]
        shards += batches(own, lambda example: len(example.analysis.tokens), _SHARD_TOKENS)
    spread(partial(_judge, work, out), enumerate(shards))


def _judge(work: Path, out: Path, numbered: tuple[int, list[Example]]) -> None:
    number, gold = numbered
    found = proposed(loaded(Encoder, work / "scout"), [example.analysis for example in gold])
    ontology = EMPTY.ontology
    keep((judged(*pair, ontology) for pair in zip(gold, found, strict=True)), out / f"{number}.pickle")


def screening(data: Path, work: Path, out: Path) -> None:
    """The claims of `properties`, less the unchecked ones with which an entailment model disagrees."""
    examples = kept(work / "properties")
    untrained = LargeVerifier(max_steps=1, learning_rate=1e-9)
    fit_verifier(untrained, examples[:10])
    batch = [e.analysis.with_claims(j.claim for j in e.judgements) for e in examples]
    scores = untrained.judge(batch, ontology_for(claim for analysis in batch for claim in analysis.claims))

    def agrees(labelled: Judgement, read: Judgement) -> bool:
        if labelled.truth == DISTANT:
            return read.truth > _DISAGREES
        return labelled.truth != UNLISTED or read.truth < 1 - _DISAGREES

    keep(
        (
            replace(
                e, judgements=tuple(j for j, read in zip(e.judgements, own, strict=True) if agrees(j, read))
            )
            for e, own in zip(examples, scores, strict=True)
        ),
        out / "claims.pickle",
    )


def large(data: Path, work: Path, out: Path) -> None:
    """The large verifier, which `--preset careful` runs and the small one learns from."""
    verifier = LargeVerifier(epochs=1.4, batch=9_000)
    fit_verifier(verifier, [*labelled_claims(work), *kept(work / "screening")])
    verifier.save(out)


def labelled_claims(work: Path) -> list[Example]:
    return kept(work / "judgements", work / "examples" / "claims.pickle")


def fit_verifier(verifier: SmallVerifier, examples: Sequence[Example]) -> None:
    claims = (judgement.claim for example in examples for judgement in example.judgements)
    verifier.fit(examples, empty_knowledge(ontology_for(claims)))


def ontology_for(claims: Iterable[Claim]) -> Ontology:
    """YAGO's, with a relation for each other wording that the claims have."""
    ontology = EMPTY.ontology
    worded = {name: relation_of(name) for name in {claim.relation for claim in claims}}
    return replace(ontology, relations={**worded, **ontology.relations})


@cache
def loaded(kind: type, folder: Path) -> Any:
    plugin = kind()
    plugin.load(folder)
    return plugin


def proposed(encoder: Encoder, documents: Sequence[Analysis]) -> Iterator[Analysis]:
    """The documents with the entities and claims that an encoder and the rules find, unlikely ones too."""
    registry, kb = Registry(), EMPTY
    literals, linker = registry.create("recogniser", "literals"), registry.create("linker", DEFAULT_LINKER)
    quantities = registry.create("extractor", "quantities")
    for batch in batches(documents, lambda analysis: len(analysis.tokens), _BATCH_TOKENS):
        once, parsed = OnePass(encoder), [Analysis(analysis.document, analysis.tokens) for analysis in batch]
        linked = stages.link(stages.recognise(parsed, [once, literals], kb), linker, kb)
        for analysis, raw in zip(
            linked, stages.extract(linked, [once, quantities], kb.ontology), strict=True
        ):
            yield analysis.with_claims(
                claim
                for own in candidates(analysis, raw, kb.ontology).values()
                for claim in statements(analysis, own, max(claim.confidence for _, claim in own))
                if claim.confidence >= _LEAST_CONFIDENCE
            )
