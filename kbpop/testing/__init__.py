"""For plugin authors' own tests: the contract checks, and a way to try an extractor on a sentence.

Texts mark their names, as in "[Mara Voss|PER] was born in [Lyon|LOC] in 1921." Dates, numbers and
pronouns are found as `kbpop ingest` finds them. A broken contract raises `AssertionError`.
"""

from collections.abc import Iterable
from pathlib import Path

from kbpop.extraction import stages
from kbpop.extraction.candidates import candidates
from kbpop.extraction.setup import DEFAULT_THRESHOLD
from kbpop.plugin import Extractor, Plugin, Reader

from .checks import check_reader, check_relations, check_settings, check_stages
from .samples import analyse, automatic, knowledge

__all__ = ["analyse", "check_plugin", "facts"]


def check_plugin(plugin: Plugin, *, texts: Iterable[str] = (), files: Iterable[Path] = ()) -> None:
    """Check a plugin in every role that it fills. One that learns is trained on a few sentences first.

    `texts` are marked sentences in which it finds something, and `files` are samples for a reader. They
    join the kit's own, which are enough for the usual types and relations.
    """
    check_settings(plugin)
    if isinstance(plugin, Reader):
        check_reader(plugin, [Path(file).read_bytes() for file in files])
    else:
        check_stages(plugin, [texts] if isinstance(texts, str) else list(texts))


def facts(
    extractor: Extractor, text: str, min_confidence: float = DEFAULT_THRESHOLD
) -> set[tuple[str, str, str]]:
    """The (subject, relation's name, object) that the host would keep of an extractor's claims in a text.

    Like `kbpop ingest`, it drops what is negated or hedged, and what the ontology rules out.
    """
    analysis, ontology = analyse(text), knowledge().ontology
    check_relations(extractor, ontology)
    [claims] = stages.extract([analysis], [extractor], ontology)
    found = candidates(analysis, claims, ontology).values()
    batch = [analysis.with_claims(c for own in found for _, c in own if c.confidence >= min_confidence)]
    for verifier in automatic("verifier"):
        batch = stages.verify(batch, verifier, ontology)
    labels = [entity.value.lexical if entity.value else entity.label for entity in analysis.entities]
    return {
        (labels[fact.subject], ontology.relations[fact.relation].name, labels[fact.object])
        for fact in map(analysis.fact, batch[0].claims)
    }
