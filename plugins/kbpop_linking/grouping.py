"""Gather a document's names into referents."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kbpop.plugin import Analysis, Tokens, name_key

from .lexicon import COUNTRIES, DEMONYMS, LEGAL_FORMS, LOC, MISC, NOUN_SORT, ORG, PARTICLES, PER, Country
from .people import NEAREST, gender_of, is_relative, join_full_names, person_name
from .referents import Name, Referent, sort_of

_ALIAS = re.compile(
    r"(?:[,(;] |(?:is|was|are) )*(?:(?:also|better|best|commonly|formerly|previously|originally|officially|often|"
    r"sometimes|simply|now|later|more|popularly|professionally|usually|otherwise|and|or) )*"
    r"(?:(?:known|referred to|abbreviated|styli[sz]ed|shortened|spelled|spelt|trading|doing business)"
    r"(?: \w+ly)?(?: (?:as|to)(?: \w+ly| just)?| (?:by|under) (?:his|her|its|the)(?: \w+)? (?:nick)?name(?: of)?)?"
    r"|(?<=\w )called|nicknamed|a\.?k\.?a\.?|alias|n[ée]e|(?P<born>born)|(?<=[(;] )(?:formerly|officially))"
    r"(?: the| \"| ,| :)*"
)
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "de", "in", "on", "at", "s"})
_PLACING = frozenset({"in", "at", "near", "from", "into", "outside", "throughout", "across"})


def group(analysis: Analysis, names: Sequence[Name]) -> list[Referent]:
    """The referents, in order of first mention."""
    tokens = analysis.tokens
    referents = _by_spelling(names, tokens)
    join_full_names(referents, tokens, tuple(name_key(analysis.document.title.partition(" (")[0]).split()))
    _join_aliases(names, tokens)
    _join_acronyms(names, tokens)
    _join_short_forms(names, tokens)
    for referent in referents:
        referent.names = []
    for name in names:
        name.referent.names.append(name)
    referents = list(dict.fromkeys(name.referent for name in names))
    for referent in referents:
        referent.settle_type()
    return referents


def _by_spelling(names: Sequence[Name], tokens: Tokens) -> list[Referent]:
    """One referent for each spelling, and for each IRI that the source gives."""
    found: dict[object, Referent] = {}
    by_iri: dict[str, Referent] = {}
    for name in names:
        country = _country(name, tokens)
        key = country or _without_legal_form(name)
        referent = found.setdefault(key, Referent(country=country))
        if iri := name.mention.iri:
            if iri in by_iri and not referent.iri:
                by_iri[iri].absorb(referent)
                found[key] = by_iri[iri]
            referent = by_iri.setdefault(iri, Referent() if referent.iri else referent)
        referent.add(name)
    referents = list(dict.fromkeys(name.referent for name in names))
    for referent in referents:
        referent.settle_type()
    return referents


def _without_legal_form(name: Name) -> tuple[str, ...]:
    """A one-word name keeps its form, since "Ford" need not be "Ford Inc."."""
    core = _core(name.words) if name.mention.type != PER else name.words
    return core if len(core) > 1 else name.words


def _core(words: tuple[str, ...]) -> tuple[str, ...]:
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        words = words[:-1]
    return words


def _country(name: Name, tokens: Tokens) -> Country | None:
    key = " ".join(name.words)
    if name.mention.type == PER or name.text.islower() or name.text == "Us":
        return None
    if key not in DEMONYMS:
        return COUNTRIES.get(key)
    before = tokens.words[name.tokens.start - 1].lower() if name.tokens.start else ""
    after = tokens.words[name.tokens.stop : name.tokens.stop + 2]
    language = (
        "language" in after
        or after[:1] == (":",)
        or (
            tokens.deps[name.head] in ("pobj", "dobj") and before in ("in", "into", "from", "speaks", "spoke")
        )
    )
    return None if language else DEMONYMS[key]


def _join_aliases(names: Sequence[Name], tokens: Tokens) -> None:
    """ "X, better known as Y", "X (born Y)". A bracket that is closed before the cue is passed over."""
    for n, alias in enumerate(names):
        if alias.referent.country:
            continue
        for name in reversed(names[max(0, n - 4) : n]):
            if not 0 < alias.tokens.start - name.tokens.stop <= 40:
                break
            between = " ".join(tokens.words[name.tokens.stop : alias.tokens.start])
            cue = _ALIAS.fullmatch(re.sub(r'^" |\( [^()]* \) |(?<=\( )[^();]* ; ', "", between))
            if cue:
                sorts = {name.referent.sort, alias.referent.sort}
                if not name.referent.country and (sorts == {PER} or not cue["born"]) and sorts != {PER, LOC}:
                    name.referent.absorb(alias.referent)
                break
            if between.count(")") <= between.count("(") and ";" not in between:
                break


def _initials(words: tuple[str, ...]) -> set[str]:
    spellings = (words, _core(words))
    return {
        "".join(w[0] for w in kept if w not in small) for kept in spellings for small in ((), _SMALL_WORDS)
    }


def _join_acronyms(names: Sequence[Name], tokens: Tokens) -> None:
    """An acronym joins the name that it follows in brackets, or the only name with those initials."""
    acronyms = [
        (n, name)
        for n, name in enumerate(names)
        if 1 < len(name.text) < 12 and " " not in name.text and sum(map(str.isupper, name.text)) > 1
    ]
    if not acronyms:
        return
    spelt_out: dict[str, dict[Referent, Name]] = defaultdict(dict)
    for name in names:
        if len(name.words) > 1 and " " in name.text and name.referent.sort != PER:
            for initials in _initials(name.words):
                spelt_out[initials].setdefault(name.referent, name)
    joined = set()
    for n, name in acronyms:
        letters, before = "".join(name.words), names[n - 1]
        if letters in joined:
            continue
        rest = iter("".join(before.words))
        bracketed = tokens.words[before.tokens.stop : name.tokens.start][:3] in (
            ("(",),
            ("(", '"'),
            (",", "or"),
        )
        if bracketed and letters[0] == before.words[0][0] and all(letter in rest for letter in letters):
            before.referent.absorb(name.referent)
            joined.add(letters)
        elif len(spelt_out[letters]) == 1 and name.text.isupper() and not name.referent.country:
            next(iter(spelt_out[letters].values())).referent.absorb(name.referent)


def _short_forms(name: Name) -> Iterator[tuple[str, ...]]:
    words, sort = name.words, name.referent.sort
    if sort == PER:
        parts = person_name(words).parts
        yield parts[:1]
        for first in range(max(1, len(parts) - 3), len(parts)):
            if first == len(parts) - 1 or parts[first] in PARTICLES or first > 1 or "-" in name.text:
                yield parts[first:]
    elif sort == ORG:
        core = _core(words)
        if "of" not in words:
            yield from (core[:stop] for stop in range(1, min(len(core), 4) + 1))
            yield from (core[first:] for first in range(max(1, len(core) - 2), len(core)))
        yield from ((word,) for word in words if word in NOUN_SORT)
    elif sort == MISC and ":" in name.text:
        yield tuple(name_key(name.text.partition(":")[0]).removeprefix("the ").split())
    elif not sort and len(_core(words)) == 1:
        yield words[:1]


def _join_short_forms(names: Sequence[Name], tokens: Tokens) -> None:
    """Give each surname, given name or clipped name to a fuller one, mention by mention."""
    fuller: dict[tuple[str, ...], list[Name]] = defaultdict(list)
    for name in {(name.referent, name.words): name for name in reversed(names)}.values():
        if not name.referent.country:
            for form in set(_short_forms(name)) - {name.words, person_name(name.words).parts}:
                fuller[form].append(name)
    last_subject: dict[Referent, int] = {}
    moves = []
    for name in names:
        referent = name.referent
        form = person_name(name.words).parts if referent.sort == PER else name.words
        if (
            form in fuller
            and not referent.country
            and (referent.sort != PER or not person_name(name.words).generation)
        ):
            fitting = [full for full in fuller[form][-NEAREST:] if _may_shorten(name, full, tokens)]
            if fitting:
                best = max(fitting, key=lambda full: _claim(name, full, tokens, last_subject))
                if len(referent.names[0].words) <= len(name.words) or best.referent is referent:
                    moves.append((name, best))
                    referent = best.referent
        if tokens.deps[name.head].startswith("nsubj") and not is_relative(name, tokens):
            last_subject[referent] = name.head
    for name, full in moves:
        full.referent.add(name)


def _may_shorten(short: Name, full: Name, tokens: Tokens) -> bool:
    iri, wanted = short.mention.iri, full.referent.sort
    if iri and iri != full.referent.iri:
        return False
    sort = sort_of(short.mention.type, short.words)
    before = tokens.words[short.tokens.start - 1].lower() if short.tokens.start else ""
    acts = tokens.deps[short.head] in ("nsubj", "nsubjpass", "poss")
    if wanted == PER:
        genders = {gender_of(short, tokens), gender_of(full, tokens)} - {""}
        return len(genders) < 2 and (
            sort == PER or (before not in _PLACING and before != "the" and (acts or not sort))
        )
    if short.referent.sort == LOC or short.referent.iri not in (None, full.referent.iri):
        return False
    return sort == wanted or (sort != LOC and short.head > full.head and (acts or not sort))


def _claim(short: Name, full: Name, tokens: Tokens, last_subject: dict[Referent, int]) -> tuple[int, ...]:
    """How strongly a full name claims a short one. A surname goes to the one whom the text is about."""
    return (
        full.referent.sort == short.mention.type,
        full.head < short.head,
        full.words[-1] == short.words[-1] or full.referent.sort != PER,
        not is_relative(full, tokens),
        full.tokens.start < 3,
        last_subject.get(full.referent, -1),
        -full.head,
    )
