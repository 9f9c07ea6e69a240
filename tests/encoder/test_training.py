"""A tiny encoder is trained for real, on a language of a few sentences."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from kbpop.plugin import UNTYPED, Analysis, Example, Fact, KbpopError, Span
from kbpop_encoder import passes
from kbpop_encoder.encoder import Encoder
from kbpop_transformer.inputs import Input
from kbpop_transformer.network import Network
from kbpop_transformer.running import runner

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")
torch.set_num_threads(1)

from kbpop_encoder.targets import Bags  # noqa: E402
from kbpop_encoder.training import listing_loss  # noqa: E402
from kbpop_transformer.layers import TorchRunner  # noqa: E402

LIFE = {
    "[{0}|PER] was born in [Z{1}|LOC].": [(0, "bornIn", 1)],
    "[{0}|PER] moved to [Z{1}|LOC].": [],
    "[{0}|PER] was born in [1921|TIME].": [(0, "bornOn", 1)],
    "[{0}|PER] married [{1} {2}|PER].": [(0, "spouse", 1), (1, "spouse", 0)],
    "[Z{0}|LOC] is a town. [{1}|PER] grew up there.": [(1, "raisedIn", 0)],
}
TRADE = {
    "[{0}|Founder] founded [Z{1}|Firm].": [(1, "foundedBy", 0)],
    "[{0}|Founder] moved to [Z{1}|Firm].": [],
}
QUICK = {"learning_rate": 2e-3, "max_steps": 60}


@pytest.fixture(scope="module")
def examples(marked):
    def make(language, copies, seed=0):
        draw = random.Random(seed)
        forms = list(language) * copies
        words = [["".join(draw.sample("aeiklmnorstu", 4)).title() for _ in range(3)] for _ in forms]
        analyses = marked(*(form.format(*own) for form, own in zip(forms, words, strict=True)))
        scope = frozenset(relation for facts in language.values() for _, relation, _ in facts)
        return [
            Example(analysis, frozenset(map(Fact._make, language[form])), scope=scope, complete=scope)
            for analysis, form in zip(analyses, forms, strict=True)
        ]

    return make


@pytest.fixture(scope="module")
def kb(knowledge):
    return knowledge(["PER", "LOC"], ["bornIn", "bornOn", "spouse", "raisedIn"])


@pytest.fixture(scope="module")
def folder(bert, examples, kb, tmp_path_factory):
    encoder = Encoder(bert, keep=0.7, **QUICK)
    encoder.fit(examples(LIFE, 30), kb)
    encoder.save(folder := tmp_path_factory.mktemp("encoder"))
    return folder


@pytest.fixture
def encoder(folder):
    return loaded(folder)


def loaded(folder, **settings):
    encoder = Encoder(**settings)
    encoder.load(folder)
    return encoder


def bare(analyses):
    return [Analysis(analysis.document, analysis.tokens) for analysis in analyses]


def facts(analysis, claims):
    number = analysis.entity_number
    return {Fact(number[c.subject], c.relation, number[c.object]) for c in claims if c.confidence > 0.5}


def assert_learnt(encoder, unseen, kb):
    analyses = [example.analysis for example in unseen]
    names = [[m for m in analysis.mentions if m.type != "TIME"] for analysis in analyses]
    assert encoder.recognise(bare(analyses), kb) == names
    assert list(map(facts, analyses, encoder.extract(analyses, kb.ontology))) == [e.facts for e in unseen]


def test_it_finds_unseen_names_and_their_facts_within_and_across_sentences(encoder, examples, kb):
    assert_learnt(encoder, examples(LIFE, 2, seed=1), kb)


def test_both_roles_share_one_pass_and_either_works_alone(encoder, examples, kb, monkeypatch):
    analyses = [example.analysis for example in examples(LIFE, 1, seed=2)]
    alone = encoder.extract(analyses, kb.ontology)
    read = encoder.read(bare(analyses))
    monkeypatch.setattr(passes.Encoding, "states", None)
    assert all(own.mentions() for own in read)
    assert [own.claims(a, kb.ontology) for own, a in zip(read, analyses, strict=True)] == alone


def test_a_result_does_not_depend_on_the_batch(encoder, examples, marked, kb):
    analyses = [example.analysis for example in examples(LIFE, 1, seed=3)] + marked("")
    assert encoder.extract(analyses, kb.ontology) == [encoder.extract([a], kb.ontology)[0] for a in analyses]
    assert encoder.recognise(analyses, kb) == [encoder.recognise([a], kb)[0] for a in analyses]


def test_a_long_document_gives_the_same_claims_when_its_states_are_not_kept(encoder, marked, kb, monkeypatch):
    [analysis] = marked(" ".join(f"[Kim{n}|PER] was born in [Zell{n}|LOC]." for n in range(200)))
    [claims] = encoder.extract([analysis], kb.ontology)
    assert len({(c.subject, c.relation, c.object) for c in claims}) == len(claims)
    assert {claim.subject for claim in claims} >= set(analysis.mentions[::2])
    monkeypatch.setattr(passes, "_KEPT_TOKENS", 300)
    assert encoder.extract([analysis], kb.ontology) == [claims]


def test_onnxruntime_computes_what_torch_trained(folder):
    network = Network.load(folder)
    draw = np.random.default_rng(0).integers
    inputs = [Input(draw(50, size=n), draw(7, size=(n, 1)), np.arange(1, n)) for n in (20, 7, 9, 3)]
    one_by_one, packed = (run(network, network.pretrained())(inputs) for run in (runner, TorchRunner))
    assert np.abs(np.concatenate(one_by_one) - np.concatenate(packed)).max() < 0.05


def test_pruning_leaves_the_share_asked_for(folder):
    arrays = Network.load(folder).arrays
    heads, units = (sum(len(arrays[f"layer{n}.{name}.weight"]) for n in (0, 1)) for name in ("mix", "narrow"))
    assert 0.55 < (105 * heads / 8 + units) / (2 * (105 * 4 + 128)) < 0.75


def test_a_loaded_encoder_learns_another_schema(folder, examples, knowledge):
    kb = knowledge(["Founder", "Firm"], ["foundedBy", "spouse"])
    encoder = loaded(folder, **QUICK)
    encoder.fit(examples(TRADE, 25), kb)
    assert encoder.relations == ["foundedBy", "spouse"]
    assert_learnt(encoder, examples(TRADE, 2, seed=1), kb)


def test_with_no_types_names_are_untyped_and_unmarked_ones_are_not_unlearnt(bert, examples, knowledge):
    def half_marked(example, n):
        known, other = (replace(m, type=UNTYPED) for m in example.analysis.mentions[:: 1 if n % 8 else -1])
        analysis = replace(example.analysis, mentions=(known,), entities=())
        return Example(analysis, unmarked=(Span(other.start, other.end),))

    kb = knowledge([], [])
    encoder = Encoder(bert, **QUICK)
    encoder.fit([half_marked(example, n) for n, example in enumerate(examples(TRADE, 20))], kb)
    unseen = examples(TRADE, 1, seed=1)[0].analysis
    assert encoder.recognise(bare([unseen]), kb) == [[replace(m, type=UNTYPED) for m in unseen.mentions]]
    assert encoder.extract([unseen], kb.ontology) == [[]]


def test_training_repeats_exactly_and_leaves_a_checkpoint(bert, examples, kb, tmp_path):
    first, second = (Encoder(bert, max_steps=2, checkpoint=str(tmp_path / name)) for name in "ab")
    for encoder in first, second:
        encoder.fit(examples(LIFE, 3), kb)
    one, other = ((tmp_path / name / "weights.safetensors").read_bytes() for name in "ab")
    assert one == other
    assert not first.checkpoint


def test_a_missing_fact_is_forgiven_only_as_far_as_lists_are_incomplete():
    logits = torch.full((1, 3), 6.0, requires_grad=True)
    bags = Bags(None, torch.zeros(1, 3, dtype=bool), torch.tensor([[1, 0.6, 0]]))
    listing_loss(logits, bags, torch.ones(3)).backward()
    assert logits.grad[0].tolist() == pytest.approx([1, 0, 0], abs=0.01)


def test_using_a_model_needs_neither_torch_nor_onnx_and_starts_no_telemetry(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    script = f"""
import pathlib, sys
sys.modules["torch"] = sys.modules["onnx"] = None
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import *
from kbpop_encoder.encoder import Encoder
encoder = Encoder()
encoder.load(pathlib.Path({str(folder)!r}))
tokens = Tokens(("Ida",), (0,), (3,), ("NNP",), ("ROOT",), (0,), (0, 1))
encoder.recognise([Analysis(Document("Ida"), tokens)], None)
encoder.fit([], empty_knowledge())
"""
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "KbpopError: training the encoder needs torch. Install kbpop's train-encoder extra" in error
    assert not list(tmp_path.rglob("deviceid"))


@pytest.mark.parametrize("file", ["network.json", "weights.safetensors", "layers.onnx"])
def test_a_damaged_model_is_refused(folder, tmp_path, marked, kb, file):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / file).write_bytes((copy / file).read_bytes()[:100])
    with pytest.raises(KbpopError, match="network"):
        loaded(copy).recognise(marked("Ida left."), kb)


def test_a_later_format_is_refused(folder, tmp_path):
    (tmp_path / "network.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(KbpopError, match="later kbpop"):
        loaded(tmp_path)


def test_other_embeddings_are_refused(folder, bert, tmp_path, kb):
    copy = shutil.copytree(bert, tmp_path / "copy")
    save_file(
        {n: t + 1 for n, t in load_file(copy / "model.safetensors").items()}, copy / "model.safetensors"
    )
    with pytest.raises(KbpopError, match="other embeddings"):
        loaded(folder, pretrained=str(copy)).recognise([], kb)


def test_misuse_is_explained(bert, kb):
    with pytest.raises(KbpopError, match="no weights"):
        Encoder().recognise([], kb)
    with pytest.raises(KbpopError, match="no text"):
        Encoder(bert).fit([], kb)
    with pytest.raises(KbpopError, match="above 0"):
        Encoder(bert, keep=0.0).fit([], kb)
