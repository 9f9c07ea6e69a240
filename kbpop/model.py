"""Model folders: `model.json`, the ontology that was learnt, and a folder for each trained plugin."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from kbpop.plugin import KbpopError, Ontology

FORMAT = 2
BUNDLED = Path(__file__).parent / "bundled"
BY_NAME = Path("bundled")
"""What a person gives for the bundled model."""
MANIFEST = "model.json"
_ONTOLOGY = "ontology.json"

Scores = Mapping[str, Mapping[str, float]]
"""By relation IRI: precision, recall, f1, and n, the number of facts that there were to find."""


def team(extractors: Sequence[str]) -> str:
    """The key under which a set of extractors is calibrated and scored."""
    return "+".join(sorted(extractors))


@dataclass(frozen=True)
class Model:
    folder: Path
    name: str = ""
    """A digest of the folder's contents."""
    ner: str = "smm"
    relations: Sequence[str] = ("csk",)
    """With `ner`, what runs unless the user chooses otherwise."""
    parts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The trained plugins, with the settings that they were trained with."""
    learnt: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The relations of each trained extractor."""
    calibrations: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    held_out_scores: Mapping[str, Scores] = field(default_factory=dict)
    verifiers: Sequence[str] = ()
    """Those that follow its own `ner` and `relations`, besides the automatic ones."""
    withheld: Sequence[str] = ()
    """The relations that it gets wrong too often to assert. Their claims stay weak."""
    unchecked: Sequence[str] = ()
    """The extractors whose confidences were never compared with enough labelled claims."""

    @classmethod
    def open(cls, folder: Path | None = None) -> "Model":
        """The model in a folder, or the bundled one."""
        folder = (BUNDLED if not folder or (folder == BY_NAME and not folder.exists()) else folder).absolute()
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if (version := manifest.pop("format")) > FORMAT:
                raise KbpopError(
                    f"{folder}: the model has format {version}, and this kbpop reads up to {FORMAT}. "
                    "Upgrade kbpop."
                )
            return cls(folder, **manifest)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise KbpopError(f"{folder}: no model here. `kbpop train --out DIR` makes one.") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise KbpopError(f"{folder / MANIFEST}: the file is damaged ({error}).") from error

    @property
    def scores(self) -> Scores:
        """How the default extractors did on documents that they had not been trained on."""
        return self.held_out_scores.get(team(self.relations), {})

    def is_checked(self, extractor: str, relation: str) -> bool:
        """Whether the confidences of an extractor that learns were compared with labels for a relation."""
        return extractor not in self.unchecked and relation in self.learnt.get(extractor, ())

    def holder(self, verifier: str) -> "Model":
        """The model whose weights a verifier has: this one or, if it has none, the bundled one."""
        return self if verifier in self.parts else Model.open()

    def ontology(self) -> Ontology:
        from kbpop.ontology.saving import from_json

        return from_json(json.loads((self.folder / _ONTOLOGY).read_bytes()))

    def save(self, ontology: Ontology) -> "Model":
        """Write the manifest beside the parts, and name the model after all that it holds."""
        from kbpop.ontology.saving import to_json

        (self.folder / _ONTOLOGY).write_text(json.dumps(to_json(ontology)), encoding="utf-8")
        self._write_manifest("")
        digest = hashlib.sha256()
        for path in sorted(p for p in self.folder.rglob("*") if p.is_file()):
            digest.update(path.read_bytes())
        return self._write_manifest(digest.hexdigest()[:12])

    def _write_manifest(self, name: str) -> "Model":
        named = replace(self, name=name)
        manifest = {"format": FORMAT} | asdict(named)
        del manifest["folder"]
        (self.folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
        return named
