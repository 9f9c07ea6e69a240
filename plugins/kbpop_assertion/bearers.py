"""Claims that take one thing for another: what is said of "X's widow" or "a supplier of X" is not of X."""

from kbpop.plugin import Analysis, Claim, Mention, Relation, Tokens

from .cues import ASSOCIATES, HEADS, IN_LAWS, UNDERLINGS
from .sentence import SUBJECTS

_YAGO = "http://yago-knowledge.org/resource/"
_LISTING = ("include", "includes", "included", "are", "were", "has", "had")


def is_of_another(analysis: Analysis, claim: Claim, relation: Relation) -> bool:
    tokens = analysis.tokens
    if tokens.sentence_at(claim.subject.start) != tokens.sentence_at(claim.object.start):
        return False
    first, last = sorted((claim.subject, claim.object), key=lambda mention: mention.start)
    if _is_only_the_owner(analysis, first, last):
        return True
    names = {relation.iri, *relation.equivalents, *relation.inverses}
    if _YAGO + "hasChild" in names:
        child = claim.subject if _YAGO + "hasChild" in relation.inverses else claim.object
        return not IN_LAWS.isdisjoint(_titles(child, tokens))
    if _YAGO + "isLeaderOf" in names and _YAGO + "isLeaderOf" not in relation.inverses:
        between = range(tokens.covering(first).stop, tokens.covering(last).start)
        titles = {tokens.words[token].lower() for token in between}
        return len(between) < 9 and not UNDERLINGS.isdisjoint(titles) and not _heads(titles)
    return False


def _is_only_the_owner(analysis: Analysis, first: Mention, last: Mention) -> bool:
    """Whether the first mention only identifies a clause's subject, and the last is in its predicate."""
    tokens = analysis.tokens
    head = tokens.head(first)
    noun = tokens.heads[head]
    if tokens.deps[head] == "pobj" and tokens.words[noun] in ("of", "to"):
        noun = tokens.heads[noun]
    elif tokens.deps[head] != "poss":
        return False
    if tokens.words[noun].lower() not in ASSOCIATES or tokens.deps[noun] not in SUBJECTS:
        return False
    verb, line = tokens.heads[noun], tokens.ancestors(tokens.head(last))
    if verb not in line[1:] or noun in line:
        return False
    # "X's widow is Y" and "X's rivals include Y" do relate the two.
    branch = line[line.index(verb) - 1]
    again = any(
        first.end <= m.start < last.start for m in analysis.entity(first).mentions if m.kind == "name"
    )
    return (
        not again and tokens.deps[branch] in ("prep", "dobj", "agent") and tokens.words[verb] not in _LISTING
    )


def _titles(mention: Mention, tokens: Tokens) -> set[str]:
    """The nouns that stand just before a name, or that follow it after a comma."""
    own = tokens.covering(mention)
    before = [word for word in tokens.words[max(0, own.start - 2) : own.start] if word != ","][-1:]
    after = (
        tokens.words[own.stop + 1 : own.stop + 8] if tokens.words[own.stop : own.stop + 1] == (",",) else ()
    )
    described = after[:1] in (("his",), ("her",), ("their",), ("the",), ("a",))
    return {*before, *(after[1:2] + after[5:6] if described else ())}


def _heads(titles: set[str]) -> bool:
    second = (
        not titles.isdisjoint(("deputy", "vice")) and "chancellor" not in titles
    )  # who heads a university
    return not HEADS.isdisjoint(titles) and not second
