"""The stretches of text that may be terms: the KB's names, and noun phrases."""

from collections.abc import Collection, Iterable, Iterator

from kbpop.plugin import Analysis, Knowledge, Mention, Span, Tokens, name_key

_NOUNS = ("NN", "NNS", "NNP", "NNPS")
_OPEN_TAGS = (*_NOUNS, "JJ", "VBG", "VBN", "FW")
_MODIFIERS = frozenset({"amod", "compound", "nmod"})
_VAGUE = frozenset(
    "additional certain different few first following further good last least less many more most much new "
    "next novel other own particular present previous proposed same second several significant similar such "
    "various whole".split()
)
"""Adjectives that are no part of a term."""
_LONGEST_ACRONYM = 4


def known_terms(analysis: Analysis, kb: Knowledge, types: Collection[str]) -> Iterator[Mention]:
    """The KB's names of some types, longest first. They may overlap."""
    document, tokens = analysis.document, analysis.tokens
    for span, entities in sorted(kb.find(document.text), key=lambda found: found[0].start - found[0].end):
        covered, name = tokens.covering(span), document[span]
        if not covered or tokens.sentence_at(span.start) != tokens.sentence_at(span.end - 1):
            continue
        if not (typed := [entity for entity in entities if entity.type in types]):
            continue
        entity, tag = typed[0], tokens.tags[covered[-1]]
        if len(name) > _LONGEST_ACRONYM:
            plausible = len(covered) > 1 or tag in _OPEN_TAGS or tokens.deps[covered[0]] != "ROOT"
        else:  # "was" is not the acronym "WAS"
            spelt = name_key(entity.label).startswith(name_key(name)[:-1])
            plausible = (name.isupper() and len(name) > 1) or (tag in _NOUNS and spelt and len(name) > 2)
        if plausible and (kb.is_term(entity.iri) or not name.islower()):
            yield Mention(span.start, span.end, entity.type, iri=entity.iri if len(typed) == 1 else None)


def noun_phrases(tokens: Tokens) -> Iterator[Span]:
    """Each noun with the modifiers just before it, longest first. Determiners and numbers are left out."""
    found = []
    for head, tag in enumerate(tokens.tags):
        if tag in _NOUNS and sum(map(str.isalpha, tokens.words[head])) > 1:
            first, floor = head, tokens.bounds[tokens.sentence_at(tokens.starts[head])]
            while first > floor and _modifies(tokens, first - 1, head):
                first -= 1
            while not any(map(str.isalnum, tokens.words[first])):
                first += 1
            found.append(range(first, head + 1))
    return map(tokens.span, sorted(found, key=len, reverse=True))


def _modifies(tokens: Tokens, token: int, head: int) -> bool:
    word = tokens.words[token]
    if not tokens.spaced[token + 1] and "-" in (word, tokens.words[token + 1]):
        return True
    inside = token < tokens.heads[token] <= head
    return inside and tokens.deps[token] in _MODIFIERS and word.lower() not in _VAGUE and word[0].isalnum()


def without_overlap(mentions: Iterable[Mention], length: int) -> list[Mention]:
    """Those that no earlier one touches, in the order of the text."""
    taken, kept = bytearray(length), []
    for mention in mentions:
        if not any(taken[mention.start : mention.end]):
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)
