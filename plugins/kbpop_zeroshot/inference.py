"""Asking a pretrained natural language inference model whether a sentence entails a claim."""

import re
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

import numpy as np

from kbpop.plugin import Analysis, Claim, Relation, sentence_for
from kbpop_transformer.inputs import Input
from kbpop_transformer.network import Network, pretrained_layers, pretrained_origin, quantised
from kbpop_transformer.pretrained import shared_pretrained
from kbpop_transformer.running import runner

_AROUND, _LONGEST_MENTION, _MOST_PIECES = 12, 12, 250
"""The tokens that are read on each side of a mention and of the mention itself, and the pieces of a text."""
_WORD = re.compile(r"(\s*)(\w+|\S)")


class Question(NamedTuple):
    premise: str
    hypothesis: str


def question(analysis: Analysis, claim: Claim, relation: Relation) -> Question:
    """The words around the two mentions, with a name for a pronoun, and the relation's sentence."""
    tokens = analysis.tokens
    sentence = tokens.sentences[tokens.sentence_at(claim.subject.start)]
    words: dict[int, str] = {}
    names = {}
    for mention in claim.subject, claim.object:
        covered = tokens.covering(mention)[:_LONGEST_MENTION]
        for t in range(
            max(sentence.start, covered.start - _AROUND), min(sentence.stop, covered.stop + _AROUND)
        ):
            words.setdefault(t, " " * tokens.spaced[t] + tokens.words[t])
        names[mention] = analysis.text(analysis.name_for(mention))
        if mention.kind != "name":
            possessive = "'s" * (tokens.tags[covered[-1]] == "PRP$")
            words |= dict.fromkeys(covered, "") | {covered.start: f" {names[mention]}{possessive}"}
    premise = "".join(" ..." * (t - 1 not in words and t > min(words)) + words[t] for t in sorted(words))
    sides = {"{subject}": names[claim.subject], "{object}": names[claim.object]}
    hypothesis = re.sub("|".join(sides), lambda side: sides[side[0]], sentence_for(relation))
    return Question(premise.strip(), hypothesis.rstrip(".") + ".")


class InferenceModel:
    """Its weights are fetched, and quantised as they load. Only the graph of its layers is shipped."""

    def __init__(self, source: str) -> None:
        self._pretrained = model = shared_pretrained(source)
        arrays = {
            **quantised(pretrained_layers(model)),
            "traits.table": np.zeros((1, model.width), np.float32),
        }
        graph = (files(__package__) / "layers.onnx").read_bytes()
        self._run = runner(Network(pretrained_origin(model), {}, arrays, graph), model)
        self._pool, self._output = (
            [model.tensor(f"classifier.{layer}.{part}") for part in ("weight", "bias")]
            for layer in ("dense", "out_proj")
        )
        self._entailment = {name.lower(): n for name, n in model.config["label2id"].items()}["entailment"]

    def answer(self, question: Question) -> float:
        """The logit of entailment, against the other outcomes."""
        model = self._pretrained
        premise, hypothesis = map(self._pieces, question)
        pieces = np.array([model.opening, *premise, *model.separator, *hypothesis, model.closing])
        [[state]] = self._run([Input(pieces, np.zeros((len(pieces), 1), int), [0])])
        logits = self._output[0] @ np.tanh(self._pool[0] @ state + self._pool[1]) + self._output[1]
        others = np.logaddexp.reduce(np.delete(logits, self._entailment))
        return float(logits[self._entailment] - others)

    def _pieces(self, text: str) -> list[int]:
        words = (self._pretrained.pieces(word, bool(space)) for space, word in _WORD.findall(text))
        return list(chain.from_iterable(words))[:_MOST_PIECES]


@cache
def shared_inference_model(source: str) -> InferenceModel:
    return InferenceModel(source)
