"""What each part of extraction contributes: the bundled model's scores with one part left out at a time.

Run as `python -m benchmarks.accuracy DATA`. The store is empty, and claims are scored as extracted.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Analysis, Entity, Knowledge, Linker, Mention
from kbpop.training.calibration import uncalibrated
from kbpop.training.evaluate import evaluate
from kbpop.training.labelled import read_labelled


class SameSpelling(Linker):
    name = "same spelling"

    def link(self, batch: Sequence[Analysis], kb: Knowledge) -> list[list[Entity]]:
        return [list(self._entities(analysis)) for analysis in batch]

    def _entities(self, analysis: Analysis) -> Iterator[Entity]:
        spelt: dict[str, list[Mention]] = defaultdict(list)
        for mention in analysis.mentions:
            spelt[analysis.text(mention)].append(mention)
        for text, same in spelt.items():
            yield Entity(text, same[0].type, tuple(same), value=same[0].value)


def variants(model: Path | None) -> Iterator[tuple[str, Pipeline]]:
    def made(ner: str | None = None, *relations: str) -> Pipeline:
        return Pipeline(Setup(model, ner, relations), empty_knowledge())

    yield "The default", made()
    (unresolved := made()).linker = SameSpelling()
    yield "Without resolving who is meant", unresolved
    for name in [verifier.name for verifier in made().verifiers]:
        without = made()
        without.verifiers = [verifier for verifier in without.verifiers if verifier.name != name]
        yield f"Without `{name}`", without
    raw = made()
    raw.model = replace(
        raw.model, calibrations={k: uncalibrated(k.split("+")) for k in raw.model.calibrations}
    )
    yield "Without calibration", raw
    yield "Without `csk`", made("encoder", "encoder")
    yield "Without the encoder's relations", made("encoder", "csk")
    yield "Without the encoder (`smm`, `csk`)", made("smm", "csk")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sets", nargs="+", default=["wiki-dev", "web-dev"])
    options = parser.parse_args()
    ontology = empty_knowledge().ontology
    sets = [read_labelled(options.data / "labelled" / f"{name}.jsonl.gz", ontology) for name in options.sets]
    print("| |", " | ".join(f"{name}: F1 (P, R) | Calibration error" for name in options.sets), "|")
    print("|---" * (1 + 2 * len(sets)) + "|")
    for name, pipeline in variants(options.model):
        cells = [name]
        for card in (evaluate(examples, pipeline) for examples in sets):
            c = card.overall(DEFAULT_THRESHOLD)
            cells += f"{c.f1:.1f} ({c.precision:.0f}, {c.recall:.0f})", f"{card.calibration_error():.3f}"
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
