"""Linking to YAGO, judged by the links of Wikipedia articles, which are hidden from the pipeline.

Run as `python -m benchmarks.linking DATA [--store DIR]`.
"""

import re
import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kbpop.extraction import stages
from kbpop.extraction.documents import read_file
from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import Setup
from kbpop.kb.names import identifier_name
from kbpop.plugin import Analysis, Document, Entity, Knowledge, Link, Mention, name_key
from kbpop.registry import Registry
from kbpop.store import Store
from kbpop.training.parses import parse_cached
from kbpop_linking.lexicon import DEMONYMS

from .harness import command_line, with_yago

HELD_OUT = 300
"""The last articles of articles-4, which the bundled model is not trained on."""
_TRIMMINGS = re.compile(r"^[Tt]he |['’]s$")
_DATE_PAGE = re.compile(r"\d+s?(?: BC| in .*)?$|[A-Z][a-z]+ \d+$|\d+ [A-Z][a-z]+$")


def judged(
    article: Document, analysis: Analysis, kb: Knowledge
) -> Iterator[tuple[Link, str | None, Entity | None]]:
    """Each link on a name, its target in the KB, and the entity of the mention with the same words."""
    for link in article.links:
        if not article[link][:1].islower() and not _DATE_PAGE.match(link.target):
            target = kb.page(link.target)
            touching = stages.touching(analysis.mentions, link.start, link.end)
            same = (analysis.entity(m) for m in touching if _same_words(article, link, m))
            yield link, target and target.iri, next(same, None)


def _same_words(article: Document, link: Link, mention: Mention) -> bool:
    """Equal, but for an article, a person's title, a possessive or the state after a town."""
    anchor, found = (name_key(_TRIMMINGS.sub("", article[span])) for span in (link, mention))
    titled = mention.type == "PER" and " " in found and anchor.endswith(found)
    return titled or found in (anchor, name_key(article[link].partition(", ")[0]))


def is_right(made: str, link: Link, target: str | None) -> bool:
    """The dumps hold no redirects, so a title that differs only in case, accents or dots is taken as one."""
    return made == target or (not target and name_key(identifier_name(made)) == name_key(link.target))


def tally(article: Document, analysis: Analysis, kb: Knowledge) -> Counter[str]:
    counts: Counter[str] = Counter()
    for link, target, entity in judged(article, analysis, kb):
        made = entity and entity.iri
        right = bool(made and is_right(made, link, target))
        known = bool(target or right)
        if made and not known and name_key(article[link]) in DEMONYMS:
            continue  # "French" is meant to link to France, where Wikipedia has "French people"
        counts.update(made=bool(made), right=right, known=known, checkable=bool(made and known))
        counts.update(recognised=bool(known and entity))
    return counts


def report(counts: Counter[str]) -> None:
    for label, part, whole in (
        ("links made that are right", "right", "made"),
        ("  where the hidden target is in the KB", "right", "checkable"),
        ("mentions of KB entities that are linked", "checkable", "known"),
        ("  rightly", "right", "known"),
        ("  rightly, of those that the recogniser found", "right", "recognised"),
    ):
        print(f"{label:48}{counts[part] / counts[whole]:7.1%} of {counts[whole]:,}")


def measure(data: Path, kb: Knowledge, setup: Setup) -> None:
    pages = read_file(data / "wikipedia" / "articles-4.xml.bz2", Registry())
    articles = deque((page for page in pages if isinstance(page, Document) and not page.redirect), HELD_OUT)
    pipeline = Pipeline(setup, kb)
    counts: Counter[str] = Counter()
    seconds = 0.0
    for article, parsed in zip(
        articles, parse_cached([replace(a, links=(), title="") for a in articles]), strict=True
    ):
        recognised = stages.recognise([parsed], pipeline.recognisers, kb)
        started = time.process_time()
        (linked,) = stages.link(recognised, pipeline.linker, kb)
        seconds += time.process_time() - started
        counts += tally(article, linked, kb)
        counts["tokens"] += len(parsed.tokens)
    report(counts)
    print(f"the linker took {1e6 * seconds / counts['tokens']:.1f} µs a token, over {counts['tokens']:,}")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--ner")
    options = parser.parse_args()
    with with_yago(options) as (store, _), Store(store).read() as snapshot:
        measure(options.data, snapshot.knowledge, Setup(options.model, options.ner))


if __name__ == "__main__":
    main()
