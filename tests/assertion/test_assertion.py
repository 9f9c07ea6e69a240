import re

import pytest

from kbpop.extraction.parser import shared_parser
from kbpop.plugin import Analysis, Claim, Document, Entity, Mention, Relation
from kbpop_assertion.assertions import Assertions

# <The claim's subject> and [its object]. {Another name}. |A pronoun for the object|. @ The relation.
ASSERTED = """
<Ana Ruiz> was born in [Lima].
<Ana Ruiz>, who was born in [Lima], never married.
Born in [Lima], <Ana Ruiz> never married.
<Ana Ruiz> never married and died in [Lima].
<Ana Ruiz> did not finish school but later worked for [Norvik].
<Ana Ruiz> was born in [Lima] and may have studied in {Quito}.
<Ana Ruiz> was born in [Lima], not {Quito}.
<Ana Ruiz> was born not in {Quito} but in [Lima].
<Ana Ruiz> was not born in {Quito} but in [Lima].
<Ana Ruiz> studied at [Yale] rather than {Harvard}.
It was <Ana Ruiz>, not {Bo Lind}, who founded [Norvik].
{Ana Ruiz} was not born in <Lima>, [Peru].
The company said that <Ana Ruiz> joined [Norvik] in 2019.
<Ana Ruiz> joined [Norvik] in 2019, a spokesman said.
The Times reported that <Norvik> bought [Halden Tools].
According to the annual report, <Norvik> owns [Halden Tools].
<Norvik> announced that it had acquired [Halden Tools].
<Norvik> confirmed the acquisition of [Halden Tools].
<Norvik> completed its takeover of [Halden Tools] in May.
<Norvik>'s takeover of [Halden Tools] did not please investors.
<Ana Ruiz> would later marry [Bo Lind].
<Ana Ruiz> would go on to play for [Ajax].
<Ana Ruiz> would eventually become the head of [Norvik].
<Ana Ruiz> not only directed [Red Harbour] but also wrote it.
Not only did <Ana Ruiz> direct [Red Harbour], she also wrote it.
<Ana Ruiz> did not move to [Oslo] until 1990.
It was not until 1990 that <Ana Ruiz> moved to [Oslo].
Not long after the war, <Ana Ruiz> moved to [Oslo].
<Ana Ruiz> managed to buy [Norvik].
<Ana Ruiz> left {Porto} to join [Ajax].
<Ana Ruiz> went on to study at [Yale].
<Ana Ruiz> was the first woman to lead [Norvik].
Few people know that <Ana Ruiz> was born in [Lima].
He did not know that <Ana Ruiz> was born in [Lima].
Note that <Ana Ruiz> was born in [Lima].
<Ana Ruiz> never regretted marrying [Bo Lind].
After graduating from [Yale], <Ana Ruiz> could not find work.
Although <Ana Ruiz> was born in [Lima], she does not speak Spanish.
Despite living in [Oslo], <Ana Ruiz> never learned to ski.
<Ana Ruiz> married [Bo Lind] because she did not want to be alone.
<Ana Ruiz> was born in [Lima]; she never returned.
[Norvik] founder <Ana Ruiz> denied the allegations.
[Norvik]'s chief executive, <Ana Ruiz>, will not comment.
[Oslo]-based <Norvik> plans to buy {Halden Tools}.
<Norvik>, which is based in [Oslo], may cut jobs.
<Norvik>, which owns [Halden Tools], is expected to report a loss.
If it rains, <Ana Ruiz>, who lives in [Oslo], stays at home.
Did <Ana Ruiz>, who was born in [Lima], ever marry?
Have you been to <Lima>, the capital of [Peru]?
<Ana Ruiz> directed [Never Say Maybe].
<Ana Ruiz> wrote [Who Killed the Miller?] in 1990.
[If I Could Fly] was recorded by <Ana Ruiz>.
<Ana Ruiz> was born in May 1950 in [Lima].
<Will Hope> married [May Lind].
<Ana Ruiz> claimed the [Nobel Prize] in 1990.
<Ana Ruiz> appeared in [Red Harbour].
<Ana Ruiz> was nominated for and won the [Orion Prize]. @ has won prize
<Ana Ruiz> was nominated for the [Orion Prize]. @ was nominated for
<Norvik> plans to buy [Halden Tools]. @ plans to buy
<Ana Ruiz> met her future husband [Bo Lind] in 1990. @ is married to
<Greenfield> is a planned community in [Texas].
<Ana Ruiz> lived in [Oslo] for almost ten years.
<Ana Ruiz> died in [Lima], possibly of cholera.
<Ana Ruiz> moved to [Oslo] without her family.
With no money left, <Ana Ruiz> moved to [Oslo].
<Ana Ruiz> joined [Norvik] the next year.
<Lake Orta> can be found in [Italy].
<Ana Ruiz> is a chemist. The family home is in [Lima].
<Ana Ruiz>, a former adviser to the president who has never held office, was born in [Lima] in 1961.
Shares in <Norvik>, the [Oslo]-based toolmaker, fell sharply after it said profits would miss forecasts.
<Norvik> bought [Halden Tools] for $40 million and plans to merge the two brands.
<Norvik> said on Monday it has completed the purchase of [Halden Tools], but did not disclose the price.
<Norvik> did not say how much it paid for its stake in the firm, but it now owns [Halden Tools].
After failing to get into {Yale}, <Ana Ruiz> graduated from [Brown University].
<Ana Ruiz> wanted to be a pilot but studied chemistry at [Yale].
<Ana Ruiz>, who hopes to retire soon, has led [Norvik] since 2011.
<Ana Ruiz> founded [Norvik] to make cheaper drills.
<Ana Ruiz> founded [Norvik], which may soon go public.
<Ana Ruiz> died in [Lima] before she could finish the book.
"We will not close any plants," said <Ana Ruiz>, chief executive of [Norvik].
"I was wrong," <Ana Ruiz>, who chairs [Norvik], told reporters.
No one was surprised when <Ana Ruiz> married [Bo Lind].
Nobody knows why, but <Ana Ruiz> moved to [Oslo] in 1990.
The rumours were false, and <Ana Ruiz> still works for [Norvik].
<Ana Ruiz> was born in [Lima], not in {Quito} as is often claimed.
Contrary to popular belief, <Ana Ruiz> was born in [Lima].
<Ana Ruiz> is considered one of the best players of [Ajax].
<Ana Ruiz> accepted an offer from {Porto} and later joined [Ajax].
<Ana Ruiz> was forced to move to [Oslo] in 1940.
<Ana Ruiz> was chosen to lead [Norvik] in 2004.
<Ana Ruiz>, whether by luck or skill, won the [Orion Prize].
<Red Harbour> is a 1990 film directed by [Ana Ruiz] that was never released.
<Red Harbour> is a non-fiction book by [Ana Ruiz].
<Ana Ruiz> reached No. 1 with [Red Harbour].
Police said <Ana Ruiz>, 34, of [Oslo], could face charges.
<Ana Ruiz> is survived by her husband, [Bo Lind], and two sons.
It is well known that <Ana Ruiz> studied at [Yale].
There is no doubt that <Ana Ruiz> wrote [Red Harbour].
<Ana Ruiz> lived in {Lima} until she moved to [Oslo].
<Ana Ruiz> would marry [Bo Lind] in 1962.
Her grandmother never learned that <Ana Ruiz> had married [Bo Lind].
<Norvik> ended months of speculation by buying [Halden Tools].
<Halden> is a town about 20 km from the border in [Norway].
<Red Harbour> is set in [Oslo].
<Ana Ruiz> starred in [Who Am I]?.
<Ana Ruiz> will step down as head of [Norvik] in June.
<Ana Ruiz> may leave [Ajax] this summer.
<Ana Ruiz> no longer works for [Norvik].
Who would vote for [Lima] mayor <Ana Ruiz>?
<Ana Ruiz> is a minister. The firm may leave [Peru]'s capital.
<Ana Ruiz> was born in [Lima]. It is a myth that she never left.
<Ana Ruiz> wrote a tale in [Lima].
"""
UNASSERTED = """
<Ana Ruiz> will leave for [Oslo] in June.
<Ana Ruiz> will leave {Porto} to join [Ajax].
<Ana Ruiz> will step in as head of [Norvik].
Contrary to earlier reports, <Ana Ruiz> did not attend [Yale].
Contrary to reports that <Ana Ruiz> was born in [Lima], she is from {Quito}.
At no point did <Ana Ruiz> work for [Norvik].
Never has <Ana Ruiz> played for [Ajax].
<Ana Ruiz> has no connection with [Norvik].
<Ana Ruiz> had nothing to do with the founding of [Norvik].
<Ana Ruiz> is not, and has never been, a member of the [Green Party].
<Ana Ruiz>, despite what the papers say, did not marry [Bo Lind].
None of <Ana Ruiz>'s films won the [Orion Prize].
<Ana Ruiz> cannot have been born in [Lima].
<Ana Ruiz> is often mistakenly credited with writing [Red Harbour].
<Red Harbour> is sometimes wrongly attributed to [Ana Ruiz].
Analysts expect <Norvik> to buy [Halden Tools] before the summer.
Analysts think <Norvik> owns a large part of [Halden Tools].
Sources say <Norvik> has quietly bought [Halden Tools].
It has been suggested that <Ana Ruiz> was the real author of [Red Harbour].
It was rumoured that <Ana Ruiz> had secretly married [Bo Lind].
It is alleged that <Ana Ruiz> worked for [Norvik].
It is unlikely that <Norvik> owns [Halden Tools].
Historians doubt that <Ana Ruiz> died in [Lima].
Historians dispute whether <Ana Ruiz> died in [Lima].
<Ana Ruiz>, some believe, was born in [Lima].
<Ana Ruiz> was born, it is thought, in [Lima].
<Ana Ruiz> is likely to join [Ajax] this summer.
<Ana Ruiz> is unlikely to join [Ajax].
<Ana Ruiz> is tipped to become the next head of [Norvik].
<Ana Ruiz> has been linked with a move to [Ajax].
<Ana Ruiz> was due to marry [Bo Lind] in June, but the wedding was called off.
<Ana Ruiz> was supposed to direct [Red Harbour].
<Ana Ruiz> was offered a post at [Yale] but declined.
<Ana Ruiz> applied to [Yale].
<Ana Ruiz> would like to live in [Oslo].
<Ana Ruiz> must leave {Porto} and join [Ajax].
<Ana Ruiz> is scheduled to take over as chief executive of [Norvik] in June.
<Ana Ruiz> will become chief executive of [Norvik] on 1 June.
<Ana Ruiz> ran unsuccessfully for mayor of [Oslo].
<Ana Ruiz> lost the [Orion Prize] to {Bo Lind}. @ has won prize
<Ana Ruiz> missed out on the [Orion Prize]. @ has won prize
<Norvik> to buy [Halden Tools]
<Norvik> intends to open an office in [Oslo].
<Norvik>, the toolmaker, said on Monday that it is seeking to acquire [Halden Tools].
<Norvik> has ruled out buying [Halden Tools].
<Norvik> called off its purchase of [Halden Tools].
<Norvik> signed an agreement to acquire [Halden Tools].
<Norvik>'s attempt to buy [Halden Tools] failed.
A merger between <Norvik> and [Halden Tools] would create a giant.
A possible merger of <Norvik> and [Halden Tools] was discussed.
The planned sale of [Halden Tools] to <Norvik> collapsed.
Talks about a merger between <Norvik> and [Halden Tools] broke down.
Were <Norvik> to buy [Halden Tools], it would lead the market.
Provided that the board agrees, <Ana Ruiz> joins [Norvik] in June.
What if <Ana Ruiz> had been born in [Lima]?
Who says <Ana Ruiz> founded [Norvik]?
Could <Ana Ruiz> have written [Red Harbour]?
Is it true that <Ana Ruiz> married [Bo Lind]?
Whether <Ana Ruiz> ever lived in [Lima] is not known.
She talks as if <Ana Ruiz> owned [Norvik].
In the event that <Norvik> acquires [Halden Tools], this contract ends.
Check that <Ana Ruiz> works for [Norvik].
<Ana Ruiz> was not born in [Lima].
<Ana Ruiz> wasn't born in [Lima].
<Ana Ruiz> wasn’t born in [Lima].
<Ana Ruiz> was not born in {Lima}, [Peru].
<Ana Ruiz> never married [Bo Lind].
<Ana Ruiz> has never worked for [Norvik].
<Ana Ruiz> never lived or worked in [Oslo].
<Ana Ruiz> did not move to {Oslo} and join [Norvik].
<Ana Ruiz>, who was not born in [Lima], lives in {Oslo}.
<Ana Ruiz> was born in {Quito} and never lived in [Lima].
<Ana Ruiz> met [Bo Lind] but never married |him|. @ is married to
<Ana Ruiz> did not marry the painter [Bo Lind].
<Norvik> has no office in [Oslo].
<Norvik> does not own [Halden Tools].
<Norvik> is not a subsidiary of [Halden Tools].
<Red Harbour> is not a film directed by [Ana Ruiz].
Neither <Ana Ruiz> nor {Bo Lind} was born in [Lima].
Neither {Ana Ruiz} nor <Bo Lind> was born in [Lima].
<Ana Ruiz> studied neither at [Yale] nor at {Harvard}.
<Ana Ruiz> studied neither at {Yale} nor at [Harvard].
Nor did <Ana Ruiz> study at [Yale].
<Ana Ruiz> was born in {Quito}, not [Lima].
<Ana Ruiz> was born in {Quito}, not in [Lima].
<Ana Ruiz> was born not in [Lima] but in {Quito}.
It was {Bo Lind}, not <Ana Ruiz>, who founded [Norvik].
It was not <Ana Ruiz> who founded [Norvik].
{Bo Lind}, not <Ana Ruiz>, directed [Red Harbour].
<Ana Ruiz> studied at {Yale} rather than [Harvard].
Instead of joining [Ajax], <Ana Ruiz> signed for {Porto}.
Unlike <Ana Ruiz>, {Bo Lind} was born in [Lima].
<Ana Ruiz> left without graduating from [Yale].
<Ana Ruiz> denied that she was born in [Lima].
<Ana Ruiz> denied marrying [Bo Lind].
The firm denied that <Norvik> had bought [Halden Tools].
<Norvik> denied reports that it had acquired [Halden Tools].
<Ana Ruiz> failed to win the [Orion Prize].
<Ana Ruiz> refused to join [Norvik].
<Ana Ruiz> declined the [Orion Prize].
<Ana Ruiz> turned down a job at [Norvik].
<Ana Ruiz> rejected an offer from [Ajax].
<Ana Ruiz> was prevented from marrying [Bo Lind].
<Ana Ruiz> was unable to attend [Yale].
<Ana Ruiz> has yet to play for [Ajax].
<Ana Ruiz> almost married [Bo Lind].
<Ana Ruiz> nearly joined [Ajax].
It is false that <Ana Ruiz> was born in [Lima].
It is not true that <Ana Ruiz> was born in [Lima].
It is a myth that <Ana Ruiz> founded [Norvik].
There is no evidence that <Ana Ruiz> ever lived in [Lima].
Nobody believes that <Ana Ruiz> wrote [Red Harbour].
The paper wrote that <Ana Ruiz> was born in [Lima], which is false.
The paper wrongly stated that <Ana Ruiz> died in [Lima].
<Ana Ruiz> may have been born in [Lima].
<Ana Ruiz> may have been born in {Lima} and raised in [Quito].
<Ana Ruiz> might join [Ajax].
<Norvik> could buy [Halden Tools].
<Ana Ruiz> was probably born in [Lima].
Perhaps <Ana Ruiz> was born in [Lima].
<Ana Ruiz> reportedly married [Bo Lind].
Allegedly, <Ana Ruiz> worked for [Norvik].
<Ana Ruiz> is thought to have died in [Lima].
<Ana Ruiz> is said to have been born in [Lima].
<Ana Ruiz> is rumoured to be married to [Bo Lind].
<Ana Ruiz> is believed to live in [Oslo].
<Ana Ruiz> seems to have studied at [Yale].
<Ana Ruiz> claims to have founded [Norvik].
{Bo Lind} claims that <Ana Ruiz> was born in [Lima].
Some say <Ana Ruiz> was born in [Lima].
Rumour has it that <Ana Ruiz> married [Bo Lind].
Rumours that <Norvik> bought [Halden Tools] spread quickly.
In the legend, <Ana Ruiz> founded [Lima].
In Andean mythology, <Ana Ruiz> married [Bo Lind].
A hoax said that <Ana Ruiz> died in [Lima].
A fake press release announced that <Norvik> had bought [Halden Tools].
The myth that <Ana Ruiz> founded [Norvik] lives on.
A blog wrote that <Ana Ruiz> died in [Lima]. The story was a hoax.
<Ana Ruiz> died in [Lima]. This is not true.
According to legend, <Ana Ruiz> founded [Lima].
According to unconfirmed reports, <Norvik> has bought [Halden Tools].
It is possible that <Ana Ruiz> studied at [Yale].
It is unclear whether <Ana Ruiz> graduated from [Yale].
<Ana Ruiz> was born in either [Lima] or {Quito}.
<Ana Ruiz> was born in {Lima} or [Quito].
<Ana Ruiz> is the alleged founder of [Norvik].
If <Norvik> buys [Halden Tools], prices will rise.
If <Ana Ruiz> had married [Bo Lind], she would be rich.
Had <Ana Ruiz> married [Bo Lind], she would be rich.
If she had stayed, <Ana Ruiz> would have married [Bo Lind].
Unless <Ana Ruiz> joins [Ajax], the club is lost.
Should <Norvik> acquire [Halden Tools], jobs will go.
Once <Norvik> acquires [Halden Tools], it will close the plant.
Suppose <Ana Ruiz> was born in [Lima].
Imagine that <Ana Ruiz> lives in [Oslo].
Assuming <Norvik> owns [Halden Tools], the tax is due.
<Norvik> will acquire [Halden Tools] next year.
<Norvik> is going to buy [Halden Tools].
<Norvik> is to buy [Halden Tools].
<Norvik> is set to acquire [Halden Tools].
<Norvik> is about to buy [Halden Tools].
<Norvik> is expected to move to [Oslo].
<Norvik> is moving to [Oslo] next year.
<Norvik> plans to acquire [Halden Tools].
<Norvik> has agreed to buy [Halden Tools].
<Norvik> said it would buy [Halden Tools].
<Norvik> is considering buying [Halden Tools].
<Norvik> is considering a takeover of [Halden Tools].
<Norvik> is in talks to buy [Halden Tools].
<Norvik> announced plans for a takeover of [Halden Tools].
<Norvik> made a bid for [Halden Tools].
<Norvik>'s proposed acquisition of [Halden Tools] worries unions.
<Norvik>'s takeover of [Halden Tools] never happened.
Regulators blocked <Norvik>'s takeover of [Halden Tools].
<Norvik> abandoned its merger with [Halden Tools].
<Ana Ruiz> hopes to study at [Yale].
<Ana Ruiz> wanted to marry [Bo Lind].
<Ana Ruiz> dreamed of playing for [Ajax].
<Ana Ruiz> tried to buy [Norvik].
<Ana Ruiz> wishes she had been born in [Lima].
<Ana Ruiz> should join [Ajax].
{Bo Lind} urged <Ana Ruiz> to join [Ajax].
<Ana Ruiz> is engaged to [Bo Lind]. @ is married to
<Ana Ruiz> was nominated for the [Orion Prize]. @ has won prize
Let <Ana Ruiz> marry [Bo Lind].
Please send <Ana Ruiz> to [Oslo].
Was <Ana Ruiz> born in [Lima]?
Did <Ana Ruiz> marry [Bo Lind]?
Is <Lima> in [Peru]?
Is <Ana Ruiz> the founder of [Norvik]?
Does <Norvik> own [Halden Tools]?
<Ana Ruiz> was born in [Lima]?
"Did <Ana Ruiz> work for [Norvik]?" he asked.
He asked whether <Ana Ruiz> was born in [Lima].
I wonder if <Ana Ruiz> lives in [Oslo].
<Ana Ruiz> is a chemist. The family never lived in [Lima].
"""
MARKED = re.compile(r"([<\[{|])(.*?)[>\]}|]")


def asserted(case):
    marked, _, label = case.partition(" @ ")
    mentions = {"<": [], "[": [], "{": [], "|": []}
    for n, found in enumerate(MARKED.finditer(marked)):
        start = found.start() - 2 * n
        kind = "pronoun" if found[1] == "|" else "name"
        mentions[found[1]].append(Mention(start, start + len(found[2]), kind=kind))
    groups = [mentions["<"], mentions["["] + mentions["|"], *([other] for other in mentions["{"])]
    (parsed,) = shared_parser().parse([Document(MARKED.sub(r"\2", marked))])
    analysis = Analysis(
        parsed.document, parsed.tokens, entities=tuple(Entity("", "", tuple(g)) for g in groups)
    )
    claim = Claim(groups[0][0], "urn:test/p1", groups[1][0], 1.0)
    return Assertions(analysis).holds(claim, Relation("urn:test/p1", label))


@pytest.mark.parametrize("case", ASSERTED.strip().splitlines())
def test_a_plain_statement_is_asserted(case):
    assert asserted(case)


@pytest.mark.parametrize("case", UNASSERTED.strip().splitlines())
def test_a_statement_in_the_scope_of_a_cue_is_not(case):
    assert not asserted(case)
