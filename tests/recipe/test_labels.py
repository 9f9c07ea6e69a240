import re

import pytest

from recipe import EMPTY
from recipe.files import LABELS, read_lines
from recipe.implied import IMPLIES, with_implied
from recipe.records import with_texts
from recipe.sources import is_audited

NAMES = {relation.name for relation in EMPTY.ontology.relations.values()}
ON_SHARED_TEXT = sorted(path for path in LABELS.glob("*.jsonl.gz") if not path.name.startswith("written"))
TYPES = {"firm": "ORG", "ana": "PER", "lyon": "LOC", "france": "LOC"}


def implied(*facts):
    listed = [dict(zip(("subject", "relation", "object", "evidence"), fact, strict=True)) for fact in facts]
    added = with_implied(listed, TYPES)[len(facts) :]
    return {" ".join((f["subject"], f["relation"], f["object"])) + "?" * ("optional" in f) for f in added}


def test_a_narrow_relation_implies_the_wider_ones():
    assert implied(("firm", "founder", "ana", [[0, 9]])) == {"ana created firm"}
    assert implied(("ana", "isLeaderOf", "firm", [[0, 9]])) == {
        "ana worksAt firm?",
        "ana isAffiliatedTo firm?",
    }


@pytest.mark.parametrize(("second", "mark"), [([[0, 9]], ""), ([[10, 19]], "?")])
def test_a_wider_place_is_stated_only_by_one_sentence(second, mark):
    found = implied(("firm", "headquarters", "lyon", [[0, 9]]), ("lyon", "isLocatedIn", "france", second))
    assert found == {"firm isLocatedIn lyon", f"firm isLocatedIn france{mark}", "firm headquarters france?"}


def test_the_guide_and_the_implications_name_real_relations():
    guide = set(re.findall(r"`(\w+)`", (LABELS / "guide.md").read_text(encoding="utf-8")))
    assert guide - NAMES == {"start", "end", "at", "ended", "role"}
    assert {sign.lstrip("?~") for name, own in IMPLIES.items() for sign in (name, *own)} <= NAMES


@pytest.mark.parametrize("path", ON_SHARED_TEXT, ids=lambda path: path.name)
def test_labels_hold_no_text_and_keep_clear_of_the_audited_documents(path):
    for record in read_lines(path):
        assert record.keys() <= {"id", "source", "document", "parts", "entities", "facts", "claims"}
        assert not is_audited(record["document"])


def test_labels_point_at_names(data):
    records = list(with_texts(read_lines(LABELS / "passages-wikinews.jsonl.gz"), data, "wikinews"))
    people = [r["text"][e["mentions"][0][0]] for r in records for e in r["entities"] if e["type"] == "PER"]
    assert sum(map(str.isupper, people)) > 0.97 * len(people) > 500
