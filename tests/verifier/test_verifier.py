"""A tiny verifier is trained for real, on a language of a few sentences."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpop.kb.index import empty_knowledge
from kbpop.plugin import TIME, Claim, Example, Judgement, KbpopError, Ontology, Qualifiers, Relation, Span
from kbpop.testing import analyse
from kbpop.testing.samples import analyse_all
from kbpop_transformer.network import Network
from kbpop_transformer.pretrained import shared_pretrained
from kbpop_verifier.evidence import chosen_tokens, evidence
from kbpop_verifier.qualifiers import periods
from kbpop_verifier.verifier import LargeVerifier, SmallVerifier
from tests.encoder.conftest import bert

__all__ = ["bert"]

ONTOLOGY = Ontology("test", {name: Relation(name, name) for name in ("founded", "born", "other")}, {})
# A wording, the relation that it states, and the slots that its years fill.
LANGUAGE = {
    "[{0}|PER] founded [Z{1}|ORG] in {2}.": ("founded", ["start"]),
    "In {2} and later, [{0}|PER] founded [Z{1}|ORG].": ("founded", []),
    "[{0}|PER] was born in [Z{1}|LOC].": ("born", []),
    "[{0}|PER] moved to [Z{1}|LOC].": (None, []),
}


def examples(copies, seed):
    draw, forms = random.Random(seed), list(LANGUAGE) * copies
    names = lambda: "".join(draw.sample("aeiklmnorstu", 3)).title()  # noqa: E731
    analyses = analyse_all([form.format(names(), names(), draw.randint(1900, 2000)) for form in forms])
    return [judged(analysis, *LANGUAGE[form]) for analysis, form in zip(analyses, forms, strict=True)]


def judged(analysis, stated, slots):
    subject, object_ = (mention for mention in analysis.mentions if mention.type != TIME)
    located = tuple(zip(slots, (m for m in analysis.mentions if m.type == TIME), strict=False))
    claims = [Claim(subject, name, object_, 0.6) for name in ("founded", "born")]
    judgements = [Judgement(c, 1, located, True) if c.relation == stated else Judgement(c, 0) for c in claims]
    return Example(analysis.with_claims(claims), judgements=tuple(judgements))


def trained(kind, **options):
    pytest.importorskip("onnx")
    pytest.importorskip("torch").set_num_threads(1)
    verifier = kind(batch=200, **options)
    verifier.fit(examples(20, 0), empty_knowledge(ONTOLOGY))
    return verifier


@pytest.fixture(scope="module")
def verifier(bert):
    return trained(SmallVerifier, pretrained=bert, epochs=9, learning_rate=4e-3)


def assert_learnt(verifier):
    unseen = examples(2, 1)
    for example, claims in zip(unseen, verifier.verify([e.analysis for e in unseen], ONTOLOGY), strict=True):
        assert [(c.relation, c.qualifiers.start) for c in claims if c.confidence > 0.5] == [
            (j.claim.relation, "".join(date.value.lexical for _, date in j.qualifiers))
            for j in example.judgements
            if j.truth
        ]


def test_it_tells_what_is_stated_and_finds_its_date(verifier):
    assert_learnt(verifier)


def test_adapters_learn_it_too_and_only_they_are_saved(bert, tmp_path):
    trained(LargeVerifier, pretrained=bert, epochs=16, learning_rate=6e-3, rank=8).save(tmp_path)
    assert not [name for name in Network.load(tmp_path).arrays if name.endswith("mix.weight")]
    (loaded := SmallVerifier()).load(tmp_path)
    assert_learnt(loaded)


def test_it_leaves_alone_what_is_sure_and_timeless_and_what_it_does_not_know(verifier):
    analysis = examples(1, 2)[-1].analysis
    sure, unknown = (
        replace(analysis.claims[1], confidence=0.99),
        replace(analysis.claims[0], relation="other"),
    )
    dated = replace(analysis.claims[0], confidence=0.99)
    [[first, second, read]] = verifier.verify([analysis.with_claims([sure, unknown, dated])], ONTOLOGY)
    assert (first, second) == (sure, unknown)
    assert read.confidence < 0.5


def test_it_needs_judged_claims(bert):
    pytest.importorskip("torch")
    with pytest.raises(KbpopError, match="no judged claims"):
        SmallVerifier(bert).fit([Example(analyse("[Ida|PER] left."))], empty_knowledge(ONTOLOGY))


def test_a_pronoun_is_read_with_the_name_that_it_stands_for():
    analysis = analyse("[Mara Voss|PER] is a pilot. The weather was bad. She was born in [Lyon|LOC].")
    she, lyon = analysis.by_sentence[2]
    read = [analysis.tokens.words[t] for t in chosen_tokens(analysis, Claim(she, "born", lyon, 1))]
    assert " ".join(read) == "Mara Voss is a pilot . She was born in Lyon ."


@settings(max_examples=12)
@given(st.integers(0, 150), st.integers(1, 60), st.integers(0, 300))
def test_an_input_always_fits_the_network(bert, gap, name, label):
    analysis = analyse(f"[{'Qzxw ' * name}Voss|PER] {'qzxw ' * gap}in [Lyon|LOC].")
    claim = Claim(analysis.mentions[0], "r", analysis.mentions[-1], 1)
    read = evidence(analysis, claim, Relation("r", "qzxw " * label), shared_pretrained(bert))
    assert len(read.input.pieces) == len(read.input.traits) <= 512
    assert len(read.input.wanted) == len(read.tokens) + 1


@pytest.mark.parametrize(
    ("slots", "expected"),
    [
        (["start", "end", "start", "end"], [("1990", "1994"), ("1998", "2002")]),
        (["start", "end", "start"], [("1990", "1994"), ("1998", "")]),
        (["end", "start"], [("", "")]),
    ],
)
def test_dates_are_paired_into_periods(slots, expected):
    analysis = analyse("[Ida|PER] was mayor of [Lyon|LOC] from 1990 to 1994 and from 1998 to 2002.")
    ida, lyon, *dates = analysis.mentions
    claim = Claim(ida, "r", lyon, 1, qualifiers=Qualifiers(ended=True))
    found = periods(analysis, Judgement(claim, 1, (*zip(slots, dates, strict=False), ("role", Span(8, 13)))))
    assert list(found) == [Qualifiers(start, end, ended=True, role="mayor") for start, end in expected]
