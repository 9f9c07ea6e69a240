import pytest

from kbpop import KnowledgeBase
from tests.store.world import world

__all__ = ["world"]


@pytest.fixture
def kb(world):
    """A store with a known claim, a conflict, a weak claim and some new ones."""
    world.load("""
        yago:Mara_Voss rdfs:label "Mara Voss"@en ; yago:wasBornIn yago:Lyon ; yago:isCitizenOf yago:France .
        yago:Lyon rdfs:label "Lyon"@en . yago:Paris rdfs:label "Paris"@en .
        yago:France rdfs:label "France"@en .
    """)
    world.write(
        life="Mara Voss was born in Lyon. She died in Turin (80). She married Tomas Reyle (60).",
        rumour="Mara Voss was born in Paris. Tom Rile lives in Oslo (30). Tom Rile was born in 1918.",
    ).ingest()
    return KnowledgeBase(world.store.path, reviewer="Ann")
