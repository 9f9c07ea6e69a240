import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

SAME = [
    ("[Norvik Tools Ltd.|O]", "[Norvik Tools|O]", "[NORVIK TOOLS LIMITED|O]"),
    ("[Pike & Lund, Inc.|O]", "[Pike and Lund|O]"),
    ("[The Farmers Party|O]", "[Farmers Party|O]", "[Danish Farmers Party|O]"),
    ("[A.F.C. Tarvel|O]", "[Tarvel Football Club|O]", "[Tarvel|O]"),
    ("[Halden Group|O]", "[Halden|O]"),
    ("[Baltic Chess League|O]", "[Baltic Chess League|M]"),
    ("[U.N.|O]", "[United Nations|O]"),
    ("[U.S. Tide Office|O]", "[United States Tide Office|O]"),
    ("[Bombay|L]", "[Mumbai|L]"),
    ("[Ministry of Fisheries|O]", "[Fisheries Ministry|O]"),
    ("[St. Brannock|L]", "[Saint Brannock|L]"),
    ("[Coastal Pilots Agency|O] (<alias> [CPA|O])", "[CPA|O]"),
    ("[Coastal Pilots Agency|O] in <isLocatedIn> [Kiel|L]", "[CPA|O] in <isLocatedIn> [Kiel|L]"),
    ("[Norvik Tools|O] in <isLocatedIn> [Kiel|L]", "[Norvik|O] in <isLocatedIn> [Kiel|L]"),
    ("[Norvik Tools|O], once <alias> [Pike Castings|O]", "[Pike Castings|O]", "[Norvik Tools|O]"),
    ("[Dr Mara Voss]", "[Mara Voss]", "[Mara K. Voss]", "[Mara Katrin Voss]"),
    ("[William Reyle]", "[Bill Reyle]"),
    (
        "[Mara Voss] of <worksAt> [Norvik|O]",
        "[M. Voss] of <worksAt> [Norvik|O]",
        "[Voss] of <worksAt> [Norvik|O]",
    ),
    ("[Abdullah Tarzani]", "[Abdulah Tarzani]"),
    ("President [Ivo Tarzani]", "President [Tarzani]"),
    ("The singer [Zelika]", "[Zelika], a singer,"),
    ("[Mara Voss] of <worksAt> [Norvik|O]", "[Mara Voss] of <worksAt> [Halden|O]"),
    ("[Mara Voss] of <wasBornIn> [Lyon|L]", "[Mara Voss] of <wasBornIn> [Kiel|L]"),
    ("[Salem|L], Oregon", "[Salem|L], United States", "[Salem|L]"),
    ("[Salem|L], Oregon", "[Salem|L], Ohio and Texas"),
    ("[Peru|L], Texas and Chile", "[Peru|L]", "[Peru|L|Peru national football team]"),
    ("The town of [Salem|L]", "[Salem|L], Essex, near [Essex|L]"),
    ("[the composer|P|Ivo Brandt]", "[Brandt|P|Ivo Brandt#Life]", "[Ivo Brandt]"),
    ("[Mara Voss|P|yago:Mara] of <worksAt> [Norvik|O]", "[Mara Voss] of <worksAt> [Norvik|O]"),
    ("[Sorrel blight|Disease]", "[sorrel blight|Disease]"),
]
APART = [
    ("[Mara Voss] born <wasBornOnDate> [1921]", "[Mara Voss] born <wasBornOnDate> [1960]", "[Mara Voss]"),
    ("[Mara Voss] died <diedOnDate> [1921]", "[Mara Voss] born <wasBornOnDate> [1960]"),
    ("The goalkeeper [Mara Voss]", "[Mara Voss], a dental nurse,"),
    ("[Mara Voss]", "[Marek Voss]", "[M. Voss]"),
    ("[Ivo K. Brandt]", "[Ivo L. Brandt]", "[Ivo Brandt]"),
    ("[Ivo Brandt Jr.]", "[Ivo Brandt]"),
    ("[Ivo Karl Brandt] met [Ivo Brandt]", "[Ivo Brandt]"),
    ("[Brandt]", "[Brandt]", "[Ivo Brandt]"),
    ("[William Smith]", "[Bill Smith]"),
    ("[Salem|L], Oregon", "[Salem|L], Massachusetts", "[Salem|L] in India", "[Salem|L]"),
    ("the Texas town of [Paris|L]", "[Paris|L]"),
    ("the Ohio town of [Texas|L]", "[Texas|L]"),
    ("[Peru|L], Indiana", "[Peru|L]"),
    ("[Georgia|L] lies north of [Florida|L]", "[Georgia|L] lies north of [Armenia|L]"),
    ("[Apple|O|Apple Inc.]", "[Apple|O|Apple]"),
    ("[Tarvel|L]", "[Tarvel|O]", "[Tarvel|M] by <author> [Ivo Brandt]"),
    ("[Dock Council|O] or <alias> [DC|O]", "[DC|O]"),
    ("[Harbour Bank|O] of <isLocatedIn> [Kiel|L]", "[Harbour Bank|O] of <isLocatedIn> [Cork|L]"),
    ("[Danish Farmers Party|O]", "[Irish Farmers Party|O]", "[Farmers Party|O]"),
    ("Kenya's [Green Party|O]", "the German [Green Party|O]"),
    ("[Norvik GmbH|O]", "[Norvik Inc.|O]"),
    ("[Norvik Tools|O]", "[Norvik Foods|O]", "[Norvik|O]"),
    ("[Coastal Pilots Agency|O] (<alias> [CPA|O])", "[Cork Port Authority|O] (<alias> [CPA|O])", "[CPA|O]"),
    ("[Mercury|M|Mercury (planet)]", "[Mercury|M|Mercury (element)]"),
    ("[Mara Voss|P|yago:Mara]", "[Mara Voss]"),
    ("[C++|M]", "[C#|M]", "[C|M]"),
    ("[Sorrel|Plant]", "[Sorrel|Disease]"),
]


@pytest.mark.parametrize("texts", SAME, ids=" / ".join)
def test_these_are_one(resolve, texts):
    assert len(set(resolve(texts).iris)) == 1


@pytest.mark.parametrize("texts", APART, ids=" / ".join)
def test_these_stay_apart(resolve, texts):
    assert len(set(resolve(texts).iris)) == len(texts)


def test_an_iri_has_the_plain_name_and_what_tells_namesakes_apart(resolve):
    texts = ["[Paris|L], Texas", "[Paris|L], France", "[Paris|L]", "[Paris|L] lies near [Texas|L]"]
    assert resolve(texts).iris == ["loc/paris-texas", "loc/paris", "loc/paris", "loc/paris"]
    texts = ["[Salem|L], Oregon", "[Salem|L], Ohio", "[Salem|L] is warm for [Ohio|L]", "[Salem|L]"]
    assert resolve(texts).iris == ["loc/salem-oregon", "loc/salem-ohio", "loc/salem-ohio", "loc/salem"]
    assert set(resolve(["[The Norvik Group Ltd|O]", "[Norvik Group|O]"]).iris) == {"org/norvik_group"}
    assert set(resolve(["[Mara Katrin Voss]", "[Mara Voss]"]).iris) == {"per/mara_voss"}
    assert resolve(APART[0]).iris == ["per/mara_voss-born-1921", "per/mara_voss-born-1960", "per/mara_voss"]


def test_doubts_become_suggestions_and_certainties_do_not(resolve):
    assert resolve(["[Mara Voss]", "[M. Voss]"]).reasons == ["an initial for the given name"]
    assert resolve(APART[2]).reasons == ["the same name; against: calling"]
    assert resolve(APART[0][:2]).reasons == []
    assert resolve(APART[0]).reasons == ["the same name; it fits another as well"] * 2


def test_many_namesakes_are_each_found_by_their_own_evidence(resolve):
    iris = resolve(
        [
            f"[{name}] born <wasBornOnDate> [{year}]"
            for name in ("Mara Voss", "Dr Mara Voss")
            for year in range(1900, 1940)
        ]
    ).iris
    assert iris[:40] == iris[40:]
    assert len(set(iris)) == 40


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"AÉ1.&-'(), ", "The ", "Mr ", "Jr", "Ltd", "FC", "of ", "and ", "US "]), min_size=1
    )
)
def test_any_name_is_one_with_itself(resolve, pieces):
    for kind in "POL":
        assert len(set(resolve([f"[{''.join(pieces)} |{kind}]"] * 2).iris)) == 1


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(SAME + APART), min_size=1, max_size=4), st.data())
def test_the_order_of_documents_does_not_matter(resolve, cases, data):
    texts = [text for case in cases for text in case]
    first, second = resolve(texts), resolve(texts, data.draw(st.permutations(range(len(texts)))))
    assert (first.iris, first.reasons) == (second.iris, second.reasons)
