"""Surnames, given names and clipped names, each given to the full name that it most likely stands for."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kbpop.plugin import Knowledge, Tokens

from .lexicon import (
    CLUB_FORMS,
    COUNTRIES,
    GENERIC_WORDS,
    LEGAL_FORMS,
    LOC,
    MISC,
    NAMED_AFTER_PLACES,
    NOUN_SORT,
    ORG,
    PARTICLES,
    PER,
    PLACING,
)
from .people import QUOTED, gender_of, is_relative, person_name, titled_gender
from .referents import NEAREST, Name, Referent, Words, sort_of, words_of
from .syntax import SUBJECTS

_WELL_KNOWN = 20
_OWNERS = (("us",), ("u", "s"), ("united", "states"), ("uk",), ("house",), ("senate",))
"""What a public body's name loses at home: "US Supreme Court", "Senate Finance Committee"."""
_CHAMBERS = (("house",), ("senate",))
_ARTICLE = 20_000
"""The tokens within which a text is taken to be about the name that it opens with."""


def without_legal_form(words: Words) -> Words:
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        words = words[:-1]
    return words


def join_short_forms(names: Sequence[Name], tokens: Tokens, kb: Knowledge) -> None:
    fuller: dict[Words, list[Name]] = defaultdict(list)
    for name in names:
        if len(name.words) > 1 and not name.referent.country:
            for form in _short_forms(name.text, name.referent.sort):
                fuller[form].append(name)
    last_subject: dict[Referent, int] = {}
    for name in names:
        person = person_name(name.words)
        form = person.parts if name.referent.sort == PER and not person.generation else name.words
        if form in fuller and not name.referent.country and not name.alias:
            at = bisect_left(fuller[form], name.head, key=lambda full: full.head)
            nearby = {
                full.referent: full
                for full in (*fuller[form][:1], *fuller[form][max(0, at - NEAREST) : at + 2])
            }
            fitting = [full for full in nearby.values() if _may_shorten(name, full, tokens, kb)]
            if len(fitting) > 1:
                fitting.sort(key=lambda full: _claim(name, full, tokens, last_subject), reverse=True)
            if fitting:
                fitting[0].referent.add(name)
        if tokens.deps[name.head] in SUBJECTS:
            last_subject[name.referent] = name.head


@lru_cache(maxsize=50_000)
def _short_forms(text: str, sort: str) -> frozenset[Words]:
    words = words_of(text)
    if sort == PER:
        person = person_name(words)
        whole = words if person.generation else person.parts
        return frozenset(_parts_of(text, person.parts)) - {whole}
    forms = {without_legal_form(words)}
    if sort == ORG:
        forms.update(_clippings(without_legal_form(words)))
    elif sort == LOC and words[-1] in NOUN_SORT and text[-len(words[-1]) :].islower():
        forms.add(words[:-1])  # "Aceh province"
    elif sort == MISC and ":" in text:
        forms.add(words_of(text.partition(":")[0]))
    return frozenset(forms - {words})


def _parts_of(text: str, parts: Words) -> Iterator[Words]:
    if "of" in parts[1:]:  # "Anjou" is not Margaret of Anjou
        parts = parts[: parts.index("of", 1)]
    yield from (parts[:1], parts[-1:], *map(words_of, QUOTED.findall(text)))
    for first in range(1, len(parts) - 1):
        if parts[first] in PARTICLES or (first == len(parts) - 2 and "-" in text.rpartition(" ")[2]):
            yield parts[first:]
    if len(parts) > 2 and "-" in text.partition(" ")[0]:
        yield parts[:2]


def _clippings(words: Words) -> Iterator[Words]:
    if words[0] in CLUB_FORMS:
        yield (words := words[1:] or words)
    yield from ((word,) for word in words if word in NOUN_SORT)
    for owner in _OWNERS:
        if len(words) > len(owner) + (owner[0] in ("house", "senate")) and words[: len(owner)] == owner:
            yield words[len(owner) :]
    if "of" not in words and "and" not in words:
        yield from (words[:stop] for stop in range(1, min(len(words), 5)))
        yield words[-1:]
        if words[-1].endswith("s"):
            yield words[-2:]


def _may_shorten(short: Name, full: Name, tokens: Tokens, kb: Knowledge) -> bool:
    if short.mention.iri not in (None, full.referent.iri):
        return False
    if full.referent.sort == PER:
        return _may_shorten_person(short, full, tokens)
    return short.referent.iri in (None, full.referent.iri) and _may_clip(short, full, tokens, kb)


def _may_shorten_person(short: Name, full: Name, tokens: Tokens) -> bool:
    first = full.referent.names[0]
    if titled_gender(short) and gender_of(first) not in ("", titled_gender(short)):
        return False
    if tokens.words[short.tokens.stop : short.tokens.stop + 1] == ("family",):
        return False
    if (sort := sort_of(short.mention.type, short.words)) != PER:
        acts = tokens.deps[short.head] in (*SUBJECTS, "poss")
        return short.before not in PLACING and short.before != "the" and (acts or not sort)
    if person_name(full.words).generation and first.head > short.head:
        return False  # "Napoleon", and later "Napoleon III"
    namesake = short.words[-1] != full.words[-1] and is_relative(short, tokens)  # "John's son John"
    return not namesake or is_relative(first, tokens)


def _is_mistyped(short: Name, full: Name, tokens: Tokens, kb: Knowledge) -> bool:
    """Whether the recogniser took a clipped name for something else. It is apt to take it for a town."""
    if LOC not in (short.mention.type, short.referent.sort):
        return not short.mention.type or tokens.deps[short.head] in (*SUBJECTS, "poss", "dobj")
    return (
        full.referent.sort == ORG
        and tokens.deps[short.head] in (*SUBJECTS, "poss", "dobj")
        and all(name.before not in ("in", "near") for name in short.referent.names[:NEAREST])
        and NAMED_AFTER_PLACES.isdisjoint(full.words)
        and not any(known.type == LOC and known.prominence > _WELL_KNOWN for known in kb.named(short.text))
    )


def _may_clip(short: Name, full: Name, tokens: Tokens, kb: Knowledge) -> bool:
    wanted = full.referent.sort
    introduced = full.referent.names[0].head <= short.referent.names[0].head
    same_sort = sort_of(short.mention.type, short.words) == wanted
    if not same_sort and not (introduced and _is_mistyped(short, full, tokens, kb)):
        return False
    dropped = set(full.words).difference(short.words)
    if short.words in _CHAMBERS and full.words[-1:] != short.words and full.words[1] != "of":
        return False  # the Senate is not the Senate Finance Committee
    if GENERIC_WORDS.issuperset(dropped) or wanted == LOC or full.words[: -len(short.words)] in _OWNERS:
        return not _is_set_apart(short, full, tokens)
    if full.referent.names[0].head > short.head or _is_set_apart(short.referent.names[0], full, tokens):
        return False
    if short.words[0] in NOUN_SORT or short.words[0] != full.words[0]:
        definite = short.before == "the" or short.text.startswith("The ")
        return not short.text.isupper() and (definite or full.words[0] in CLUB_FORMS)
    branch = short.text.isupper() or not COUNTRIES.keys().isdisjoint(dropped)  # "BBC News", "Norvik France"
    return introduced and not branch and not any(known.type == wanted for known in kb.named(short.text))


def _is_set_apart(short: Name, full: Name, tokens: Tokens) -> bool:
    """Whether a sentence relates the two, as in "Norvik Labs is owned by Norvik"."""
    first = full.referent.names[0].mention
    same_sentence = tokens.sentence_at(short.mention.start) == tokens.sentence_at(first.start)
    return same_sentence and tokens.deps[short.head] in ("pobj", "dobj")


def _claim(short: Name, full: Name, tokens: Tokens, last_subject: dict[Referent, int]) -> tuple[int, ...]:
    """How strongly a full name claims a short one. A surname goes to the one whom the text is about."""
    first = full.referent.names[0]
    return (
        full.referent.sort == short.mention.type,
        first.head < short.head,
        gender_of(first) == titled_gender(short) != "",
        full.words[-1] == short.words[-1] or full.referent.sort != PER,
        not is_relative(first, tokens),
        first.tokens.start == 0 and short.head < _ARTICLE,
        last_subject.get(full.referent, -1),
        -first.head,
    )
