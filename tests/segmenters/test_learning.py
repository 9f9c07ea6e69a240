from dataclasses import replace

import pytest

from benchmarks.paper_2004 import entity_f1
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import KbpopError
from kbpop.registry import Registry
from kbpop.training.conll import read_conll
from kbpop_segmenters.recognisers import Crf, HmmVp1, HmmVp4, Smm

EMPTY = empty_knowledge()
LEARNERS = [Smm, HmmVp1, HmmVp4, Crf]
TEMPLATES = [
    "[PER:{} {}] was born in [LOC:{}] in [TIME:1921].",
    "The firm [ORG:{} Instruments of {}] hired [PER:{} {} {}].",
    "Prices rose again last week. She then moved to [LOC:{} {}].",
]


@pytest.fixture(scope="module")
def lessons(examples, invent):
    return examples([text for template in TEMPLATES for text in invent(template, 25)])


@pytest.fixture(scope="module", params=LEARNERS)
def trained(request, lessons):
    recogniser = request.param()
    recogniser.fit(lessons, EMPTY)
    return recogniser


def fitted(recogniser, lessons):
    recogniser.fit(lessons, EMPTY)
    return recogniser


def test_finds_new_names_and_leaves_literals(trained, invent, mark_up):
    for template in TEMPLATES:
        (text,) = invent(template, 1, seed=1)
        assert mark_up(trained, text) == text.replace("[TIME:1921]", "1921")


def test_a_document_is_read_the_same_in_any_batch(trained, examples, lessons):
    odd = ["", " ", "Voss", "(VOSS) he", "İSTANBUL ß 東京 🙂", "of the " * 300]
    batch = [e.analysis for e in [*examples(odd), *lessons[::9], *examples(odd)]]
    together = trained.recognise(batch, EMPTY)
    assert together == [trained.recognise([analysis], EMPTY)[0] for analysis in batch]
    assert any(together)
    assert trained.recognise([], EMPTY) == []


def test_training_is_repeatable_and_survives_saving(trained, lessons, tmp_path):
    for name, recogniser in (("one", trained), ("other", fitted(type(trained)(), lessons))):
        (tmp_path / name).mkdir()
        recogniser.save(tmp_path / name)
    for file in (tmp_path / "one").iterdir():
        assert file.read_bytes() == (tmp_path / "other" / file.name).read_bytes()
    loaded = type(trained)()
    loaded.load(tmp_path / "one")
    batch = [example.analysis for example in lessons]
    assert loaded.recognise(batch, EMPTY) == trained.recognise(batch, EMPTY)


@pytest.mark.parametrize("learner", LEARNERS)
def test_unmarked_and_untyped_names_are_not_learnt_as_other(learner, examples, invent, mark_up):
    marked = "He met [PER:{} {}] in [LOC:{}]."
    vague = invent("He met [unmarked:{} {}] in [:{}].", 60) + invent("He met [:{} {}] in [unmarked:{}].", 60)
    recogniser = fitted(learner(), examples(vague + invent(marked, 10), distant=True))
    (text,) = invent(marked, 1, seed=1)
    assert mark_up(recogniser, text) == text


def test_a_kb_without_classes_gives_untyped_names(examples, invent, mark_up):
    template = "He met [:{} {}] in the park."
    (text,) = invent(template, 1, seed=1)
    assert mark_up(fitted(Smm(), examples(invent(template, 10), distant=True)), text) == text


@pytest.mark.parametrize("learner", LEARNERS)
def test_labelled_conventions_win_over_distant_ones(learner, examples, invent, mark_up):
    distant = examples(invent("They met at the [ORG:{}] Hotel today.", 100), distant=True)
    template = "They met at the [LOC:{} Hotel] today."
    (text,) = invent(template, 1, seed=1)
    assert mark_up(fitted(learner(), examples(invent(template, 15)) + distant), text) == text


def test_finds_lower_case_names_that_the_kb_lacks(examples, invent, mark_up):
    templates = ["The patients were given {} for the pain.", "A dose of {} lowered the fever."]
    names = [name.lower() for name in invent("{}", 40)]
    listed = [f"[Drug:{name}]" if n % 3 == 0 else name for n, name in enumerate(names[:30])]
    texts = [template.format(name) for template in templates for name in listed] * 2
    recogniser = fitted(Smm(), examples(texts, distant=True))
    wanted = [template.format(f"[Drug:{name}]") for template in templates for name in names[20:]]
    assert sum(mark_up(recogniser, text) == text for text in wanted) >= 0.9 * len(wanted)


def test_talk_of_business_nearby_makes_an_unknown_name_a_firm(examples, invent, mark_up):
    firm, town = "The %s fell. They spoke of [ORG:{}] again.", "The %s fell. They spoke of [LOC:{}] again."
    templates = [firm % noun for noun in ("shares", "profits")] + [town % noun for noun in ("rain", "leaves")]
    recogniser = fitted(Smm(), examples([text for template in templates for text in invent(template, 20)]))
    for template in (firm % "earnings", town % "snow"):
        (text,) = invent(template, 1, seed=1)
        assert mark_up(recogniser, text) == text


def test_learns_a_dozen_labels_from_a_hundred_real_sentences(data):
    lessons, unseen = (
        read_conll(data / "ner" / f"crossner-literature-{part}") for part in ("train.conll", "dev.conll.gz")
    )
    found = fitted(Smm(), lessons).recognise([example.analysis for example in unseen], EMPTY)
    assert entity_f1(found, unseen) >= 40


def test_only_smm_and_hmm_vp4_part_neighbouring_names(examples, invent, mark_up):
    template = "They gave [PER:{}] [PER:{}] back."
    (text,) = invent(template, 1, seed=1)
    lessons = examples(invent(template, 20))
    assert [mark_up(fitted(learner(), lessons), text) for learner in (Smm, HmmVp4, HmmVp1)] == [
        text,
        text,
        text.replace("] [PER:", " "),
    ]


def test_longest_bounds_a_segment(lessons):
    batch = [example.analysis for example in lessons]
    found = fitted(Smm(longest=2), lessons).recognise(batch, EMPTY)
    assert max(len(a.tokens.covering(m)) for a, own in zip(batch, found, strict=True) for m in own) == 2


def test_a_second_order_sees_past_the_last_label(examples, mark_up):
    """Every third word is a name, and the words are all alike."""
    text = " ".join(["[X:la] la la"] * 5)
    lesson = examples([text])[0]
    one_sentence = replace(lesson.analysis, tokens=replace(lesson.analysis.tokens, bounds=(0, 15)))
    gold = list(lesson.analysis.mentions)
    for order in (1, 2):
        recogniser = fitted(
            HmmVp1(order=order, features="paper", dropout=0, epochs=50),
            [replace(lesson, analysis=one_sentence)],
        )
        assert (recogniser.recognise([one_sentence], EMPTY) == [gold]) == (order == 2)


def test_too_many_states_are_refused(examples):
    with pytest.raises(KbpopError, match="order 3 is too high"):
        Smm(order=3).fit(examples([f"They met [T{n}:Voss]." for n in range(20)]), EMPTY)


def test_nothing_to_learn_is_an_error(examples):
    with pytest.raises(KbpopError, match="no names to learn from"):
        Smm().fit(examples(["It rained in [TIME:1921]."]), EMPTY)


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [("smm", "dictionary", "fuzzy"), ("smm", "k", 0), ("hmm-vp4", "order", 9), ("crf", "hide", 1.5)],
)
def test_a_bad_setting_is_named(name, setting, value):
    with pytest.raises(KbpopError, match=f"{name}.{setting} .*{value}"):
        Registry().create("recogniser", name, {setting: value})
