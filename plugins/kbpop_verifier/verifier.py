"""The plugins."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, ClassVar

from kbpop.plugin import Analysis, Claim, Example, Judgement, Ontology, OpenVerifier, Qualifiers, Verifier
from kbpop_transformer import MINILM_12, ROBERTA_LARGE
from kbpop_transformer.plugin import NetworkPlugin

if TYPE_CHECKING:
    from kbpop_transformer.tuning import Tuner

_HEAD_RATE = 3e-4
_CLAIMS_AT_ONCE = 512
"""It bounds the memory that a long document's states take."""


@dataclass
class SmallVerifier(NetworkPlugin, Verifier):
    """Reads each doubtful claim as a sentence against its evidence, and finds its dates and role."""

    name: ClassVar[str] = "verifier"
    default_pretrained: ClassVar[str] = MINILM_12

    learning_rate: float = 1e-4
    rank: int = 0
    """If above 0, training leaves the pretrained layers alone, and fits adapters of this rank."""
    sure: float = 0.97
    """A claim with this confidence is not read again, unless it may have qualifiers."""

    def verify(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Claim]]:
        doubtful = [a.with_claims(filter(self._is_worth_reading, a.claims)) for a in batch]
        verified = []
        for analysis, read, judgements in zip(batch, doubtful, self.judge(doubtful, ontology), strict=True):
            claims = [claim for claim in analysis.claims if not self._is_worth_reading(claim)]
            for claim, judgement in zip(read.claims, judgements, strict=True):
                found = self._qualifiers(analysis, claim, judgement)
                claims += (replace(claim, confidence=judgement.truth, qualifiers=own) for own in found)
            verified.append(claims)
        return verified

    def judge(self, batch: Sequence[Analysis], ontology: Ontology) -> list[list[Judgement]]:
        """Its own reading of every claim of each document, whatever the claim's relation and confidence."""
        judged = self._judgements([(a, claim) for a in batch for claim in a.claims], ontology)
        return [list(islice(judged, len(analysis.claims))) for analysis in batch]

    def _is_worth_reading(self, claim: Claim) -> bool:
        labels = self._trained().labels
        doubtful = claim.confidence < self.sure or claim.relation not in labels["timeless"]
        return doubtful and claim.relation in labels["relations"]

    def _qualifiers(self, analysis: Analysis, claim: Claim, judgement: Judgement) -> Iterable[Qualifiers]:
        from .qualifiers import periods

        if claim.relation in self._trained().labels["timeless"]:
            return [claim.qualifiers]
        return periods(analysis, judgement)

    def _judgements(
        self, claims: Sequence[tuple[Analysis, Claim]], ontology: Ontology
    ) -> Iterator[Judgement]:
        from kbpop_transformer.running import runner

        from . import heads
        from .evidence import evidence
        from .qualifiers import found_qualifiers

        for first in range(0, len(claims), _CLAIMS_AT_ONCE):
            network, pretrained = self._trained(), self._pretrained()
            self._running = self._running or runner(network, pretrained)
            some = claims[first : first + _CLAIMS_AT_ONCE]
            read = [evidence(a, claim, ontology.relations[claim.relation], pretrained) for a, claim in some]
            states = self._running([own.input for own in read])
            for (analysis, claim), own, found in zip(some, read, states, strict=True):
                logits = heads.claim_logits(network.heads, found[0])
                yield Judgement(
                    replace(claim, qualifiers=Qualifiers(ended=bool(logits[heads.ENDED] > 0))),
                    (1 + math.tanh(logits[heads.TRUE] / 2)) / 2,
                    found_qualifiers(analysis, own.tokens, heads.slot_logits(network.heads, found[1:])),
                    complete=True,
                )

    def _tuner(self, examples: Sequence[Example], ontology: Ontology) -> "Tuner":
        from .training import tuner

        schedule = self._schedule(max(_HEAD_RATE, self.learning_rate))
        return tuner(examples, ontology, self._pretrained(), self._network, self.rank, schedule)


@dataclass
class LargeVerifier(SmallVerifier, OpenVerifier):
    """Reads claims that are still in doubt with a large model, on a GPU if there is one."""

    name: ClassVar[str] = "large"
    default_pretrained: ClassVar[str] = ROBERTA_LARGE

    learning_rate: float = 4e-4
    rank: int = 16
    sure: float = 0.93

    def _is_worth_reading(self, claim: Claim) -> bool:
        return claim.confidence < self.sure and super()._is_worth_reading(claim)

    def _qualifiers(self, analysis: Analysis, claim: Claim, judgement: Judgement) -> Iterable[Qualifiers]:
        """They stay as the small verifier found them, since this one reads only some claims."""
        return [claim.qualifiers]
