import json
import subprocess
import sys
from dataclasses import replace

import pytest

from kbpop.plugin import KbpopError
from kbpop_kernels import classifier, exact
from kbpop_kernels.extractors import Ck1, Csk

YAGO = "http://yago-knowledge.org/resource/"
BORN = frozenset({f"{YAGO}wasBornIn"})
BOTH = "[0PER {}] was born and died in [1LOC {}]."


@pytest.fixture(scope="module")
def training(examples):
    return examples(times=6)


@pytest.fixture(scope="module")
def unseen(examples):
    return examples(seed=1)


@pytest.fixture(scope="module")
def csk(training, kb):
    extractor = Csk()
    extractor.fit(training, kb)
    return extractor


@pytest.mark.parametrize("kind", [Ck1, Csk])
@pytest.mark.parametrize("settings", [{}, {"exact": True}, {"typed_markers": True, "alpha": 0.5, "decay": 1}])
def test_it_learns_and_a_saved_model_makes_the_same_claims(
    kind, settings, training, unseen, kb, found, tmp_path
):
    trained, loaded = kind(**settings), kind()
    trained.fit(training, kb)
    assert found(trained, unseen) == [example.facts for example in unseen]
    assert trained.relations == [f"{YAGO}diedIn", f"{YAGO}wasBornIn"]
    trained.save(tmp_path)
    loaded.load(tmp_path)
    analyses = [example.analysis for example in unseen]
    assert loaded.extract(analyses, kb.ontology) == trained.extract(analyses, kb.ontology)


def test_the_papers_kernels_alone_give_much_the_same_confidence_in_both_forms(training, unseen, kb):
    confidences = []
    for is_exact in (False, True):
        extractor = Csk(exact=is_exact, context=0, topic_pairs=False, cost=1.0, epochs=20)
        extractor.fit(training, kb)
        claims = extractor.extract([example.analysis for example in unseen], kb.ontology)
        confidences.append([c.confidence for own in claims for c in own if c.confidence > 0.5])
    assert len(confidences[0]) == 5
    assert confidences[0] == pytest.approx(confidences[1], abs=0.05)


def test_claims_do_not_depend_on_the_batch(csk, unseen, parse, kb):
    analyses = [parse(""), *(example.analysis for example in unseen), parse("No name is here.")]
    alone = [csk.extract([analysis], kb.ontology)[0] for analysis in analyses]
    assert csk.extract(analyses, kb.ontology) == alone
    assert csk.extract([], kb.ontology) == []
    assert all(0 < claim.confidence < 1 for claims in alone for claim in claims)


def test_claims_do_not_depend_on_how_many_pairs_are_classified_at_once(csk, unseen, kb, monkeypatch):
    analyses = [example.analysis for example in unseen]
    at_once = csk.extract(analyses, kb.ontology)
    monkeypatch.setattr(classifier, "_CHUNK_PAIRS", 2)
    assert csk.extract(analyses, kb.ontology) == at_once


def test_a_pair_with_an_entity_that_the_kb_lacks_is_no_negative(examples, kb, found):
    story, distant = "[0PER {}] was born in [1LOC {}].", {"scope": BORN, "distant": True}
    stated = examples({story: ["0 wasBornIn 1"]}, times=4, **distant)
    known = examples({story: []}, times=150, seed=1, **distant)
    unknown = [
        replace(x, analysis=replace(a, entities=(replace(a.entities[0], iri=None), a.entities[1])))
        for x in known
        for a in [x.analysis]
    ]
    learned = []
    for silent in known, unknown:
        extractor = Csk()
        extractor.fit(stated + silent, kb)
        learned.append(found(extractor, examples({story: []}, seed=2)) != [set()])
    assert learned == [False, True]


def test_the_single_winner_drops_a_second_relation(csk, examples, found, monkeypatch):
    both = examples({BOTH: []})
    assert len(found(csk, both)[0]) == 2
    monkeypatch.setattr(csk, "single_winner", True)
    assert len(found(csk, both, threshold=0)[0]) == 1


def test_types_that_the_ontology_forbids_get_no_claim(csk, examples, found):
    untyped, wrong = examples({"[0 {}] was born in [1 {}].": [], "[0ORG {}] was born in [1LOC {}].": []})
    assert found(csk, [untyped], threshold=0) != [set()]
    assert found(csk, [wrong], threshold=0) == [set()]


def test_a_fact_is_learned_from_the_sentence_that_states_it(examples, kb, found):
    stated, visited = "[0PER {0}] was born in [1LOC {1}].", "[0PER {0}] toured [1LOC {1}]."
    training = examples({f"{stated} {visited}": ["0 wasBornIn 1"], stated: ["0 wasBornIn 1"]}, times=12)
    training += examples({visited: []}, times=3, seed=1)
    learned = []
    for multi_instance in (True, False):
        extractor = Csk(multi_instance=multi_instance)
        extractor.fit(training, kb)
        learned.append(
            [bool(facts) for facts in found(extractor, examples({stated: [], visited: []}, seed=2))]
        )
    assert learned == [[True, False], [True, True]]


@pytest.mark.parametrize(
    ("fields", "unsure", "still_found"),
    [
        ({"complete": BORN}, False, False),
        ({"complete": BORN}, True, True),
        ({"scope": BORN}, False, True),
        ({"scope": frozenset()}, False, True),
    ],
)
def test_a_missing_fact_counts_only_as_far_as_it_is_known_to_be_false(
    fields, unsure, still_found, examples, kb, found
):
    story = {"[0PER {}] was born in [1LOC {}].": ["0 wasBornIn 1"]}
    silent = [
        replace(example, facts=frozenset(), unsure=example.facts if unsure else frozenset())
        for example in examples(story, times=24, seed=1, **fields)
    ]
    extractor = Csk()
    extractor.fit(examples(story, times=8) + silent, kb)
    assert (found(extractor, examples(story, seed=2)) != [set()]) == still_found


def test_a_model_keeps_to_its_number_of_weights(training, unseen, kb, found, csk, tmp_path):
    small = Csk(weights=2000)
    small.fit(training, kb)
    assert found(small, unseen) == [example.facts for example in unseen]
    sizes = []
    for extractor in (small, csk):
        extractor.save(tmp_path)
        sizes.append((tmp_path / "weights.npz").stat().st_size)
    assert sizes[0] < min(12_000, sizes[1] / 2)


@pytest.mark.parametrize(
    "settings", [{"alpha": 1.5}, {"decay": 0}, {"cost": 0}, {"context": -1}, {"epochs": 0}]
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(KbpopError, match=f"csk.{next(iter(settings))} must"):
        Csk(**settings)


def test_training_that_cannot_work_says_why(training, kb, tmp_path, monkeypatch):
    with pytest.raises(KbpopError, match="no example has a fact"):
        Csk().fit([replace(example, facts=frozenset()) for example in training], kb)
    with pytest.raises(KbpopError, match="cannot export"):
        Csk(export=str(tmp_path / "absent" / "pairs")).fit(training, kb)
    with pytest.raises(KbpopError, match="both positive and negative"):
        Csk(exact=True).fit(training[:2], kb)
    monkeypatch.setattr(exact, "MAX_PAIRS", 10)
    with pytest.raises(KbpopError, match="up to 10 pairs"):
        Csk(exact=True).fit(training, kb)


def test_absent_damaged_or_newer_weights_are_refused(csk, kb, tmp_path):
    with pytest.raises(KbpopError, match="no weights"):
        Csk().extract([], kb.ontology)
    csk.save(tmp_path)
    weights, description = tmp_path / "weights.npz", tmp_path / "classifier.json"
    whole = weights.read_bytes()
    for damaged in (b"", whole[:500], whole[:200] + bytes(200) + whole[400:]):
        weights.write_bytes(damaged)
        with pytest.raises(KbpopError, match="cannot read the weights"):
            Csk().load(tmp_path)
    description.write_text(json.dumps({"format": 99}))
    with pytest.raises(KbpopError, match="newer release"):
        Csk().load(tmp_path)


def test_listing_the_plugins_imports_nothing_heavy():
    program = "import sys, kbpop_kernels; kbpop_kernels.kbpop_extractors(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
