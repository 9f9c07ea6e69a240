"""Whose document it is: the firm that says "we" and "the Company", and the author who says "I"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, islice

from kbpop.plugin import Analysis, Tokens

from .lexicon import CORPORATE_CUES, LEGAL_FORMS, LOC, NOUN_SORT, ORG, PER
from .people import person_name
from .referents import Name, Referent, words_of
from .short_forms import without_legal_form
from .syntax import SUBJECTS, open_bracket

_FIRM_TERMS = ("Company", "Registrant")
_WE = frozenset({"we", "We", "our", "Our"})
_TERMS = _WE | {*_FIRM_TERMS, "company", "Issuer", "Partnership", "Trust", "Fund", "Parent"}
_TERMS |= {noun.title() for noun, sort in NOUN_SORT.items() if sort == ORG}
_WITH_OTHERS = frozenset({"subsidiaries", "Subsidiaries", "collectively", "together"})
_WEBSITE = re.compile(r"www\.([\w-]+)\.(?!gov)")
_OURS = re.compile(r"(?i)\b(?:our|we|company['’]s)\s[^.]{0,40}?(?:web\s?site|internet)\b[^.]*$")
_RENAMED = ("our", "name", "to")
_OPENING = 6
"""The sentences in which a firm introduces itself, headings included."""


@dataclass
class Narrators:
    firm: Referent | None = None
    """Who "we" is, outside quotations."""
    person: Referent | None = None
    """Who "I" is. It has no names if only the document's `author` gives it."""
    terms: dict[str, Referent | None] = field(default_factory=dict)
    """What "the Company" and other defined nouns stand for. None if it has no name in the text."""


def find_narrators(analysis: Analysis, referents: Sequence[Referent]) -> Narrators:
    tokens = analysis.tokens
    found = Narrators()
    places = list(compress(count(), map(_TERMS.__contains__, tokens.words)))
    names = {name.tokens.start: name for referent in referents for name in referent.names} if places else {}
    for token in places:
        word = tokens.words[token]
        known = found.firm if word in _WE else word in found.terms
        if not known and _is_defined(token, tokens) and (owner := _owner(token, names, tokens)):
            if word in _WE:
                found.firm = owner
            else:
                found.terms[word] = owner
    author = _author(analysis.document.author, referents)
    if author and author.sort == ORG:
        found.firm = found.firm or author
    else:
        found.person = author
    company = found.firm or found.terms.get("Company") or found.terms.get("Registrant")
    corporate = [token for token in places if _speaks_as_firm(token, tokens)]
    if corporate:
        company = company or _evident_firm(analysis, referents, corporate[0])
        found.firm = found.firm or company
    found.terms = dict.fromkeys(_FIRM_TERMS, company) | found.terms
    return found


def _is_defined(token: int, tokens: Tokens) -> bool:
    """As in '(the "Company")', 'the terms "we" and "our"' and "(Norvik, we or us)"."""
    words = tokens.words
    before, after = words[max(0, token - 2) : token], words[token + 1 : token + 3]
    if before[-1:] == ('"',) or before == ('"', "the"):
        return after[:1] == ('"',) or after == (",", '"') or after == (".", '"')
    listed = after[:1] in ((",",), ("or",), (")",)) and words[token] in ("we", "Company")
    return listed and before[-1:] in (("(",), (",",), ("the",)) and bool(open_bracket(token, tokens))


def _owner(term: int, names: dict[int, Name], tokens: Tokens) -> Referent | None:
    """The firm that a definition is of: the one before its bracket, or that it is said to refer to."""
    sentence = tokens.sentences[tokens.sentence_at(tokens.starts[term])]

    def firms(start: int, stop: int) -> Iterator[Name]:
        found = (names[token] for token in range(max(start, term - 150), stop) if token in names)
        found = (n for n in found if n.before not in ("a", "an"))  # "a Texas corporation"
        return (
            n for n in found if n.referent.sort == ORG or n.words[-1] in LEGAL_FORMS or not n.referent.sort
        )

    if bracket := open_bracket(term, tokens):
        before = list(firms(min(sentence.start, bracket - 4), bracket))
        if not before:  # the recogniser took it for a person or a town
            near = (names[t] for t in range(bracket - 8, bracket) if t in names)
            return next(
                (n.referent for n in near if n.tokens.stop == bracket and n.referent.sort != LOC), None
            )
        several = not _WITH_OTHERS.isdisjoint(tokens.words[before[0].head : term])
        return before[0 if several and tokens.words[term] in (*_WE, "Company") else -1].referent
    stop = min(sentence.stop, term + 150)
    if not any(
        word.startswith(("refer", "mean")) for word in tokens.words[max(sentence.start, term - 150) : stop]
    ):
        return None
    after = (name for name in firms(term, stop) if name.before != '"')
    name = next(after, None) or next(firms(sentence.start, term), None)
    return name.referent if name else None


def _speaks_as_firm(token: int, tokens: Tokens) -> bool:
    """As in "our customers", "we employ" and "the Company"."""
    words = tokens.words
    if words[token] in _FIRM_TERMS:
        return words[token - 1] in ("the", "The")
    if words[token] not in _WE or CORPORATE_CUES.isdisjoint(words[token + 1 : token + 4]):
        return False
    return '"' not in words[max(0, token - 40) : token + 40]


def _evident_firm(analysis: Analysis, referents: Sequence[Referent], first_cue: int) -> Referent | None:
    """The firm that has "our website", that the document opens with, or that it keeps returning to."""
    tokens = analysis.tokens
    firms = [referent for referent in referents if referent.sort == ORG]
    if owner := _renamed(firms, tokens) or _site_owner(firms, analysis.document.text):
        return owner
    for firm in firms[:2]:
        name = firm.names[0]
        number = tokens.sentence_at(name.mention.start)
        alone = len(tokens.sentences[number]) <= len(name.tokens) + 1 and (
            len(firm.names) > 1 or _is_incorporated(firm)
        )
        leads = tokens.deps[name.head] in SUBJECTS and tokens.deps[tokens.heads[name.head]] == "ROOT"
        earlier = tokens.words[: min(name.head, 300)]
        if number < _OPENING and name.head < first_cue and (alone or leads) and _WE.isdisjoint(earlier):
            return firm
    acts = Counter(
        firm
        for firm in firms
        if _is_incorporated(firm)
        for name in firm.names
        if tokens.deps[name.head] in (*SUBJECTS, "poss")
    )
    (first, most), (_, second), *_ = [*acts.most_common(2), (None, 0), (None, 0)]
    return first if most >= 3 * max(second, 1) else None


def _renamed(firms: Sequence[Referent], tokens: Tokens) -> Referent | None:
    """The last X of "we changed our name to X"."""
    starts = ((name.tokens.start, firm) for firm in firms for name in firm.names if name.before == "to")
    found = {start: firm for start, firm in starts if tokens.words[start - 3 : start] == _RENAMED}
    return found[max(found)] if found else None


def _site_owner(firms: Sequence[Referent], text: str) -> Referent | None:
    sites = (
        site
        for site in _WEBSITE.finditer(text)
        if _OURS.search(text, max(0, site.start() - 150), site.start())
    )
    for site in islice(sites, 5):
        domain = "".join(words_of(site[1]))
        spelt = ((firm, "".join(without_legal_form(name.words))) for firm in firms for name in firm.names[:5])
        named = [
            firm for firm, name in spelt if name == domain or (len(domain) > 4 and name.startswith(domain))
        ]
        if named:
            return max(named, key=lambda firm: (_is_incorporated(firm), len(firm.names)))
    return None


def _is_incorporated(firm: Referent) -> bool:
    return any(name.words[-1] in LEGAL_FORMS for name in firm.names)


def _author(author: str, referents: Sequence[Referent]) -> Referent | None:
    """The author among the referents. One who signs with part of the name is given all of it."""
    if not author or "@" in author:
        return None
    whole = words_of(author)
    person = person_name(whole)
    for referent in referents:
        if any(person_name(name.words).parts == person.parts for name in referent.names[:3]):
            return referent
    if whole[-1] in LEGAL_FORMS or (len(whole) > 1 and NOUN_SORT.get(whole[-1]) == ORG):
        return None
    for referent in referents:
        if referent.sort == PER and referent.local and words_of(referent.label) == person.parts[:1]:
            referent.label, referent.local = author, False
            return referent
    return Referent(sort=PER, label=author, gender=person.gender, local=person.bare)
