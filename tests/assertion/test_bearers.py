import re

import pytest

from kbpop.kb.index import empty_knowledge
from kbpop.plugin import TIME, Analysis, Claim, Entity, Mention
from kbpop_assertion.assertions import AssertionRules

MARKED = re.compile(r"([<\[{])(.*?)[>\]}]")


@pytest.fixture(scope="module")
def verified(parse):
    """What is left of a claim between <its subject> and [its object]. A {date} is marked too."""

    def run(marked, relation):
        mentions = {}
        for n, found in enumerate(MARKED.finditer(marked)):
            start = found.start() - 2 * n
            mentions[found[1]] = Mention(start, start + len(found[2]), TIME if found[1] == "{" else "")
        parsed = parse(MARKED.sub(r"\2", marked))
        entities = tuple(Entity("", mention.type, (mention,)) for mention in mentions.values())
        claim = Claim(mentions["<"], f"http://yago-knowledge.org/resource/{relation}", mentions["["], 0.9)
        analysis = Analysis(parsed.document, parsed.tokens, entities=entities, claims=(claim,))
        return AssertionRules().verify([analysis], empty_knowledge().ontology)[0]

    return run


@pytest.mark.parametrize(
    ("text", "relation", "stands"),
    [
        ("<Bo Lind>'s widow was born in [Lima].", "wasBornIn", False),
        ("The brother of <Bo Lind> joined [Norvik].", "worksAt", False),
        ("A supplier of <Norvik> is based in [Oslo].", "isLocatedIn", False),
        ("<Bo Lind>'s widow is [Ana Ruiz].", "isMarriedTo", True),
        ("<Bo Lind>'s widow, [Ana Ruiz], lives in Lima.", "isMarriedTo", True),
        ("<Norvik>'s head office is in [Oslo].", "isLocatedIn", True),
        ("<Bo Lind> leaves a son-in-law, [Tom Hale].", "hasChild", False),
        ("<Bo Lind> met [Tom Hale], his grandson.", "hasChild", False),
        ("<Bo Lind> leaves a son, [Tom Lind].", "hasChild", True),
        ("[Peru]'s finance minister, <Ana Ruiz>, spoke.", "isLeaderOf", False),
        ("<Ana Ruiz> is vice president of [Norvik].", "isLeaderOf", False),
        ("[Peru]'s prime minister, <Ana Ruiz>, spoke.", "isLeaderOf", True),
        ("<Ana Ruiz> joins [Norvik] {tomorrow}.", "worksAt", False),
    ],
)
def test_what_is_said_of_another_is_dropped(verified, text, relation, stands):
    assert bool(verified(text, relation)) == stands


def test_what_no_longer_holds_has_ended(verified):
    (claim,) = verified("<Ana Ruiz> no longer works for [Norvik].", "worksAt")
    assert claim.qualifiers.ended
    (claim,) = verified("<Ana Ruiz> no longer sings, and works for [Norvik].", "worksAt")
    assert not claim.qualifiers.ended
