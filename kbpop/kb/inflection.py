"""The other forms of a vocabulary's terms: the singular or the plural, in natural word order."""

import re

from kbpop.plugin import name_key

_ENDINGS = [
    pair.split("/")
    for pair in """ch/ches sh/shes s/ses x/xes z/zes o/oes y/ies lf/lves af/aves ife/ives
    a/ae us/i um/a on/a sis/ses itis/itides oma/omata ex/ices ix/ices
    man/men child/children foot/feet tooth/teeth mouse/mice louse/lice""".split()
]
"""A singular's ending and its plural's, besides the plain s."""
_SHORTEST = 3
"""A shorter word is a symbol: "Wa" has no plural "was"."""
_HEAD = re.compile(r"(.*?)([^ ]+)((?: (?:of|in|with|due to) .*)?)")


def other_forms(name: str) -> set[str]:
    """As name keys. Some are not words, which does no harm, since no text has them."""
    head, comma, modifier = name.partition(", ")
    if comma and "," in modifier:
        return set()
    natural = f"{modifier} {head}" if comma else name  # "Receptors, Retinoic Acid"
    if not (found := _HEAD.fullmatch(key := name_key(natural))):
        return set()
    before, word, after = found.groups()
    words = (
        {word + "s"} if natural.isupper() and " " not in natural else _other_numbers(word)
    )  # AIDS is no plural
    forms = {before + other + after for other in words if min(len(word), len(other)) >= _SHORTEST}
    return (forms | {key}) - {name_key(name)}


def _other_numbers(word: str) -> set[str]:
    if not word.isalpha():
        return set()
    others = {word.removesuffix(one) + many for one, many in _ENDINGS if word.endswith(one)}
    if not word.endswith("s"):
        others.add(word + "s")
    elif not word.endswith(("ss", "us", "is")):
        others.add(word[:-1])
    return others | {word.removesuffix(many) + one for one, many in _ENDINGS if word.endswith(many)}
