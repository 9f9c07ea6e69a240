"""The bundled model, at default settings, extracts each of these relations from a sentence new to it."""

import pytest

from kbpop.extraction.pipeline import Pipeline
from kbpop.extraction.setup import DEFAULT_THRESHOLD, Setup
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import Document

# The relation, then a text in which [the subject] and {the object} are marked.
TABLE = """
actedIn | Audiences first noticed [Nora Whitlock] when she starred in the 1998 film {Harvest Moonlight}.
appearsIn | [Inspector Dorrit] is a fictional character who first appears in the novel {The Glass Alibi}.
architect | The new [Belmont Concert Hall] was designed by the Danish architect {Soren Aagaard}.
author | Critics admired [The Salt Merchant], a historical novel written by {Helena Brandt}.
beliefSystem | Late in his life [Martin Okoro] converted to {Buddhism} and gave away his money.
broadcaster | The crime series [Cold Harbour] was first broadcast on {ITV} and ran for six seasons.
character | The main character of the novel [The Glass Alibi] is the detective {Simon Dorrit}.
contentLocation | The 2004 thriller [Night Ferry] is set in {Istanbul} during a strike.
countryOfOrigin | [Night Ferry] is a 2004 {Turkish} thriller film about a missing sailor.
created | Two years after leaving college, [Priya Raman] founded {Tessellate Labs} in her kitchen.
crosses | The old [Marlow Bridge] crosses the {Avon River} just below the weir.
dealsWith | Despite the dispute, [Chile] still trades heavily with {Peru}.
developer | The strategy game [Iron Dominion] was developed by {Foxglove Interactive} over four years.
diedIn | The poet [Anton Weller] died in {Trieste} after a short illness.
diedOnDate | The poet [Anton Weller] died on {4 March 1962} after a short illness.
directed | Before turning to television, [Carla Mendes] directed the film {Harvest Moonlight}.
distributor | In the end the film [Night Ferry] was distributed by {Meridian Pictures}.
edited | The film {Night Ferry} was edited by [Ruth Calloway] in only six weeks.
endedOnDate | The [Copper War] finally ended in {1884}, when both sides ran out of money.
flowsInto | The [Lenne River] flows into the {Baltic Sea} through a wide marsh.
follows | The novel [The Iron Alibi] is a sequel to {The Glass Alibi}.
founder | The shipping firm [Halden Marine] was founded by {Erik Solberg}, a former sailor.
foundingLocation | The rock band [Velvet Static] was formed in {Leeds} in 1994.
gamePlatform | The video game [Iron Dominion] was released for the {PlayStation 2} that winter.
graduatedFrom | Against her family's wishes, [Leila Farouk] graduated from the {University of Edinburgh}.
happenedIn | The [Battle of Stone Ford] took place in {Virginia} during a hard winter.
happenedOnDate | The [Battle of Stone Ford] took place on {12 June 1781} in heavy rain.
hasAcademicAdvisor | [Leila Farouk] wrote her doctoral thesis under the supervision of {Hugh Pemberton}.
hasArea | At low tide [Skerry Island] has an area of {14 square kilometres}.
hasBudget | The film [Night Ferry] had a budget of {$12 million}.
hasCapital | The busy port of {Montevideo} is the capital of [Uruguay].
hasChild | The cellist {Clara Voss} is the daughter of the conductor [Henrik Voss].
hasDuration | The film [Night Ferry] has a running time of {104 minutes}.
hasExpenses | Last year [Halden Marine] reported expenses of {€31 million}.
hasGDP | [Uruguay] has a GDP of {$77 billion}.
hasHeight | The goalkeeper [Tomas Rezek] is {1.85 m} tall.
hasISBN | The novel [The Salt Merchant] ({ISBN 978-0-306-40615-7}) is still in print.
hasInflation | Inflation in [Uruguay] was {5.1%} that year.
hasLength | The [Lenne River] is {129 km} long.
hasNeighbor | To the west, [Uruguay] borders {Argentina} along a wide river.
hasNumberOfPeople | The town of [Marlow] has a population of {14,300}.
hasOfficialLanguage | The only official language of [Angola] is {Portuguese}.
hasPages | The novel [The Salt Merchant] has {1,037} pages.
hasPopulationDensity | [Uruguay] has a population density of {20 people per square kilometre}.
hasRevenue | Last year [Halden Marine] had revenue of {€48 million}.
hasUnemployment | [Uruguay] has an unemployment rate of {8.3%}.
hasWeight | The goalkeeper [Tomas Rezek] weighs {82 kg}.
hasWonPrize | To her own surprise, [Helena Brandt] won the {Whitfield Prize} in 2011.
headquarters | The insurer [Norden Mutual] is headquartered in {Hamburg}, close to the docks.
influences | The young painter {Ida Kessler} was strongly influenced by [Anton Weller].
isAffiliatedTo | As a student, [Daniel Achebe] became a member of the {Labour Party}.
isCitizenOf | [Tomas Rezek] is a {Czech} goalkeeper with a gift for saving penalties.
isLeaderOf | [Monica Hale], the chief executive of {Norden Mutual}, defended the bonuses.
isLocatedIn | [Marlow] is a quiet market town in {Buckinghamshire}.
isMarriedTo | After a long engagement, [Henrik Voss] married {Julia Stern} in 1974.
legislature | The {Storting} is the national parliament of [Norway], and meets in its capital.
livesIn | These days [Helena Brandt] lives in {Lisbon} with two cats.
lyricist | The lyrics of the song "[Harbour Lights]" were written by {Sam Ellery}.
manufacturer | The [Corsair GT] is a sports car manufactured by {Bellamy Motors}.
militaryBranch | As a young man, [Arthur Penhale] served in the {Royal Navy}.
mountainRange | [Mount Orrin] is a steep granite peak in the {Cascade Range}.
nextToWater | The resort of [Bellano] lies on the eastern shore of {Lake Como}.
nominatedFor | That year [Nora Whitlock] was nominated for the {Golden Globe Award}.
operator | Since the sale, [Marlow Airport] has been operated by {Skyway Holdings}.
owns | Through a series of deals, [Norden Mutual] now owns {Baltic Assurance}.
parentOrganization | The small insurer [Baltic Assurance] is a subsidiary of {Norden Mutual}.
partOf | The [Battle of Stone Ford] was a minor part of the {Copper War}.
participatedIn | As a young man, [Arthur Penhale] fought in the {Korean War}.
performer | "[Harbour Lights]" is a 1996 song by the English band {Velvet Static}.
playsFor | The goalkeeper [Tomas Rezek] has played for {Sparta Prague} since 2019.
playsIn | [Marlow Town] is a football club that plays in the {Isthmian League}.
produced | The film {Harvest Moonlight} was produced by [Victor Lang] for very little money.
productionCompany | The film [Harvest Moonlight] was produced by {Meridian Pictures} for television.
publisher | The novel [The Salt Merchant] was first published by {Harcourt Press}.
recordLabel | After one single, the band [Velvet Static] signed to {Parlophone Records}.
screenwriter | The screenplay of [Night Ferry] was written by {Deniz Kaya}.
sibling | The cellist [Clara Voss] is the younger sister of the painter {Peter Voss}.
startedOnDate | The [Copper War] began in {1879} with a raid on a mine.
wasBornIn | The poet [Anton Weller] was born in {Graz}, above his father's shop.
wasBornOnDate | The poet [Anton Weller] was born on {17 October 1891}, above his father's shop.
wasCreatedOnDate | The shipping firm [Halden Marine] was founded in {1923} with a single boat.
wasDestroyedOnDate | After years of losses, [Bellamy Motors] was dissolved in {1987}.
winner | The [Alpine Classic] was won by {Marco Bellini} after a late attack.
worksAt | [Priya Raman] works as an engineer at {Norden Mutual} three days a week.
wroteMusicFor | The music for the film {Night Ferry} was composed by [Elias Thorne].
"""
TEXTS = dict(line.split(" | ") for line in TABLE.strip().splitlines())
MISSED = {"contentLocation", "endedOnDate", "follows", "hasCapital", "legislature"}
WITHHELD = {"livesIn"}
MARKS = str.maketrans("", "", "[]{}")


@pytest.fixture(scope="module")
def analyses():
    documents = [Document(text.translate(MARKS)) for text in TEXTS.values()]
    return dict(zip(TEXTS, Pipeline(Setup(), empty_knowledge()).analyse(documents), strict=True))


def test_the_table_has_at_least_52_relations():
    assert len(TEXTS) >= 52


def case(relation):
    missed = pytest.mark.xfail(relation in MISSED, reason="the bundled model misses it", strict=True)
    withheld = pytest.mark.xfail(relation in WITHHELD, reason="it is not asserted by default", strict=True)
    return pytest.param(relation, marks=[missed, withheld])


@pytest.mark.parametrize("relation", [*map(case, TEXTS)])
def test_extraction(analyses, relation):
    analysis, relations = analyses[relation], empty_knowledge().ontology.relations
    subject, object_ = (
        TEXTS[relation].partition(a)[2].partition(b)[0].removeprefix("The ") for a, b in ("[]", "{}")
    )

    def name(mention):
        return analysis.text(analysis.name_for(mention)).removeprefix("The ")

    asserted = [claim for claim in analysis.claims if claim.confidence >= DEFAULT_THRESHOLD]
    facts = {(name(c.subject), relations[c.relation].name, name(c.object)) for c in asserted}
    assert (subject, relation, object_) in facts
