"""Reading labelled documents: one JSON object a line, as docs/training.md describes."""

import json
from collections.abc import Iterable, Mapping
from itertools import permutations, product
from pathlib import Path
from typing import Any

import smart_open

from kbpop.plugin import (
    LITERAL_TYPES,
    UNTYPED,
    Analysis,
    Block,
    Claim,
    Document,
    Entity,
    Example,
    Fact,
    Judgement,
    KbpopError,
    Mention,
    Ontology,
    Qualifiers,
    Span,
)
from kbpop.progress import SILENT, Progress

from .parses import parse_cached

Record = Mapping[str, Any]
Meanings = Mapping[str, list[tuple[str, bool]]]
"""For a relation's name in a file, the ontology's relations that it stands for, and whether reversed."""

_ARGUABLE = 0.4
"""How true an optional fact is taken to be, in a sentence that is given as its evidence."""
_PRONOUNS = frozenset(
    "he him his she her hers it its they them their i me my we us our you your who whom whose which".split()
)


def read_labelled(path: Path, ontology: Ontology, progress: Progress = SILENT) -> list[Example]:
    """The file's documents, with their entities as labelled. Untyped entities mean partial marking."""
    records = read_records(path)
    parsed = parse_cached([_document(record) for record in records], progress)
    named = {name: [(r.iri, False)] for r in ontology.relations.values() for name in (r.iri, r.name)}
    known = {**_by_equivalence(ontology), **named}
    used = {iri for r in records for fact in r["facts"] for iri, _ in known.get(fact["relation"], ())}
    if unknown := sorted({fact["relation"] for r in records for fact in r["facts"]} - known.keys()):
        lacking = f"{path}: the ontology '{ontology.name}' has no relation named {', '.join(unknown)}."
        if not used:
            raise KbpopError(f"{lacking} Load a KB or ontology that has.")
        progress.note(f"{lacking} Those facts are left out.")
    # The original labels supply only the relations that `facts` has no word for.
    further = {name: [m for m in meanings if m[0] not in used] for name, meanings in known.items()}
    used |= {iri for r in records for _, name, _ in r["source_facts"] for iri, _ in further.get(name, ())}
    scope, types = frozenset(used), _types_of_classes(ontology)
    return [
        _example(a, r, known, further, scope, types, ontology) for a, r in zip(parsed, records, strict=True)
    ]


def read_records(path: Path) -> list[Record]:
    records = []
    number = 0
    try:
        with smart_open.open(path, encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    record = {"id": number, "facts": [], "source_facts": [], **json.loads(line)}
                    records.append(_checked(record | {"id": str(record["id"])}))
    except KeyError as error:
        raise KbpopError(f"{path}, line {number}: the field {error} is missing.") from error
    except (ValueError, TypeError, EOFError, OSError) as error:
        raise KbpopError(f"{path}{f', line {number}' if number else ''}: {error}") from error
    return records


def _document(record: Record) -> Document:
    blocks = tuple(Block(*block) if block[2:] else Span(*block) for block in record.get("blocks", ()))
    return Document(
        record["text"], blocks, record.get("title", ""), record["id"], date=record.get("date", "")
    )


def _checked(record: Record) -> Record:
    if not isinstance(record["text"], str):
        raise ValueError("'text' is not a string")
    spans = [span for e in record["entities"] for span in (*e["mentions"], *e.get("references", ()))]
    spans += (
        span for fact in record["facts"] for span in (*fact.get("evidence", ()), *_slots(fact).values())
    )
    for start, end in (*spans, *(block[:2] for block in record.get("blocks", ()))):
        if not (0 <= start < end <= len(record["text"])):
            raise ValueError(f"the span {start}-{end} lies outside the text")
    ids = {entity["id"] for entity in record["entities"]}
    triples = [(f["subject"], f["relation"], f["object"]) for f in record["facts"]] + record["source_facts"]
    for subject, relation, object_ in triples:
        if not {subject, object_} <= ids:
            raise ValueError(f"a {relation} fact names an entity that is not listed")
    return record


def _types_of_classes(ontology: Ontology) -> dict[str, str]:
    """The mention type for each class's IRI and name: its own, or that of the nearest class above it."""
    of_class = {iri: type_ for type_, iri in ontology.classes.items()}
    found = {
        name: of_class[above]
        for cls in ontology.taxonomy.values()
        for above in reversed((cls.iri, *cls.superclasses))
        if above in of_class
        for name in (cls.iri, cls.iri.replace("#", "/").rpartition("/")[2])
    }
    return found | {type_: type_ for type_ in (*ontology.classes, *LITERAL_TYPES)}


def _by_equivalence(ontology: Ontology) -> Meanings:
    meanings: dict[str, list[tuple[str, bool]]] = {}
    for relation in ontology.relations.values():
        for iris, reverse in (relation.equivalents, False), (relation.inverses, True):
            for iri in sorted(iris):
                meanings.setdefault(iri.replace("#", "/").rpartition("/")[2], []).append(
                    (relation.iri, reverse)
                )
    return meanings


def _example(
    parsed: Analysis,
    record: Record,
    known: Meanings,
    further: Meanings,
    scope: frozenset[str],
    types: Mapping[str, str],
    ontology: Ontology,
) -> Example:
    entities = _entities(
        parsed, [e | {"type": types.get(e.get("type"), e.get("type"))} for e in record["entities"]]
    )
    number = {id_: n for n, id_ in enumerate(entities)}

    def facts(triples: Iterable[tuple[str, str, str]], meanings: Meanings) -> frozenset[Fact]:
        found = set()
        for subject, name, object_ in triples:
            if subject in number and object_ in number and subject != object_:
                for iri, reverse in meanings.get(name, ()):
                    if not reverse or ontology.relations[iri].symmetric:
                        found.add(Fact(number[subject], iri, number[object_]))
                    if reverse or ontology.relations[iri].symmetric:
                        found.add(Fact(number[object_], iri, number[subject]))
        return frozenset(found)

    def listed(optional: bool) -> list[tuple[str, str, str]]:
        own = (f for f in record["facts"] if bool(f.get("optional")) == optional)
        return [(f["subject"], f["relation"], f["object"]) for f in own]

    stated = facts(listed(False), known) | facts(record["source_facts"], further)
    complete = [m for name in record.get("complete", ()) for m in known.get(name, ())]
    complete += [m for name in record.get("source_complete", ()) for m in further.get(name, ())]
    mentions = sorted(
        (m for e in entities.values() if not e.local for m in e.mentions if m.kind == "name"),
        key=lambda m: m.start,
    )
    fully_marked = any(entity.type for entity in entities.values()) or (
        not entities and not record.get("source_complete")
    )
    analysis = Analysis(parsed.document, parsed.tokens, tuple(mentions), tuple(entities.values()))
    required = [fact for fact in record["facts"] if not fact.get("optional")]
    counts_as = {
        other: labelled
        for fact in required
        for name in fact.get("also", ())
        for labelled in facts([(fact["subject"], fact["relation"], fact["object"])], known)
        for other in facts([(fact["subject"], name, fact["object"])], known) - stated
    }
    unsure = facts(listed(True), known).union(counts_as) - stated
    judged, marked_only = frozenset(iri for iri, _ in complete), record.get("marked_only")
    between = (
        Fact(s, r, o) for s, o in permutations(number.values() if marked_only else (), 2) for r in judged
    )
    return Example(
        analysis,
        facts=stated,
        unsure=unsure,
        scope=scope,
        complete=frozenset() if marked_only else judged,
        doubted=frozenset(fact for fact in between if fact not in stated and fact not in unsure),
        unmarked=() if fully_marked else gaps(mentions, len(parsed.document.text)),
        judgements=tuple(
            _judgement(analysis, fact, own, Span(*sentence), own["relation"] in record.get("complete", ()))
            for own in record["facts"]
            for sentence in own.get("evidence", ())
            for fact in sorted(facts([(own["subject"], own["relation"], own["object"])], known))[:1]
        ),
        counts_as=counts_as,
    )


def _judgement(analysis: Analysis, fact: Fact, labels: Record, sentence: Span, complete: bool) -> Judgement:
    """The claim between the fact's two nearest mentions, in the sentence that states it if they are there."""
    subject, object_ = min(
        product(analysis.entities[fact.subject].mentions, analysis.entities[fact.object].mentions),
        key=lambda pair: (-sum(m.overlaps(sentence) for m in pair), abs(pair[0].start - pair[1].start)),
    )
    ended = Qualifiers(ended=bool(labels.get("qualifiers", {}).get("ended")))
    claim = Claim(subject, fact.relation, object_, 1.0, qualifiers=ended)
    if labels.get("optional"):
        return Judgement(claim, _ARGUABLE)
    return Judgement(claim, 1.0, tuple((slot, Span(*at)) for slot, at in _slots(labels).items()), complete)


def _slots(fact: Record) -> dict[str, Any]:
    return {slot: span for slot, span in fact.get("qualifiers", {}).items() if slot != "ended"}


def _entities(parsed: Analysis, listed: Iterable[Record]) -> dict[str, Entity]:
    """By id. A mention is dropped if it overlaps an earlier one, widened to whole words, and cut at the
    end of its sentence.

    "It" and "Her" are pronouns, unless they name a work.
    """
    tokens = parsed.tokens
    taken = bytearray(len(parsed.document.text))
    entities = {}
    for entity in listed:
        type_ = entity.get("type") or UNTYPED
        mentions = []
        references = entity.get("references", [])
        for given in sorted([*entity["mentions"], *references]):
            if not (covered := tokens.covering(Span(*given))):
                continue
            sentence = tokens.sentences[tokens.sentence_at(given[0])]
            start, end = tokens.starts[covered[0]], tokens.ends[min(covered[-1], sentence[-1])]
            if any(taken[start:end]):
                continue
            taken[start:end] = b"\1" * (end - start)
            text = parsed.document.text[start:end]
            pronoun = type_ != "MISC" and text.lower() in _PRONOUNS and text[1:] == text[1:].lower()
            if given in references:
                mentions.append(
                    Mention(start, end, type_, "pronoun" if text.lower() in _PRONOUNS else "description")
                )
            else:
                mentions.append(Mention(start, end, type_, "pronoun" if pronoun else "name"))
        if names := [parsed.text(m) for m in mentions if m.kind == "name"]:
            entities[entity["id"]] = Entity(max(names, key=len), type_, tuple(mentions))
        elif mentions:  # a pronoun with nothing to stand for is the only name that its entity has
            alone = tuple(Mention(m.start, m.end, type_) for m in mentions)
            entities[entity["id"]] = Entity(parsed.text(alone[0]), type_, alone, local=True)
    return entities


def gaps(spans: Iterable[Span], length: int) -> tuple[Span, ...]:
    """What some ordered spans leave uncovered."""
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), length]
    return tuple(Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end)
