"""The roles that a plugin can fill.

A plugin is a dataclass whose fields are its settings. Its constructor does no work. Its result for a
document must not depend on the other documents in the batch.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, ClassVar, NamedTuple

from .analysis import Analysis, Claim, Entity, Example, Judgement, Mention
from .errors import KbpopError
from .knowledge import Knowledge, Ontology, Relation
from .text import Document


class Plugin:
    name: ClassVar[str]
    automatic: ClassVar[bool] = False
    """Whether a recogniser, extractor or verifier runs without being asked for, beside the chosen ones."""


class Reader(Plugin, ABC):
    suffixes: ClassVar[tuple[str, ...]]
    """In lower case, with the dot. The host undoes compression first."""

    @abstractmethod
    def read(self, stream: BinaryIO) -> Iterator[Document | KbpopError]:
        """The file's documents. Yield an error for a bad record and go on; raise one for a bad file."""


class Recogniser(Plugin, ABC):
    @abstractmethod
    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> Sequence[Sequence[Mention]]:
        """Each document's mentions. None overlaps another or crosses a sentence's end."""


class Linker(Plugin, ABC):
    @abstractmethod
    def link(self, batch: Sequence[Analysis], kb: Knowledge) -> Sequence[Sequence[Entity]]:
        """Each document's entities. Every mention belongs to one of them, except that a linker may trim a
        mention down to its name, and leave out one that holds none, such as a stray bracket."""


class Extractor(Plugin, ABC):
    @abstractmethod
    def extract(self, batch: Sequence[Analysis], ontology: Ontology) -> Sequence[Sequence[Claim]]:
        """Each document's claims, doubtful ones included."""

    @property
    @abstractmethod
    def relations(self) -> Sequence[str]:
        """The IRIs of the relations that it can extract."""


class Pass(ABC):
    """What a joint extractor has computed for one document."""

    @abstractmethod
    def mentions(self) -> Sequence[Mention]: ...

    @abstractmethod
    def claims(self, analysis: Analysis, ontology: Ontology) -> Sequence[Claim]:
        """`analysis` is the document with its entities, which the linker has made in the meantime."""


class JointExtractor(Recogniser, Extractor):
    """Finds mentions and claims from one pass over a document. It can also fill either role alone."""

    @abstractmethod
    def read(self, batch: Sequence[Analysis]) -> Sequence[Pass]: ...

    def recognise(self, batch: Sequence[Analysis], kb: Knowledge) -> Sequence[Sequence[Mention]]:
        return [own.mentions() for own in self.read(batch)]

    def extract(self, batch: Sequence[Analysis], ontology: Ontology) -> Sequence[Sequence[Claim]]:
        return [own.claims(a, ontology) for own, a in zip(self.read(batch), batch, strict=True)]


class Verifier(Plugin, ABC):
    @abstractmethod
    def verify(self, batch: Sequence[Analysis], ontology: Ontology) -> Sequence[Sequence[Claim]]:
        """Those of each document's `claims` that stand, with any new confidence or qualifiers."""


class OpenVerifier(Verifier):
    """A verifier that can read any relation, from its wording in the ontology."""

    @abstractmethod
    def judge(self, batch: Sequence[Analysis], ontology: Ontology) -> Sequence[Sequence[Judgement]]:
        """Its own reading of every claim of each document, whatever the claim's relation and confidence."""


class Trainable(ABC):
    """A plugin that learns. Its files hold arrays and JSON, never pickles."""

    @abstractmethod
    def fit(self, examples: Sequence[Example], kb: Knowledge) -> None: ...

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def load(self, folder: Path) -> None: ...


class Schema(NamedTuple):
    """What a zero-shot plugin is to find, and what with."""

    relations: Sequence[Relation]
    """Those of the store's ontology that no other extractor reaches."""
    kb: Knowledge
    verifiers: Sequence[OpenVerifier]
    """The run's own, for a second opinion."""
    training: bool = False
    """Whether the same documents will come again, so that what is computed for them is worth keeping."""


class ZeroShot(Trainable):
    """A recogniser or extractor that works from the ontology's wording, and needs no weights to start with.

    It runs unasked beside the bundled model, if a `Schema` has relations. It comes last in its role. A
    recogniser is given the others' `mentions`, and returns all that are to stand. An extractor is given the
    others' `claims` as hints.
    """

    @abstractmethod
    def adopt(self, schema: Schema) -> None: ...
