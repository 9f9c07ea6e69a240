from dataclasses import replace

import pytest

from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Claim, Ontology, Relation
from kbpop_linking.common_sense import CommonSense

YAGO = "http://yago-knowledge.org/resource/"

# Each text, then the names that are left of it.
NAMES = """
He owns ["|O]Norvik["|O] and [-|O] more. >
[The|O] plant closed, and [He] left [with|L] [us|L]. >
The [US|L] left the [WHO|O]. He read [It|M]. > US, WHO, It
[The Company|O] and our [Board|O] met the [Government|O] at the [University|O]. >
[Orn University|O] grew. The [University|O] is old. > Orn University, University
[Eva King] sang. [King] became [President|M]. > Eva King, King, President
[Norvik Buys Halden|O] > Norvik
Norvik [Appoints Eva Lind] > Eva Lind
Norvik [Buys|O] Halden >
[Norvik (Oslo|O]) and ([Halden)|O] grew. > Norvik, Halden
[Norvik (UK) Ltd|O] and ["Orn Tools"|O] grew. > Norvik (UK) Ltd, Orn Tools
[Norvik,|O] [Halden and|O] [Yahoo!|O] grew. > Norvik, Halden, Yahoo!
She read [1984|M] at [42|O]. > 1984
Take the [film|drug] daily. > film
"""


@pytest.mark.parametrize("case", NAMES.strip().splitlines())
def test_only_names_become_entities(link, case):
    text, expected = case.split(" >")
    analysis = link(text)
    assert ", ".join(map(analysis.text, analysis.mentions)) == expected.strip()


def stands(analysis, relation, ontology=None, turned=False):
    ontology = ontology or empty_knowledge().ontology
    first, *_, last = analysis.mentions
    claim = Claim(last, relation, first, 0.9) if turned else Claim(first, relation, last, 0.9)
    return CommonSense().verify([analysis.with_claims([claim])], ontology) == [[claim]]


@pytest.mark.parametrize(
    ("text", "relation", "expected"),
    [
        ("[Eva Lind] is a [Hungarian|L] poet.", "isCitizenOf", True),
        ("[Eva Lind] served the [Holy Roman Empire|L].", "isCitizenOf", True),
        ("[Eva Lind] served [Rhodesia|L].", "isCitizenOf", True),
        ("[Eva Lind] is a citizen of [Norvia|L].", "isCitizenOf", True),
        ("[Eva Lind] is a [European|L] citizen.", "isCitizenOf", False),
        ("[Eva Lind] is a [Kurdish|L] poet.", "isCitizenOf", False),
        ("[Eva Lind] is a poet from [Leeds|L].", "isCitizenOf", False),
        ("[Eva Lind] is a citizen of [Texas|L].", "isCitizenOf", False),
        ("[France|L] is in [Western Europe|L].", "isLocatedIn", True),
        ("[Wales|L] is in the [UK|L].", "isLocatedIn", True),
        ("[Latvia|L] was in the [USSR|L].", "isLocatedIn", True),
        ("[Brussels|L] is in [Belgium|L].", "isLocatedIn", True),
        ("[London|L] is in [England|L].", "isLocatedIn", True),
        ("She left [London|L], [Canada|L].", "isLocatedIn", True),
        ("[Leeds|L] is in [England|L].", "isLocatedIn", True),
        ("[France|L] met [Spain|L].", "isLocatedIn", False),
        ("[France|L] met in [Lyon|L].", "isLocatedIn", False),
        ("[Europe|L] needs [Russia|L].", "isLocatedIn", False),
        ("[Brussels|L] backs [Ukraine|L].", "isLocatedIn", False),
        ("[Texas|L] trades with [Mexico|L].", "isLocatedIn", False),
        ("[Japan|L] was ruled from [Kyoto|L].", "hasCapital", True),
        ("[Japan|L] warned [Beijing|L].", "hasCapital", False),
        ("[Eva Lind] heads sales in [Asia|L].", "isLeaderOf", False),
        ("[Norvik|O] bought land in [Peru|L].", "owns", False),
    ],
)
def test_finer_types_rule_out_the_absurd(link, text, relation, expected):
    assert stands(link(text), YAGO + relation) == expected


def test_an_adjective_that_another_linker_left_as_the_label_is_its_country(link):
    analysis = link("[Eva Lind] is a [Hungarian|L] poet.")
    entities = tuple(replace(e, label=analysis.text(e.mentions[0])) for e in analysis.entities)
    assert stands(replace(analysis, entities=entities), YAGO + "isCitizenOf")


def test_rules_follow_equivalents_and_leave_other_relations_alone(link):
    analysis, own = link("[Eva Lind] loves [Europe|L]."), Relation("urn:isCitizenOf", "is citizen of")
    citizen = frozenset({YAGO + "isCitizenOf"})
    relations = own, replace(own, equivalents=citizen), replace(own, inverses=citizen)
    verdicts = [stands(analysis, r.iri, Ontology("own", {r.iri: r}, {}), bool(r.inverses)) for r in relations]
    assert verdicts == [True, False, False]
