from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.extraction import stages
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Mention, Value
from kbpop_linking.linker import NamesLinker

# Each text, then the label of each name's entity.
CASES = """
[Mara Voss] is a chemist. [Voss] lives alone. > Mara Voss, Mara Voss
[Voss] was tired. [Mara Voss] had worked all night. > Mara Voss, Mara Voss
[Mara Voss] is a chemist. Friends call on [Mara] often. > Mara Voss, Mara Voss
[Alfred John Smith] was a pilot. [Alfred Smith] flew a lot. > Alfred John Smith, Alfred John Smith
[A. J. Smith] was a pilot. [Alfred John Smith] flew a lot. > Alfred John Smith, Alfred John Smith
[William Hale] is a judge. [Bill Hale] sits today. > William Hale, William Hale
[Edwin "Skip" Hale] is a judge. [Skip Hale] sits today. > Edwin Hale, Edwin Hale
[Dr. Mara Voss] spoke first. [Dr Voss] was brief. > Mara Voss, Mara Voss
[MARA VOSS] is a chemist. [Mara Voss] lives alone. > MARA VOSS, MARA VOSS
[Jan van der Berg] is a painter. [Van der Berg] lives alone. > Jan van der Berg, Jan van der Berg
[Mary of Teck] was a queen. [Teck|L] is far away. > Mary of Teck, Teck
[Mara Voss FRS] is a chemist. > Mara Voss
[Paul Hale] met [Paula Hale]. > Paul Hale, Paula Hale
[Tom Hale] is the son of [Ian Hale] and [Eva Hale]. [Hale] paints. > Tom Hale, Ian Hale, Eva Hale, Tom Hale
[Alfred John Smith] was the son of [Alfred Smith]. > Alfred John Smith, Alfred Smith
[Tom Hale Jr.] succeeded [Tom Hale Sr.] in May. > Tom Hale Jr., Tom Hale Sr.
[Tom Hale] founded it, and [Tom Hale], Jr. sold it. > Tom Hale, Tom Hale Jr.
[Tom Hale] had one son, [Tom], who died young. > Tom Hale, Tom
[Tom Hale] and [Eva Hale] came. Mrs [Hale] spoke. > Tom Hale, Eva Hale, Eva Hale
[Kiri Tane] died. His daughter, [Noor Tane], spoke. [Ms Tane] paints. > Kiri Tane, Noor Tane, Noor Tane
[Striker Tom Hale] scored. [Hale] left. > Tom Hale, Tom Hale
[Halden Tools|O] grew. [Halden|L] was founded in 1962. > Halden Tools, Halden Tools
[Halden Tools|O] is in [Halden|L]. [Halden|L] is small. > Halden Tools, Halden, Halden
[Orn University|O] grew. [Orn|L] was founded in 1062. > Orn University, Orn
[Pierre] and [Eva Hale] came. > Pierre Hale, Eva Hale
[Tom Lyon] was born in [Lyon|L]. [Lyon] paints. > Tom Lyon, Lyon, Tom Lyon
[Ian Hale] founded [Hale Tools|O]. [Hale] retired. > Ian Hale, Hale Tools, Ian Hale
[Mara Voss] is a chemist. [Voss|O] lives alone. > Mara Voss, Mara Voss
[Eva Lind] (born [Eva Maria Holm]) sings. > Eva Lind, Eva Lind
[Eva Lind] (née [Holm]) sings. > Eva Lind, Eva Lind
[Ian Hale] (born 1950), better known as [Johnny Storm], sings. > Ian Hale, Ian Hale
[Ian Hale] was born in [Leeds|L]. > Ian Hale, Leeds
[Ian Hale] called [Eva Lind]. > Ian Hale, Eva Lind
[Lake Orn|L] (Swedish: [Ornsjön|L]) is deep. > Lake Orn, Lake Orn
[Red Fort|L], also known as [Old Keep|L] or [High Hall|L], fell. > Red Fort, Red Fort, Red Fort
The [Nordic Rail Union|O] ([NORU|O]) struck. > Nordic Rail Union, Nordic Rail Union
[NRU|O] members struck. The [Nordic Rail Union|O] won. > Nordic Rail Union, Nordic Rail Union
The [Social Liberal Party|O] ([PSL|O]) won. > Social Liberal Party, Social Liberal Party
The [Rail Union|O] met the [Road Union|O]. The [RU|O] won. > Rail Union, Road Union, RU
[Norvik Robotics Inc.|O] grew. [Norvik|O] hired. > Norvik Robotics Inc., Norvik Robotics Inc.
[Norvik|O] grew. [Norvik Ltd|O] hired. > Norvik Ltd, Norvik Ltd
[Norvik Labs|O] is owned by [Norvik|O]. [Norvik|O] grew. > Norvik Labs, Norvik, Norvik
[Norvik|O] grew fast. It opened [Norvik Labs|O]. [Norvik|O] hired. > Norvik, Norvik Labs, Norvik
[Norvik France|O] grew. [Norvik|O] hired. > Norvik France, Norvik
[Leeds University|O] is in [Leeds|L]. > Leeds University, Leeds
The [Orn Valley Hawks|O] lost. He left the [Hawks|O]. > Orn Valley Hawks, Orn Valley Hawks
[Orn County|L] lies by the [Orn|L]. > Orn County, Orn
A [French|L] poet left [France|L]. > France, France
An [American|M] poet left the [U.S.|L] for [Britain|L]. > United States, United States, United Kingdom
She writes in [French|M]. > French
She speaks [French|L] and [German|L]. > French, German
The official language of [Angola|L] is [Portuguese|L]. > Angola, Portuguese
A [German|L] poet speaks [French|L]. > Germany, French
[Will Hale] is an actor. He sang with [Willow Hale]. > Will Hale, Willow Hale
[Tom French] left [France|L]. [French] paints. > Tom French, France, Tom French
[Acetyl salts|drug] help. We gave [acetyl salts|drug]. > Acetyl salts, Acetyl salts
[Rep. Eva Lind] spoke, and so did [Foreign Minister Tom Hale]. > Eva Lind, Tom Hale
[The Norvik Tools Group|O] is in [The Hague|L]. > Norvik Tools Group, The Hague
[Orn Tools Ltd|O] ("[Orn|L]" or "[OT|M]") grew. > Orn Tools Ltd, Orn Tools Ltd, Orn Tools Ltd
[Norvik|O] (NASDAQ: [NRVK|O]) grew. > Norvik, Norvik
The [US Supreme Court|O] sat. [Supreme Court|O] judges agreed. > US Supreme Court, US Supreme Court
The [Senate Rail Committee|O] met, and the [Senate|O] voted. > Senate Rail Committee, Senate
He left [Fresno|L], [CA|L], for [Reno|L], [Nev.|L] > Fresno, California, Reno, Nevada
[Eva Lind] ([D|O]-[Ore.|L]) spoke. > Eva Lind, Democratic Party, Oregon
He left [Perth|L], [WA|L], for [LA|L]. > Perth, WA, LA
A [Democrat|O] met two [Republicans|O]. > Democratic Party, Republican Party
The [Irish Green Party|O] grew, and the [Greens|O] won. > Irish Green Party, Irish Green Party
A [European|L] met a [Texan|L] in [America|L]. > Europe, Texas, United States
[Mara Voss|] is a chemist. [Voss|] lives alone. > Mara Voss, Mara Voss
[Mara Voss|Employee] is a chemist. [Voss|Employee] lives alone. > Mara Voss, Mara Voss
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_names_are_grouped_and_labelled(link, case):
    text, labels = case.split(" > ")
    analysis = link(text)
    assert [analysis.entity(mention).label for mention in analysis.mentions] == labels.split(", ")


def test_only_a_bare_name_is_local(link):
    analysis = link("[Mara Voss] met Mr [Hale], [Eva] and [van Dyke] at [Norvik|O]. [Voss] left.")
    assert {e.label for e in analysis.entities if e.local} == {"Hale", "Eva", "van Dyke"}


def test_the_type_is_that_of_most_names(link):
    (entity,) = link("[Norvik|L] grew. [Norvik|O] hired. [Norvik|O] won. [Norvik|] lost.").entities
    assert entity.type == "ORG"


def test_a_town_is_not_its_club(link):
    analysis = link("[Tom Hale] was born in [Orn|L] and played for [Orn|O].")
    assert [entity.type for entity in analysis.entities] == ["PER", "LOC", "ORG"]


def test_given_iris_are_kept_and_decide_the_grouping(link):
    analysis = link("[Tom Hale|P|urn:a] met [Tom Hale|P|urn:b], and [the Boss|P|urn:a] left.")
    assert [(entity.iri, len(entity.mentions)) for entity in analysis.entities] == [
        ("urn:a", 2),
        ("urn:b", 1),
    ]


def test_equal_values_are_one_entity(parse):
    day, year = Value("1921-04-09", "date"), Value("1921", "gYear")
    mentions = (
        Mention(0, 12, "TIME", value=day),
        Mention(14, 24, "TIME", value=day),
        Mention(29, 33, "TIME", value=year),
    )
    analysis = replace(parse("9 April 1921, 1921-04-09 and 1921"), mentions=mentions)
    (entities,) = NamesLinker().link([analysis], empty_knowledge())
    assert [(entity.value, len(entity.mentions)) for entity in entities] == [(day, 2), (year, 1)]


WORDS = """Tom Hale Jr. Mr the The company he his it I we said " ( ) , . ; : and or of born known as
    NRU Nordic Rail Union Inc. French France in 's - & 東京 é F.C. FC van City"""


@given(
    st.lists(
        st.tuples(
            st.sampled_from(WORDS.split()),
            st.integers(0, 3),
            st.sampled_from(["PER", "ORG", "LOC", "MISC", ""]),
        ),
        max_size=30,
    )
)
def test_any_mentions_give_entities_that_the_host_accepts(parse, drawn):
    analysis = parse(" ".join(word for word, _, _ in drawn))
    mentions, free = [], 0
    for sentence in analysis.tokens.sentences:
        for token, (_, length, kind) in zip(sentence, drawn, strict=False):
            if length and token >= free:
                free = min(token + length, sentence.stop)
                span = analysis.tokens.span(range(token, free))
                mentions.append(Mention(span.start, span.end, kind))
    (linked,) = stages.link([replace(analysis, mentions=tuple(mentions))], NamesLinker(), empty_knowledge())
    for name in linked.mentions:
        assert any(given.start <= name.start and name.end <= given.end for given in mentions)
    proper = [m for m in mentions if analysis.text(m) in ("Tom", "Hale", "Tom Hale", "NRU", "France", "東京")]
    assert set(proper) <= set(linked.mentions)
    for entity in linked.entities:
        assert any(map(str.isalpha, entity.label))
        assert entity.label.count("(") == entity.label.count(")")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Tarvella|L] is a software company.", "ORG"),
        ("She works for [Tarvella|L].", "ORG"),
        ("[Tarvella|P] is a village on the coast.", "LOC"),
        ("She works in [Tarvella|L].", "LOC"),
        ("She worked for [Maria Tarvella|P].", "PER"),
    ],
)
def test_the_text_corrects_the_type_of_an_unknown_name(link, text, expected):
    assert [entity.type for entity in link(text).entities] == [expected]
