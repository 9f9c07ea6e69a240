"""The plugin contract, as checks. They go by a plugin's roles, never by its name."""

import io
import json
import math
import pickletools
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from kbpop.extraction import stages
from kbpop.extraction.documents.reading import fault_of
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import (
    Analysis,
    Claim,
    Extractor,
    KbpopError,
    Knowledge,
    Linker,
    Ontology,
    Plugin,
    Reader,
    Recogniser,
    Trainable,
    Verifier,
)
from kbpop.registry import default_settings

from . import samples

Stage = Callable[[Any, Sequence[Analysis], Knowledge], list[Sequence[Any]]]
_TOLERANCE = 1e-4
"""Sums of floats may differ by this much with the shape of a batch."""


def check_settings(plugin: Plugin) -> None:
    _require(
        isinstance(plugin, Plugin),
        plugin,
        "give an instance of a reader, recogniser, linker, extractor or verifier",
    )
    _require(isinstance(getattr(type(plugin), "name", None), str), plugin, "its class has no `name`")
    with _checking(plugin, "settings need defaults, and must be JSON"):
        type(plugin)()
        json.dumps(_settings(plugin))


def check_relations(extractor: Extractor, ontology: Ontology) -> None:
    missing = ", ".join(sorted(set(extractor.relations) - ontology.relations.keys()))
    advice = "Install its package, with a `kbpop_ontologies` hook that gives the file"
    _require(not missing, extractor, f"no ontology has {missing}, so its claims would be dropped. {advice}")


def check_reader(reader: Reader, files: Sequence[bytes]) -> None:
    """Good files give documents; broken ones give those or a `KbpopError`, and the same each time."""
    suffixes = reader.suffixes
    fitting = isinstance(suffixes, tuple) and all(s == s.lower() and s.startswith(".") for s in suffixes)
    _require(
        bool(suffixes) and fitting, reader, "`suffixes` must be a tuple such as ('.txt',), in lower case"
    )

    def read(data: bytes) -> list[object]:
        items: list[object] = []
        with _checking(reader, f"spans and errors, on {data[:30]!r}"):
            try:
                for item in reader.read(io.BytesIO(data)):
                    if not isinstance(item, KbpopError) and (fault := fault_of(item)):
                        raise ValueError(f"it returned {fault}")
                    items.append(str(item) if isinstance(item, KbpopError) else item)
            except KbpopError as error:
                items.append(str(error))
        return items

    for data in files:
        _require(
            any(not isinstance(item, str) for item in read(data)), reader, "a sample file gives no document"
        )
    for data in (*files, *(d[: len(d) // 2] for d in files), b"", b"Plain words.\n", bytes(range(256))):
        _require(read(data) == read(data), reader, "determinism: one file gives different documents")


def check_stages(given: Plugin, texts: Sequence[str]) -> None:
    batch, kb = samples.analyse_all([*texts, *samples.TEXTS]), samples.knowledge()
    plugin, twins = _trained(given), {"determinism: another instance": _trained(given)}
    if isinstance(plugin, Trainable):
        twins["save and load: the loaded plugin"] = _reloaded(plugin)
    if isinstance(plugin, Extractor):
        check_relations(plugin, kb.ontology)
    for role, stage in _STAGES.items():
        if isinstance(plugin, role):
            _check_stage(stage, plugin, twins, batch, kb)


def _check_stage(
    stage: Stage, plugin: Plugin, twins: dict[str, Plugin], batch: list[Analysis], kb: Knowledge
) -> None:
    def run(which: Plugin, documents: Sequence[Analysis], knowledge: Knowledge = kb) -> list[Sequence[Any]]:
        with _checking(plugin, "spans"):
            return stage(which, documents, knowledge)

    def compare(what: str, results: Sequence[Sequence[Any]]) -> None:
        for analysis, first, second in zip(batch, expected, results, strict=True):
            same = len(first) == len(second) and all(map(_same, first, second))
            _require(
                same,
                plugin,
                f"{what} gives another result for {analysis.document.text!r}:\n{first}\n{second}",
            )

    expected = run(plugin, batch)
    _require(any(expected), plugin, "it finds nothing, so nothing is checked. Give `texts` in which it does")
    compare("determinism: a second call", run(plugin, batch))
    compare("batching: a document alone", [run(plugin, [analysis])[0] for analysis in batch])
    compare("batching: the reverse order", run(plugin, batch[::-1])[::-1])
    for what, twin in twins.items():
        compare(what, run(twin, batch))
    run(plugin, [])
    run(plugin, batch, empty_knowledge())


def _recognised(plugin: Recogniser, batch: Sequence[Analysis], kb: Knowledge) -> list[Sequence[Any]]:
    return [
        a.mentions for a in stages.recognise([Analysis(a.document, a.tokens) for a in batch], [plugin], kb)
    ]


def _linked(plugin: Linker, batch: Sequence[Analysis], kb: Knowledge) -> list[Sequence[Any]]:
    linked = stages.link([replace(analysis, entities=()) for analysis in batch], plugin, kb)
    for given, analysis in zip(batch, linked, strict=True):  # the samples mark only true names
        grouped = {mention.start for mention in analysis.entity_number}
        if lost := [mention for mention in given.mentions if mention.start not in grouped]:
            raise ValueError(f"{lost[0]} belongs to no entity")
    return [analysis.entities for analysis in linked]


def _extracted(plugin: Extractor, batch: Sequence[Analysis], kb: Knowledge) -> list[Sequence[Any]]:
    return [claims[plugin.name] for claims in stages.extract(batch, [plugin], kb.ontology)]


def _verified(plugin: Verifier, batch: Sequence[Analysis], kb: Knowledge) -> list[Sequence[Any]]:
    return [a.claims for a in stages.verify([samples.with_claims(a) for a in batch], plugin, kb.ontology)]


_STAGES: dict[type, Stage] = {
    Recogniser: _recognised,
    Linker: _linked,
    Extractor: _extracted,
    Verifier: _verified,
}


def _same(one: object, other: object) -> bool:
    if isinstance(one, Claim) and isinstance(other, Claim):
        close = math.isclose(one.confidence, other.confidence, abs_tol=_TOLERANCE)
        return close and one == replace(other, confidence=one.confidence)
    return one == other


def _settings(plugin: Plugin) -> dict[str, Any]:
    return {name: getattr(plugin, name) for name in default_settings(type(plugin))}


def _trained(given: Plugin) -> Plugin:
    plugin = type(given)(**_settings(given))
    if isinstance(plugin, Trainable):
        with _checking(plugin, "fit"):
            plugin.fit(samples.examples(), samples.knowledge())
    return plugin


def _reloaded(plugin: Any) -> Any:
    """As a model folder would give it back: from its settings as JSON, and from a folder that has moved."""
    loaded = type(plugin)(**json.loads(json.dumps(_settings(plugin))))
    with tempfile.TemporaryDirectory() as scratch, _checking(plugin, "save and load"):
        (folder := Path(scratch, "saved")).mkdir()
        plugin.save(folder)
        for path in folder.rglob("*"):
            if path.is_file() and _holds_pickle(path.read_bytes()):
                raise ValueError(f"{path.name} holds a pickle, which could run code. Save arrays and JSON")
        loaded.load(folder.rename(Path(scratch, "moved")))
    return loaded


def _holds_pickle(data: bytes) -> bool:
    if data.startswith(b"PK\x03\x04"):  # as numpy and PyTorch write
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return any(_holds_pickle(archive.read(name)) for name in archive.namelist())
    if data.startswith(b"\x93NUMPY"):
        return b"'|O'" in data.partition(b"\n")[0]
    try:
        return data.startswith(b"\x80") and bool(list(pickletools.genops(data)))
    except ValueError:
        return False


def _require(condition: bool, plugin: object, complaint: str) -> None:
    if not condition:
        raise AssertionError(f"{getattr(plugin, 'name', type(plugin).__name__)}: {complaint}")


@contextmanager
def _checking(plugin: Plugin, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise AssertionError(f"{plugin.name}: {what}: {type(error).__name__}: {error}") from error
