import re

import pytest

from kbpop.extraction import stages
from kbpop.extraction.candidates import candidates
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Mention, Recogniser
from kbpop_assertion.assertions import AssertionRules
from kbpop_linking.linker import NamesLinker
from kbpop_literals.quantities import Quantities
from kbpop_literals.recogniser import Literals

TYPES = {
    "Mara Voss": "PER", "Jon Reed": "PER", "Harlow": "LOC", "Ohio": "LOC", "Norvia": "LOC",
    "Dell Tower": "LOC", "Tarn River": "LOC", "Acme": "ORG", "Borex": "ORG", "Winter Salt": "MISC",
}  # fmt: skip


class KnownNames(Recogniser):
    name = "known"

    def recognise(self, batch, kb):
        found = (re.finditer("|".join(TYPES), analysis.document.text) for analysis in batch)
        return [[Mention(*name.span(), TYPES[name[0]]) for name in names] for names in found]


@pytest.fixture(scope="module")
def facts(parse):
    kb = empty_knowledge()

    def found(text):
        batch = stages.link(
            stages.recognise([parse(text)], [KnownNames(), Literals()], kb), NamesLinker(), kb
        )
        [claims], entities = stages.extract(batch, [Quantities()], kb.ontology), batch[0].entities
        offered = (claim for own in candidates(batch[0], claims, kb.ontology).values() for _, claim in own)
        [asserted] = AssertionRules().verify([batch[0].with_claims(offered)], kb.ontology)
        return "; ".join(
            f"{entities[s].label} {kb.ontology.relations[r].name} {entities[o].value.lexical}"
            for s, r, o in dict.fromkeys(map(batch[0].fact, asserted))
        )

    return found


STATED = [
    ("Winter Salt has 1,037 pages.", "Winter Salt hasPages 1037"),
    ("The film Winter Salt had a budget of $12 million.", "Winter Salt hasBudget 12000000"),
    ("Winter Salt is 320 pages long.", "Winter Salt hasPages 320"),
    ("Winter Salt is a 320-page novel by Mara Voss.", "Winter Salt hasPages 320"),
    ("Winter Salt, a novel of 320 pages, sold well.", "Winter Salt hasPages 320"),
    ("Mara Voss wrote Winter Salt, which runs to 900 pages.", "Winter Salt hasPages 900"),
    ("Winter Salt is a novel by Mara Voss. The book has 212 pages.", "Winter Salt hasPages 212"),
    ("Mara Voss is 1.85 m tall.", "Mara Voss hasHeight 1.85"),
    ("Mara Voss is 1.85 m (6 ft 1 in) tall.", "Mara Voss hasHeight 1.85"),
    (
        "Jon Reed stands 6 ft 1 in tall and weighs 80 kg.",
        "Jon Reed hasHeight 1.8542; Jon Reed hasWeight 80000",
    ),
    ("Mara Voss met Jon Reed, who is 190 cm tall.", "Jon Reed hasHeight 1.9"),
    ("Mara Voss is a rower. She weighs 72 kg.", "Mara Voss hasWeight 72000"),
    ("Mara Voss's height is 1.70 metres.", "Mara Voss hasHeight 1.7"),
    ("Dell Tower in Harlow is 300 metres high.", "Dell Tower hasHeight 300"),
    ("Dell Tower has a height of 300 m.", "Dell Tower hasHeight 300"),
    ("They climbed the 300-metre-tall Dell Tower.", "Dell Tower hasHeight 300"),
    ("The Tarn River is about 42 km long.", "Tarn River hasLength 42000"),
    ("The Tarn River is 42 kilometres in length.", "Tarn River hasLength 42000"),
    ("The length of the Tarn River is 42 km.", "Tarn River hasLength 42000"),
    ("Harlow covers 105 km².", "Harlow hasArea 105"),
    ("Harlow covers an area of 250 hectares.", "Harlow hasArea 2.5"),
    (
        "Harlow has an area of 12 km2 and a population of 900.",
        "Harlow hasArea 12; Harlow hasNumberOfPeople 900",
    ),
    ("Harlow has a population of 12,400 people.", "Harlow hasNumberOfPeople 12400"),
    ("Harlow has 1850 inhabitants.", "Harlow hasNumberOfPeople 1850"),
    ("Harlow is a town in Ohio with a population of 900.", "Harlow hasNumberOfPeople 900"),
    ("Harlow, a town of 900 people, lies in Ohio.", "Harlow hasNumberOfPeople 900"),
    ("With a population of 900, Harlow is the smallest town in Ohio.", "Harlow hasNumberOfPeople 900"),
    ("Harlow is a town in Ohio. The population was 900 at the 2010 census.", "Harlow hasNumberOfPeople 900"),
    ("The population of Norvia is 5.4 million.", "Norvia hasNumberOfPeople 5400000"),
    ("Harlow has a population density of 310 people per km².", "Harlow hasPopulationDensity 310"),
    ("Acme makes drills. We employ about 1,200 people.", "Acme hasNumberOfPeople 1200"),
    ("Acme had 815 full-time employees in 12 countries.", "Acme hasNumberOfPeople 815"),
    ("Acme and its subsidiaries employed 138 individuals.", "Acme hasNumberOfPeople 138"),
    ("Acme's global workforce consisted of 4,500 employees.", "Acme hasNumberOfPeople 4500"),
    ("Acme said revenue rose 5% to $3 billion last year.", "Acme hasRevenue 3000000000"),
    ("(Dollars in thousands) Acme had revenue of $48,200.", "Acme hasRevenue 48200000"),
    ("Acme had revenue of $62.3 (in millions).", "Acme hasRevenue 62300000"),
    ("Amounts are in thousands. Acme had revenue of $4 million.", "Acme hasRevenue 4000000"),
    ("Acme sells in thousands of shops, and had revenue of $90,000.", "Acme hasRevenue 90000"),
    ("Acme employed a total of 900 people.", "Acme hasNumberOfPeople 900"),
    ("Acme had 900 full-time and part-time employees.", "Acme hasNumberOfPeople 900"),
    ("Harlow — Population: 900 (2011)", "Harlow hasNumberOfPeople 900"),
    ("Acme — Number of employees: 85", "Acme hasNumberOfPeople 85"),
    ("Acme employs 1,200 people.", "Acme hasNumberOfPeople 1200"),
    ("Acme, which has 85 employees, supplies Borex.", "Acme hasNumberOfPeople 85"),
    ("Winter Salt runs for 112 minutes.", "Winter Salt hasDuration 6720"),
    ("Winter Salt has a running time of 2 hours.", "Winter Salt hasDuration 7200"),
    ("Winter Salt is 95 minutes long.", "Winter Salt hasDuration 5700"),
    ("Winter Salt (ISBN 0-306-40615-2) is by Mara Voss.", "Winter Salt hasISBN 9780306406157"),
    ("The ISBN of Winter Salt is 978-0-306-40615-7.", "Winter Salt hasISBN 9780306406157"),
    ("Acme reported revenue of $3.2 billion in 2020.", "Acme hasRevenue 3200000000"),
    ("Acme's annual turnover is €40 million.", "Acme hasRevenue 40000000"),
    ("Winter Salt was made on a budget of $5 million.", "Winter Salt hasBudget 5000000"),
    ("Norvia has a GDP of $400 billion.", "Norvia hasGDP 400000000000"),
    ("The unemployment rate in Norvia is 4.5%.", "Norvia hasUnemployment 4.5"),
    ("Acme had expenses of £2 million.", "Acme hasExpenses 2000000"),
    ("Norvia's exports were $9 billion.", "Norvia hasExport 9000000000"),
    ("Norvia recorded imports of $7 billion.", "Norvia hasImport 7000000000"),
    ("Norvia has a poverty rate of 12%.", "Norvia hasPoverty 12"),
    ("Norvia recorded economic growth of 2.5%.", "Norvia hasEconomicGrowth 2.5"),
    ("Inflation in Norvia stood at 3 percent.", "Norvia hasInflation 3"),
]

UNSTATED = [
    "Mara Voss read 300 pages.",
    "Mara Voss read 30 pages of Winter Salt.",
    "Winter Salt has 30 pages of notes.",
    "Winter Salt has more than 300 pages.",
    "Winter Salt does not have 300 pages.",
    "Mara Voss is 5 cm taller than Jon Reed.",
    "Mara Voss's brother is 1.85 m tall.",
    "Mara Voss jumped 1.85 m high.",
    "Mara Voss lifted a weight of 80 kg.",
    "Mara Voss runs 10 km.",
    "Jon Reed weighs 5 kg more than Mara Voss.",
    "Is Mara Voss 1.85 m tall?",
    "Dell Tower will be 300 m tall.",
    "Dell Tower is 2 1/2 m high.",
    "Harlow lies 42 km north of Dell Tower.",
    "Harlow has a 40 m tall church.",
    "Harlow has a park with an area of 3 hectares.",
    "A street in Harlow is 2 km long.",
    "The Tarn River is 40–50 km long.",
    "Harlow has a student population of 900.",
    "Harlow has a population of 300 deer.",
    "Harlow has a population of two and a half million.",
    "Harlow has 28.000 inhabitants.",
    "Harlow is a town in the valley, which has a population of 900.",
    "The population of Harlow grew by 900.",
    "Acme employs 40 people in Harlow.",
    "Acme employed 900 full-time and 300 part-time employees.",
    "Acme employed 900 full-time employees and 300 part-time employees.",
    "Harlow — Population: 900 (metro)",
    "Harlow — Student population: 900",
    "Acme employs 30 seasonal workers.",
    "Acme employs 800 people in its tools segment and 200 in retail.",
    "Acme had revenue of $3 million in the third quarter.",
    "Acme had revenue of $3 million from drills.",
    "In its tools segment, Acme had revenue of $3 million.",
    "Acme's revenue rose by $3 million.",
    "Acme had revenue of $62.3 in 2022.",
    f"Amounts are in thousands. {'Trade was slow. ' * 40}Acme had revenue of $48,200.",
    "Acme and Borex have 900 employees.",
    "Acme dismissed 300 employees.",
    "Norvia has a GDP per capita of $9,000.",
    "Norvia has a per capita GDP of $9,000.",
    "Acme lost revenue of $3 million.",
    "Winter Salt has the ISBN 978-0-306-40615-8.",
]


@pytest.mark.parametrize(("text", "expected"), STATED)
def test_stated_quantities(facts, text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize("text", UNSTATED)
def test_other_numbers_give_no_fact(facts, text):
    assert facts(text) == ""
