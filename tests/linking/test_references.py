from dataclasses import replace

import pytest

from kbpop.extraction import stages
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Document, Mention, Span
from kbpop_linking.linker import NamesLinker

# Each text, then every reference that is resolved in it.
CASES = """
[Mara Voss] is a chemist. She was born in [Lyon|L]. > She=Mara Voss
[Mara Voss] met [Tom Hale]. He was late, and she left. > He=Tom Hale, she=Mara Voss
[Tom Hale] met [Mara Voss]. She was late. > She=Mara Voss
[Kiri Tane] is a chemist. She met [Tom Hale]. Her work is known. > She=Kiri Tane, Her=Kiri Tane
[Tom Hale] was tired. [Ian Lind] drove him home. > him=Tom Hale
[Tom Hale] won. [Ian Lind] lost. He retired. > He=Ian Lind
[Tom Hale] and [Ian Lind] met. He was late. >
[Tom Hale] left. A doctor came and sat down. He was tired. >
[Tom Hale] was the son of [Ian Hale] and his wife. > his=Ian Hale
In her youth, [Mara Voss] lived in [Lyon|L]. > her=Mara Voss
[Tom Hale] won. After he retired, [Ian Lind] moved. > he=Ian Lind
[Tom Hale] is a painter. [Ian Hale] is his son. > his=Tom Hale
[Tom Hale] has joined [Orn Rovers|O]. The 24-year-old was born in [Oslo|L]. > The 24-year-old=Tom Hale
[Tom Hale] has joined [Orn Rovers|O]. The striker was born in [Oslo|L]. > The striker=Tom Hale
[Norvik|O] grew. Quantix was founded in 2014. It is based in [Oslo|L]. >
[Norvik|O] bought Quantix, a startup. The startup was founded in 2014. >
[Norvik|O] began in 1988. Our founder is [Eva Lind]. > Our=Norvik
[Norvik|O] began in 1988. We visited last week. >
[Mara Voss] was born in [Lyon|L], [France|L], and died there in 1990. > there=Lyon
[Mara Voss] knew [Lyon|L] and [Oslo|L] well. There is more to say. >
[Norvik|O] grew. [Norvik|O] bought [Halden|O]. [Halden|O] began in 1962. It is in [Oslo|L]. > It=Halden
[Mara Voss] is a chemist. He was late. >
[Norvik|O] is a toolmaker. It was founded by [Tom Hale], and its head is [Eva Lind]. > It=Norvik, its=Norvik
[Mara Voss] joined [Norvik|O]. It is based in [Oslo|L]. > It=Norvik
[Norvik|O] opened a factory. It is in [Oslo|L]. >
[Norvik|O] grew. It is clear that prices rose. >
[Mara Voss] wrote [Red Harbour|M]. It was published in 1990. > It=Red Harbour
[Blue Tide|O] is a band. They were formed in [Leeds|L]. > They=Blue Tide
[Tom Hale] joined [Norvik|O] and married [Eva Lind]. They live in [Oslo|L]. >
[Norvik|O] hired workers. They live in [Oslo|L]. >
[Norvik|O] grew. The company is based in [Oslo|L]. > The company=Norvik
[Mara Voss] founded [Norvik|O] in [Oslo|L]. The firm makes drills. > The firm=Norvik
[Norvik|O] grew. [Halden|O] sued the company. > the company=Norvik
[Norvik|O] met [Halden|O]. The company bought [Norvik|O]. > The company=Halden
[Norvik|O] bought [Halden|O], a [Danish|L] toolmaker. The [Danish|L] company is small. > company=Halden
[Norvik|O] grew. The parent company is in [Oslo|L]. >
[Norvik|O] grew. The company that audits firms is small. >
[Tom Hale] left [Norvik|O] and founded a company. The company is in [Oslo|L]. >
[Orn University|O] is old. The company is in [Oslo|L]. >
[Orn|L] is a village near [Leeds|L]. The village has a school. > The village=Orn
[Ebb|M] is an album by [Tide|O]. The album made the band rich. > The album=Ebb, the band=Tide
The painter [Eva Lind] met [Tom Hale]. The painter lives in [Oslo|L]. > The painter=Eva Lind
[Zorvex|drug] was approved in 2001. The drug treats gout. > The drug=Zorvex
[Zorvex|drug] was approved in 2001. It treats gout. > It=Zorvex
"I was born in [Lyon|L]," said [Mara Voss]. > I=Mara Voss
[Mara Voss] smiled. "I was born in [Lyon|L]," she said. > I=Mara Voss, she=Mara Voss
[Mara Voss] said: "I was born in [Lyon|L]. I left early." > I=Mara Voss, I=Mara Voss
My name is [Mara Voss]. I was born in [Lyon|L]. > My=Mara Voss, I=Mara Voss
At [Norvik|O], we make drills. Our office is in [Oslo|L]. > we=Norvik, Our=Norvik
"I was born in [Lyon|L]. Times were hard," said [Mara Voss]. "I left early." > I=Mara Voss, I=Mara Voss
[Norvik|O] ("we" or the "Company") grew. We won. [Halden|O] sued the Company. > We=Norvik, the Company=Norvik
[Halden|O] is a rival. The terms "we" and "us" refer to [Norvik|O]. [Halden|O] sued us. > us=Norvik
[Norvik|O] (the "Company") owns [Orn Savings|O] (the "Bank"). The Bank lends. > The Bank=Orn Savings
[Norvik|O] makes drills. [Halden|O] is a rival. We employ 40 people. > We=Norvik
We make drills. [Halden|O] is a rival. We employ 40 people. >
[Halden|O] is a rival. Our website is www.norvik.com. [Norvik|O] is old. > Our=Norvik
The Company makes drills. [Halden|O] is a rival. The Company is in [Oslo|L]. >
[Norvik|O] makes drills. "Our customers are loyal," said [Tom Hale] of [Halden|O]. >
The [Rail Safety Committee|O] met. The Committee is in [Oslo|L]. > The Committee=Rail Safety Committee
I met [Mara Voss]. I was born in [Lyon|L]. >
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_references_are_resolved_only_when_sure(link, case):
    text, expected = case.split(" >")
    analysis = link(text)
    references = sorted((m for m in analysis.entity_number if m.kind != "name"), key=lambda m: m.start)
    assert ", ".join(f"{analysis.text(m)}={analysis.entity(m).label}" for m in references) == expected.strip()


@pytest.mark.parametrize(
    "text", ["I work at [Norvik|O].", "I work at [Norvik|O].\n\n[Mara]", "[Voss], I, [Mara Voss]"]
)
def test_the_author_is_who_says_i(link, text):
    analysis = link(text, author="Mara Voss")
    (pronoun,) = (mention for mention in analysis.entity_number if analysis.text(mention) == "I")
    assert (analysis.entity(pronoun).label, analysis.entity(pronoun).type) == ("Mara Voss", "PER")
    assert [entity.label for entity in analysis.entities if entity.type == "PER"] == ["Mara Voss"]


def test_an_address_is_no_author(link):
    assert [e.label for e in link("I work at [Norvik|O].", author="mv@example.org").entities] == ["Norvik"]


def test_a_reference_has_its_kind_and_its_entitys_type(link):
    (entity,) = link("[Norvik|O] grew. The company raised its prices.").entities
    assert [(m.kind, m.type) for m in entity.mentions] == [
        ("name", "ORG"),
        ("description", "ORG"),
        ("pronoun", "ORG"),
    ]


def test_a_description_that_a_page_break_cuts_stays_in_one_sentence(parse):
    text = 'Norvik Tools Inc. (the "Company") makes drills. Last year the\n\nCompany grew.'
    cut = text.index("\n")
    parsed = parse(Document(text, (Span(0, cut), Span(cut + 2, len(text)))))
    [analysis] = stages.link(
        [replace(parsed, mentions=(Mention(0, 17, "ORG"),))], NamesLinker(), empty_knowledge()
    )
    assert analysis.entities[0].mentions[-1] == Mention(cut + 2, cut + 9, "ORG", "description")
