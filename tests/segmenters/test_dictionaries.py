import pytest

from kbpop.kb.index import empty_knowledge
from kbpop.plugin import KbpopError
from kbpop_segmenters.recognisers import Crf, HmmVp1, HmmVp4, LookUp, Smm


@pytest.fixture(scope="module")
def kb(knowledge):
    return knowledge(
        PER=["Mara Voss", "Will"],
        ORG=["Halden Instruments Inc.", "Bank of Lyon", "Macy's", "Spring", "eBay"],
        LOC=["Lyon", "Zürich"],
    )


@pytest.mark.parametrize(
    "text",
    [
        "[PER:Mara Voss] left the [ORG:Bank of Lyon] for [LOC:Zurich].",
        "She ran [ORG:Halden Instruments Inc.] and [ORG:Macy’s] from [LOC:LYON], and sold on [ORG:eBay].",
        "Will they come in the spring?",
        "They wrote to Mara. Voss did not answer.",
        "They told Mara that old Voss had left.",
    ],
)
def test_look_up_takes_the_longest_names_as_they_are_capitalised(kb, mark_up, text):
    assert mark_up(LookUp(), text, kb) == text


def test_look_up_by_class_and_in_any_case(kb, mark_up):
    for recogniser, text in [
        (LookUp(classes=("LOC",)), "Mara Voss left the Bank of [LOC:Lyon]."),
        (LookUp(any_case=True), "They came in the [ORG:spring]."),
    ]:
        assert mark_up(recogniser, text, kb) == text


def test_an_unknown_class_is_named(kb, mark_up, examples):
    message = "classes takes .*PER.*, not 'Person'"
    with pytest.raises(KbpopError, match=message):
        mark_up(LookUp(classes=("Person",)), "Text.", kb)
    with pytest.raises(KbpopError, match=message):
        Smm(classes=("Person",)).fit(examples(["[PER:Voss] left."]), kb)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_word_list_as_people_save_it(tmp_path, mark_up, encoding):
    (tmp_path / "list.txt").write_bytes(
        'Zoë Müller-Voss \r\n\r\n"Ann Lee"\r\n---\r\nred tape'.encode(encoding)
    )
    text = "[Thing:Zoë Müller-Voss] and [Thing:Ann Lee] cut the [Thing:red tape] for Ann."
    assert mark_up(LookUp(word_lists=(f"Thing={tmp_path}/list.txt",)), text) == text


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("{}/empty.txt", "TYPE=FILE"),
        ("X={}/absent.txt", "absent.txt: cannot read"),
        ("X={}/empty.txt", "empty.txt: no names"),
    ],
)
def test_a_bad_word_list_is_named(tmp_path, mark_up, setting, message):
    (tmp_path / "empty.txt").write_text("\n\n")
    with pytest.raises(KbpopError, match=message):
        mark_up(LookUp(word_lists=(setting.format(tmp_path),)), "Text.")


@pytest.fixture(scope="module")
def names(invent):
    """Only a dictionary can tell these types apart."""
    return {type_: invent("{} {}", 80, seed=type_) for type_ in ("PER", "ORG")}


def sentences(names, part, spell=str):
    return [
        f"They spoke of [{type_}:{spell(name)}] again." for type_, own in names.items() for name in own[part]
    ]


def share_right(recogniser, examples, kb):
    found = recogniser.recognise([example.analysis for example in examples], kb)
    return sum(tuple(own) == e.analysis.mentions for own, e in zip(found, examples, strict=True)) / len(
        examples
    )


@pytest.fixture(scope="module")
def names_kb(knowledge, names):
    return knowledge(**names)


@pytest.mark.parametrize("learner", [Smm, HmmVp1, HmmVp4, Crf])
def test_one_model_gains_from_a_kb_and_works_without(learner, names, names_kb, examples):
    recogniser, unseen = learner(), examples(sentences(names, slice(60, None)))
    recogniser.fit(examples(sentences(names, slice(60))), names_kb)
    assert share_right(recogniser, unseen, names_kb) >= 0.9
    assert share_right(recogniser, unseen, empty_knowledge()) < 0.75
    found = recogniser.recognise([example.analysis for example in unseen], empty_knowledge())
    assert sum(bool(own) for own in found) == len(unseen)


@pytest.mark.parametrize("learner", [Smm, HmmVp4])
def test_the_papers_binary_features_use_the_kb(learner, names, names_kb, examples):
    recogniser = learner(features="paper")
    recogniser.fit(examples(sentences(names, slice(60))), names_kb)
    assert share_right(recogniser, examples(sentences(names, slice(60, None))), names_kb) >= 0.9


@pytest.mark.parametrize("learner", [Smm, HmmVp4])
def test_only_distance_features_see_through_misspellings(learner, names, names_kb, examples):
    def misspelt(name):
        return " ".join(word[:5] + word[6:] for word in name.split())

    lessons, unseen = (examples(sentences(names, part, misspelt)) for part in (slice(60), slice(60, None)))
    for dictionary in ("none", "binary", "distance"):
        recogniser = learner(dictionary=dictionary, features="paper")
        recogniser.fit(lessons, names_kb)
        assert (share_right(recogniser, unseen, names_kb) >= 0.85) == (dictionary == "distance")


def test_a_model_keeps_its_word_lists_unless_given_others(names, examples, tmp_path):
    for type_, own in names.items():
        (tmp_path / type_).write_text("\n".join(own))
    lists, kb = (f"PER={tmp_path}/PER", f"ORG={tmp_path}/ORG"), empty_knowledge()
    recogniser, unseen = Smm(word_lists=lists), examples(sentences(names, slice(60, None)))
    recogniser.fit(examples(sentences(names, slice(60))), kb)
    recogniser.save(tmp_path)

    swapped = Smm(word_lists=(f"PER={tmp_path}/ORG", f"ORG={tmp_path}/PER"))
    swapped.load(tmp_path)
    assert share_right(swapped, unseen, kb) <= 0.1
    for type_ in names:
        (tmp_path / type_).unlink()
    same = Smm(word_lists=lists)
    same.load(tmp_path)
    assert share_right(same, unseen, kb) >= 0.9
