"""Second names that the text itself gives: aliases, translations and acronyms."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache

from kbpop.plugin import Tokens

from .lexicon import DEMONYMS, LOC, PER, SMALL_WORDS
from .referents import Name, Words
from .short_forms import without_legal_form
from .syntax import open_bracket

_ALIAS = re.compile(
    r"""(?:(?:[,(;]|is|was|are|who|which)\ )*
    (?:(?:also|better|best|often|sometimes|now|later|more|most|otherwise|and|or|(?!collectively)\w+ly)\ )*
    (?: (?:known|referred\ to|abbreviated|styli[sz]ed|shortened|spelled|spelt|trading|doing\ business)
        (?:\ \w+ly)?
        (?: \ (?:as|to)(?:\ \w+ly|\ just)?
          | \ (?:by|under)\ (?:his|her|its|the)(?:\ \w+)?\ (?:nick)?name(?:\ of)? )?
      | (?<=[(;,]\ )(?:\w+\ )?(?:called|nicknamed|a\.?k\.?a\.?|alias|n[ée]e)
      | (?<=[(;,]\ )(?P<born>born|(?:real|birth|pen|stage)\ name)
      | (?<=[(;,]\ )(?:formerly|officially|or\ simply)
      | (?<=[(;]\ )(?i:nasdaq|nyse|lse|tsx|asx)\ :
      | (?<=[(;]\ )(?P<language>[A-Z]\w+)\ :
    )(?:\ the|\ "|\ :)*""",
    re.VERBOSE,
)
_CUE_WORDS = frozenset(
    """: a.k.a a.k.a. abbreviated aka alias born business called formerly known name nee nickname nicknamed
    née officially referred shortened simply spelled spelt stylised stylized trading""".split()
)
"""`_ALIAS` ends soon after one of these."""
_PASSED_OVER = re.compile(r'^" |\( [^()]* \) |(?<=\( )[^()]*; ')
"""A closing quote, a whole bracket, or the earlier parts of an open one."""
_MEANING = frozenset({"refer", "refers", "mean", "means"})
_REACH = 40


def join_aliases(names: Sequence[Name], tokens: Tokens) -> None:
    """Join "X, better known as Y or Z", "X (born Y)" and "X (French: Y)"."""
    for n, alias in enumerate(names):
        if alias.referent.country or not n:
            continue
        previous = names[n - 1]
        if previous.alias and alias.before == "or" and alias.tokens.start - previous.tokens.stop <= 2:
            _join(previous, alias)
            continue
        if _CUE_WORDS.isdisjoint(tokens.words[max(0, alias.tokens.start - 6) : alias.tokens.start]):
            continue
        if tokens.tags[alias.tokens.start - 1] == "IN" and alias.before not in ("as", "of"):
            continue
        for name in reversed(names[max(0, n - 5) : n]):
            if not 0 < alias.tokens.start - name.tokens.stop <= _REACH:
                break
            between = " ".join(tokens.words[name.tokens.stop : alias.tokens.start])
            if cue := _ALIAS.fullmatch(_PASSED_OVER.sub("", between)):
                people = name.referent.sort == alias.referent.sort == PER
                if (people or not cue["born"]) and (cue["language"] or "French").lower() in DEMONYMS:
                    _join(name, alias)
                break
            if ")" not in between and ";" not in between and between != ":":
                break


def join_defined_terms(names: Sequence[Name], tokens: Tokens) -> None:
    """Join the terms in 'Norvik Tools Ltd ("Norvik" or the "Parent")' that are cut from the name."""
    for n, term in enumerate(names):
        if term.before != '"' or term.referent.country:
            continue
        if (name := _meant_by(term, names[n + 1 : n + 5], tokens)) and _is_cut_from(term, name):
            _join(name, term)
            continue
        bracket = open_bracket(term.tokens.start, tokens)
        for name in reversed(names[max(0, n - 6) : n]) if bracket else ():
            if 0 <= bracket - name.tokens.stop <= _REACH // 2 and _is_cut_from(term, name):
                _join(name, term)
                break


def _meant_by(term: Name, later: Sequence[Name], tokens: Tokens) -> Name | None:
    """The full name in '"Norvik" and "we" refer to Norvik Tools Ltd'."""
    name = next((name for name in later if name.before != '"'), None)
    between = tokens.words[term.tokens.stop : name.tokens.start] if name else ()
    return name if len(between) <= _REACH and not _MEANING.isdisjoint(between[-3:]) else None


def _is_cut_from(term: Name, name: Name) -> bool:
    if name.referent.sort == PER:
        return False
    clipped = term.words[0] == name.words[0] and len(term.words) <= len(name.words)
    return (
        set(term.words) < set(name.words)
        or (clipped and name.words[-1].startswith(term.words[-1]))
        or (_is_acronym(term.text) and _abbreviates(term, name))
    )


def _join(name: Name, alias: Name) -> None:
    if not name.referent.country and {name.referent.sort, alias.referent.sort} != {PER, LOC}:
        alias.alias = name.referent.join(alias.referent)


def join_acronyms(names: Sequence[Name], tokens: Tokens) -> None:
    """An acronym joins the name that it shares a bracket with, or the only name with those initials."""
    acronyms = [n for n, name in enumerate(names) if _is_acronym(name.text)]
    if not acronyms:
        return
    explained = {names[n].words for n in acronyms if names[n].alias}
    for n in acronyms:
        short = names[n]
        for first, second in zip(names[max(0, n - 1) : n + 1], names[max(1, n) : n + 2], strict=False):
            full = first if second is short else second
            if _is_bracketed(first, second, tokens) and _abbreviates(short, full):
                full.referent.join(short.referent)
                explained.add(short.words)
    spelt_out: dict[str, dict[Words, Name]] = defaultdict(dict)
    for name in names:
        if " " in name.text and name.referent.sort != PER:
            for initials in _initials(name.words):
                spelt_out[initials].setdefault(without_legal_form(name.words), name)
    for short in (names[n] for n in acronyms):
        fitting = spelt_out["".join(short.words)]
        if len(fitting) == 1 and short.words not in explained and not short.referent.country:
            (full,) = fitting.values()
            if len(short.text) > 2 or len(full.words) == 2:
                full.referent.join(short.referent)


@lru_cache(maxsize=50_000)
def _is_acronym(text: str) -> bool:
    return (
        1 < len(text) < 12
        and " " not in text
        and not text.istitle()
        and 2 * sum(map(str.isupper, text)) > len(text)
    )


def _is_bracketed(first: Name, second: Name, tokens: Tokens) -> bool:
    if second.tokens.start - first.tokens.stop > 3:
        return False
    between = set(tokens.words[first.tokens.stop : second.tokens.start])
    return not between.isdisjoint(("(", "or")) and between <= {"(", '"', ",", ";", "or", "the"}


def _abbreviates(short: Name, full: Name) -> bool:
    """Whether the letters are the name's in order, or its initials in any order, as from another language."""
    if (
        len(full.words) < 2
        or full.referent.sort == PER
        or (short.referent.country and not full.referent.country)
    ):
        return False
    letters, rest = "".join(short.words), iter("".join(full.words))
    in_order = letters[0] == full.words[0][0] and all(letter in rest for letter in letters)
    return in_order or any(sorted(letters) == sorted(initials) for initials in _initials(full.words))


@lru_cache(maxsize=50_000)
def _initials(words: Words) -> Set[str]:
    return {
        "".join(word[0] for word in spelling if word not in skipped)
        for spelling in (words, without_legal_form(words))
        for skipped in ((), SMALL_WORDS)
    }
