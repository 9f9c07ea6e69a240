"""Running a joint extractor once for both of its roles."""

from collections.abc import Sequence

from kbpop.plugin import (
    Analysis,
    Claim,
    Extractor,
    JointExtractor,
    Knowledge,
    Mention,
    Ontology,
    Pass,
    Recogniser,
)


class OnePass(Recogniser, Extractor):
    """Stands in for a joint extractor on one batch, and keeps its passes from one stage to the next."""

    def __init__(self, joint: JointExtractor) -> None:
        self.name = joint.name  # type: ignore[misc]
        self._joint = joint
        self._passes: Sequence[Pass] = ()

    @property
    def relations(self) -> Sequence[str]:
        return self._joint.relations

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> list[Sequence[Mention]]:
        self._passes = self._joint.read(batch)
        return [own.mentions() for own in self._passes]

    def extract(self, batch: Sequence[Analysis], ontology: Ontology) -> list[Sequence[Claim]]:
        return [own.claims(analysis, ontology) for own, analysis in zip(self._passes, batch, strict=True)]
