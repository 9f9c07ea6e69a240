"""The pieces that the zero-shot plugins are made of."""

from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpop.plugin import Claim, Mention, Relation
from kbpop.testing import analyse
from kbpop_transformer import MINILM_6, MINILM_NLI
from kbpop_transformer.network import pretrained_layers, pretrained_origin, quantised
from kbpop_transformer.pretrained import shared_pretrained
from kbpop_zeroshot.embedding import Embedder
from kbpop_zeroshot.inference import question
from kbpop_zeroshot.pairs import pairs
from kbpop_zeroshot.phrases import noun_phrases, without_overlap
from kbpop_zeroshot.regression import Regression, Rows, load, save


def test_the_shipped_graph_is_that_of_the_inference_models_layers():
    pytest.importorskip("onnx")
    pytest.importorskip("torch")
    from kbpop_transformer.graph import layers_graph

    model = shared_pretrained(MINILM_NLI)
    graph = layers_graph(quantised(pretrained_layers(model)), pretrained_origin(model))
    assert graph == (files("kbpop_zeroshot") / "layers.onnx").read_bytes()


def test_phrases_of_like_meaning_are_near():
    embedder = Embedder(MINILM_6)
    doctor, physician, ladder = embedder.phrases(["doctor", "a physician", "wooden ladder"])
    assert doctor @ physician > 0.7 > 0.3 > doctor @ ladder
    assert embedder.words([["Hello", "thermodynamically"], ["word"] * 300]).shape == (302, 384)


def test_a_noun_phrase_keeps_its_modifiers_but_not_its_determiner(parse):
    analysis = parse("The new hand-made garden tools need several coats of oil.")
    spans = (Mention(span.start, span.end) for span in noun_phrases(analysis.tokens))
    assert [analysis.text(m) for m in without_overlap(spans, 99)] == [
        "hand-made garden tools",
        "coats",
        "oil",
    ]


def test_a_pronoun_is_read_as_its_name():
    analysis = analyse("[Mara Voss|PER] is a painter. Her studio is in [Lyon|LOC].")
    her, lyon = analysis.by_sentence[1]
    asked = question(analysis, Claim(her, "r", lyon, 0), Relation("r", "works in"))
    assert asked == ("Mara Voss's studio is in Lyon.", "Mara Voss works in Lyon.")


def test_a_long_list_has_pairs_in_proportion_to_its_length():
    names = ", ".join(f"[Firm{a}{b}|ORG]" for a in "abcdef" for b in "klmnopqrst")
    analysis = analyse(f"We met {names}.")
    assert 30 <= len(list(pairs(analysis, lambda *_: True))) <= 5 * len(analysis.entities)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9))))
def test_only_what_overlaps_an_earlier_mention_is_dropped(spans):
    mentions = [Mention(start, start + length) for start, length in spans]
    kept = without_overlap(mentions, 40)
    assert all(sum(mention.overlaps(other) for other in kept) == 1 for mention in kept)
    assert all(any(mention.overlaps(other) for other in kept) for mention in mentions)
    assert set(mentions[:1]) <= set(kept)


def test_a_regression_corrects_only_what_its_examples_speak_of(tmp_path):
    def rows(*names):
        return Rows(
            np.zeros((len(names), 1)), [{name: 1.0} for name in names], np.tile([0.0, 2.0], (len(names), 1))
        )

    save([{"one": Regression.fit(rows(*["dream"] * 30), np.tile([1.0, 0.0], (30, 1)), 1.0)}], tmp_path)
    dream, other = load(tmp_path)[0]["one"].logits(rows("dream", "other")) @ (-1, 1)
    assert dream < -2
    assert other == 2
