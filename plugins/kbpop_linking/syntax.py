"""What the parse says of a pronoun or a noun, apart from who is salient. Everything here is a token."""

import re
from collections.abc import Container, Iterator

from kbpop.plugin import Tokens

from .lexicon import CONTRASTING

_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
SUBJECTS = ("nsubj", "nsubjpass")
BE = frozenset({"is", "was", "are", "were", "'s", "be", "been", "became", "remains"})


def dependents(token: int, tokens: Tokens, *deps: str) -> list[int]:
    return [child for child in tokens.children[token] if tokens.deps[child] in deps]


def first_conjunct(token: int, tokens: Tokens) -> int:
    """The first item of the list that a token is in, through which the list hangs in its sentence."""
    while tokens.deps[token] == "conj":
        token = tokens.heads[token]
    return token


def sentence_has(token: int, tokens: Tokens, words: Container[str]) -> bool:
    sentence = tokens.sentences[tokens.sentence_at(tokens.starts[token])]
    return any(tokens.words[other].lower() in words for other in sentence)


def open_bracket(token: int, tokens: Tokens) -> int:
    """The round bracket that a token stands in, or 0 if none opens shortly before it."""
    for before in range(token - 1, max(0, token - 50), -1):
        if tokens.words[before] in ("(", ")"):
            return before if tokens.words[before] == "(" else 0
    return 0


def frame(token: int, tokens: Tokens) -> str:
    """The words that govern a phrase, with "_" for the phrase: "ceo-of-_", "_-employs"."""
    dep, parent = tokens.deps[token], tokens.heads[token]
    word = tokens.words[parent].lower()
    if dep == "pobj":
        return f"{tokens.words[tokens.heads[parent]].lower()}-{word}-_"
    return f"{word}-_" if dep == "dobj" else f"_-{word}"


def subject_of(token: int, tokens: Tokens) -> int | None:
    """The subject of the nearest clause, unless that is the token's own phrase."""
    line = tokens.ancestors(token)
    for verb in line[1:]:
        for subject in dependents(verb, tokens, *SUBJECTS):
            if tokens.deps[verb] == "relcl" and tokens.tags[subject] in ("WP", "WDT"):
                subject = tokens.heads[verb]
            return None if subject in line[:2] else subject
    return None


def binder(pronoun: int, tokens: Tokens) -> int | None:
    """What a pronoun most likely stands for: "X and his wife", "X sold his house", "after he left, X"."""
    parent = tokens.heads[pronoun]
    if tokens.tags[pronoun] == "PRP$":
        joined = tokens.deps[parent] == "conj" and tokens.words[pronoun - 1] == "and"
        return pronoun - 2 if joined and tokens.tags[pronoun - 2] == "NNP" else subject_of(pronoun, tokens)
    fronted = tokens.deps[parent] == "advcl" and parent < tokens.heads[parent]
    return subject_of(parent, tokens) if fronted and tokens.deps[pronoun] in SUBJECTS else None


def is_firmly_bound(pronoun: int, tokens: Tokens) -> bool:
    """Whether its `binder` is all but certain, as in "X and his wife" and "after he left, X"."""
    joined = tokens.words[pronoun - 1] == "and" and tokens.tags[pronoun - 2] == "NNP"
    return joined or (binder(pronoun, tokens) or 0) > pronoun


def others(token: int, tokens: Tokens) -> Iterator[int | None]:
    """What a phrase cannot stand for: "him" is not X in "X met him", nor "his" in "X is his son"."""
    dep, parent = tokens.deps[token], tokens.heads[token]
    if dep == "poss":
        yield from (parent, *dependents(parent, tokens, "appos"))
        if tokens.deps[parent] in ("attr", "appos"):
            yield tokens.heads[parent] if tokens.deps[parent] == "appos" else subject_of(token, tokens)
    elif dep in SUBJECTS:
        yield from dependents(parent, tokens, "dobj")
        for link in dependents(parent, tokens, "prep", "agent"):
            if link > token and tokens.words[link] != "as":
                yield from tokens.children[link]
    elif tokens.tags[parent if dep in ("dobj", "advmod") else tokens.heads[parent]].startswith("VB"):
        yield subject_of(token, tokens)


def is_empty_it(pronoun: int, tokens: Tokens) -> bool:
    """As in "it is clear that", "it is hard to", "it was in Lyon that", "made it possible"."""
    verb = tokens.heads[pronoun]
    if tokens.deps[pronoun] not in SUBJECTS:
        return False
    if tokens.deps[verb] == "ccomp" and tokens.tags[verb] == "JJ":
        return True
    deps = {tokens.deps[child] for child in tokens.children[verb] if child > verb}
    impersonal = tokens.deps[pronoun] == "nsubjpass" or tokens.words[verb] in (*BE, "seems", "appears")
    return (impersonal and "ccomp" in deps) or {"acomp", "xcomp"} <= deps


def heads_phrase(noun: int, tokens: Tokens) -> bool:
    if tokens.deps[noun] == "compound":  # a misreading of "the drug treats"
        return tokens.tags[tokens.heads[noun]] == "VBZ"
    return tokens.deps[noun] in ("pobj", "dobj", "poss", "appos", *SUBJECTS)


def phrase_start(noun: int, tokens: Tokens) -> int:
    """A noun's determiner, if it has one."""
    if tokens.deps[noun] == "compound" and noun and tokens.words[noun - 1].lower() == "the":
        return noun - 1
    return min((noun, *dependents(noun, tokens, "det")))


def is_singled_out(noun: int, tokens: Tokens) -> bool:
    """Whether modifiers pick out a thing of its own: "the company that", "the oldest company"."""
    for child in tokens.children[noun]:
        word = tokens.words[child]
        if tokens.deps[child] == "relcl" and tokens.words[noun + 1 : noun + 2] != (",",):
            return True
        if word == "of" or word in CONTRASTING or tokens.tags[child] == "JJS" or _ORDINAL.fullmatch(word):
            return True
    return False
