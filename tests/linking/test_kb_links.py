import pytest

from kbpop.api.loading import load
from kbpop.store import Store

FACTS = """
Mara_Voss wasBornIn Lyon
Mara_Voss worksAt Norvik
Norvik isLocatedIn Oslo
Lyon isLocatedIn France
Eva_Lind worksAt Halden_Inc.
Paris isLocatedIn France
Paris,_Texas isLocatedIn Texas
Springfield,_Illinois isLocatedIn Illinois
Springfield,_Ohio isLocatedIn Ohio
Eva_Lind livesIn Springfield,_Ohio
Ian_Holm diedIn Phoenix
Boston isLocatedIn United_States
John_Smith playsFor Orn_Rovers_F.C.
David_Smith playsFor Orn_Rovers_F.C.
Paul_Smith playsFor Orn_Rovers_F.C.
Peter_Smith playsFor Orn_Rovers_F.C.
Hale playsFor Orn_Rovers_F.C.
Ugo_Benn_(footballer) playsFor Orn_Rovers_F.C.
Hale playsFor Wales_national_football_team
Cardiff isLocatedIn Wales
Gary isLocatedIn Indiana
Lebanon isLocatedIn Asia
Ohio isLocatedIn United_States
Ian_Holm directed Red_Harbour_(film)
Eva_Lind created Red_Harbour_(novel)
"""
PARISIANS = "".join(f"Painter_{n} wasBornIn Paris\n" for n in range(30))

# Each text, then the identifier of each name's entity, or "-" for a new one.
CASES = """
[Mara Voss] was born in [Paris|L]. [Voss] paints. > Mara_Voss Paris Mara_Voss
[Mara Elise Voss] works for [Norvik Ltd|O]. > Mara_Voss Norvik
[Tom Voss] lives in [Oslo|L]. > - Oslo
[Voss] lives in [Oslo|L]. > - Oslo
[Hale] lives in [Oslo|L]. > - Oslo
A [French|L] poet met an [American|M] one. > France United_States
He lives in [Paris|L], [Texas|L]. > Paris,_Texas Texas
He lives in [Paris|L], [France|L]. > Paris France
He lives in [Paris|L], [Ohio|L]. > - Ohio
He lives in [Springfield|L], [Illinois|L]. > Springfield,_Illinois Illinois
He lives in [Springfield|L]. > -
He saw [Paris|L], [Oslo|L] and [Lyon|L]. > Paris Oslo Lyon
He lives in the [Texas|L] town of [Paris|L]. > Texas Paris,_Texas
[Paris|L] is a town in [Texas|L]. > Paris,_Texas Texas
He lives in the [Ohio|L] town of [Indiana|L]. [Indiana|L] is small. > Ohio - -
He lives in [Lebanon|L], [Ohio|L]. > - Ohio
He toured [Indiana|L], [Ohio|L] and [Texas|L]. > Indiana Ohio Texas
In [Lebanon|L], [Ohio|L] farmers sell wheat. > Lebanon Ohio
A plumber named [Mara Voss] won. > -
[Mara Voss], a school nurse, won. > -
[Mara Voss], 34, of [Cardiff|L], won. > - Cardiff
[Mara Voss], a nurse, was born in [Lyon|L]. > Mara_Voss Lyon
[Halden|O] sells drills. > Halden_Inc.
[Phoenix|O] sells books. > -
[John Smith] is a plumber in [Oslo|L]. > - Oslo
[John Smith] plays for [Orn Rovers|O]. > John_Smith Orn_Rovers_F.C.
[Ugo Benn] is a plumber. > -
[Ugo Benn] is a footballer. > Ugo_Benn_(footballer)
[Ian Holm] made the film [Red Harbour|M]. > Ian_Holm Red_Harbour_(film)
[Red Harbour|M] is a novel. > Red_Harbour_(novel)
A footballer born in [Wales|L], he won two caps for [Wales|L]. > Wales Wales_national_football_team
The footballer left for [Wales|L]. > Wales
He liked [Red Harbour|M]. > -
[Mara Voss|P|urn:other] paints. > urn:other
"""


def knowledge(folder, name, text):
    (folder / name).write_text(text)
    load(folder / "store", [str(folder / name)])
    with Store(folder / "store").read() as snapshot:
        yield snapshot.knowledge


@pytest.fixture(scope="module")
def yago(tmp_path_factory):
    rows = ("\t<" + line.replace(" ", ">\t<") + ">\t\n" for line in (FACTS + PARISIANS).strip().splitlines())
    yield from knowledge(tmp_path_factory.mktemp("yago"), "yagoFacts.tsv", "".join(rows))


@pytest.fixture
def medicine(tmp_path):
    turtle = """
        @prefix : <urn:med#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        :treats a owl:ObjectProperty ; rdfs:domain :Drug ; rdfs:range :Disease .
        :D1 a :Drug ; rdfs:label "zorvex" ; :treats :D2 .
        :D2 a :Disease ; rdfs:label "marsh fever" .
    """
    yield from knowledge(tmp_path, "medicine.ttl", turtle)


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_name_is_linked_only_when_sure(link, yago, case):
    text, expected = case.split(" > ")
    analysis = link(text, yago)
    assert [(analysis.entity(m).iri or "-").rpartition("/")[2] for m in analysis.mentions] == expected.split()


def test_the_kb_settles_the_type(link, yago):
    (entity,) = link("[Mara Voss|] paints. She is good.", yago).entities
    assert [entity.type, *(mention.kind for mention in entity.mentions)] == ["PER", "name", "pronoun"]


def test_lower_case_names_link_to_a_users_own_classes(link, medicine):
    analysis = link("[Zorvex|] is sold widely. The drug does nothing for [marsh fever|].", medicine)
    assert [(e.iri, len(e.mentions)) for e in analysis.entities] == [("urn:med#D1", 2), ("urn:med#D2", 1)]
    assert [medicine.ontology.classes[e.type] for e in analysis.entities] == [
        "urn:med#Drug",
        "urn:med#Disease",
    ]
