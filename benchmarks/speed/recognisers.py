"""`smm` beside CRFsuite, on wiki-train and wiki-tune. Times are CPU times, and leave out parsing."""

import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pycrfsuite

from kbpop.plugin import LITERAL_TYPES, Analysis, Example, Knowledge, Tokens
from kbpop.training.labelled import read_labelled
from kbpop_segmenters.recognisers import Smm

_WARM_UP = 20
"""Documents. They have the code compiled and the index built before any timing."""
_BATCH = 50


class Ratios(NamedTuple):
    """CRFsuite's time over smm's, so that more is faster."""

    training: float
    tagging_binary: float
    tagging_distance: float


def measure(data: Path, kb: Knowledge) -> Ratios:
    """`kb` is smm's dictionary. CRFsuite has none, and its feature extraction is timed with it."""
    train, tune = (
        read_labelled(data / "labelled" / f"wiki-{n}.jsonl.gz", kb.ontology) for n in ("train", "tune")
    )
    unseen = [example.analysis for example in tune]
    batches = [unseen[first : first + _BATCH] for first in range(0, len(unseen), _BATCH)]

    def tagging(recogniser: Smm) -> float:
        recogniser.recognise([example.analysis for example in train[:_WARM_UP]], kb)
        return _seconds(lambda: [recogniser.recognise(batch, kb) for batch in batches])

    Smm().fit(train[:_WARM_UP], kb)
    binary, distance = Smm(), Smm(dictionary="distance")
    training = _seconds(lambda: binary.fit(train, kb))
    distance.fit(train, kb)
    with tempfile.TemporaryDirectory() as folder:
        peer_training = _seconds(lambda: _train_crfsuite(train, f"{folder}/model"))
        tagger = pycrfsuite.Tagger()
        with tagger.open(f"{folder}/model"):
            peer_tagging = _seconds(
                lambda: [tagger.tag(items) for a in unseen for items in _sentences(a.tokens)]
            )
    return Ratios(peer_training / training, peer_tagging / tagging(binary), peer_tagging / tagging(distance))


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _train_crfsuite(examples: Sequence[Example], path: str) -> None:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100})
    for example in examples:
        tokens, labels = example.analysis.tokens, _labels(example.analysis)
        for sentence, items in zip(tokens.sentences, _sentences(tokens), strict=True):
            trainer.append(items, labels[sentence.start : sentence.stop])
    trainer.train(path)


def _labels(analysis: Analysis) -> list[str]:
    labels = ["O"] * len(analysis.tokens)
    for mention in analysis.mentions:
        if mention.type not in LITERAL_TYPES:
            for n, token in enumerate(analysis.tokens.covering(mention)):
                labels[token] = f"{'I' if n else 'B'}-{mention.type}"
    return labels


def _sentences(tokens: Tokens) -> list[list[list[str]]]:
    """The usual features: a word's affixes, and the word, case and tag in a window of five."""
    own = [
        (word.lower(), "upper" if word.isupper() else "title" if word.istitle() else "other", tag)
        for word, tag in zip(tokens.words, tokens.tags, strict=True)
    ]

    def item(token: int, sentence: range) -> list[str]:
        word = own[token][0]
        features = ["bias", f"prefix={word[:3]}", f"suffix={word[-3:]}", f"ending={word[-2:]}"]
        for near in range(max(token - 2, sentence.start), min(token + 3, sentence.stop)):
            at, (word, case, tag) = near - token, own[near]
            features += f"{at}word={word}", f"{at}case={case}", f"{at}tag={tag}"
        return features

    return [[item(token, sentence) for token in sentence] for sentence in tokens.sentences]
