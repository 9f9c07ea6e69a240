"""`smm` beside CRFsuite, on wiki-train and wiki-tune. Times are CPU times, and leave out parsing."""

from collections.abc import Iterator, Sequence

import pycrfsuite

from kbpop.plugin import LITERAL_TYPES, Analysis, Example, Tokens
from kbpop.store import Store
from kbpop.training.labelled import read_labelled
from kbpop_segmenters.recognisers import Smm

from .bench import Bench, Row, cpu_seconds

_PEER = "CRFsuite with its feature extraction"
_WARM_UP = 20
"""Documents. They have the code compiled and the index built before any timing."""
_BATCH = 50


def rows(bench: Bench) -> Iterator[Row]:
    """YAGO is smm's dictionary. CRFsuite has none, and its feature extraction is timed with it."""
    with Store(bench.yago).read() as snapshot:
        kb = snapshot.knowledge
        train, tune = (
            read_labelled(bench.data / "labelled" / f"wiki-{part}.jsonl.gz", kb.ontology)
            for part in ("train", "tune")
        )
        unseen = [example.analysis for example in tune]
        model = str(bench.fresh())
        peer_training = cpu_seconds(_train_crfsuite, train, model)
        tagger = pycrfsuite.Tagger()
        tagger.open(model)

        def tagging(recogniser: Smm, target: str) -> Row:
            recogniser.recognise([example.analysis for example in train[:_WARM_UP]], kb)
            own = peer = 0.0
            for batch in (unseen[first : first + _BATCH] for first in range(0, len(unseen), _BATCH)):
                own += cpu_seconds(recogniser.recognise, batch, kb)
                peer += cpu_seconds(_tag_crfsuite, tagger, batch)
            rate = sum(len(analysis.tokens) for analysis in unseen) / own
            work = f"`smm` tagging, {recogniser.dictionary} features"
            return Row(work, _PEER, target, f"{peer / own:.1f}× ({rate:,.0f} tokens/s)")

        binary, distance = Smm(), Smm(dictionary="distance")
        Smm().fit(train[:_WARM_UP], kb)
        training = cpu_seconds(binary.fit, train, kb)
        yield tagging(binary, "2×")
        distance.fit(train, kb)
        yield tagging(distance, "0.5×")
        measured = f"{peer_training / training:.1f}× ({training:.0f} s)"
        yield Row("`smm` training on wiki-train", _PEER, "2×", measured)


def _train_crfsuite(examples: Sequence[Example], path: str) -> None:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 50})
    for example in examples:
        tokens, labels = example.analysis.tokens, _labels(example.analysis)
        for sentence, items in zip(tokens.sentences, _sentences(tokens), strict=True):
            trainer.append(items, labels[sentence.start : sentence.stop])
    trainer.train(path)


def _tag_crfsuite(tagger: pycrfsuite.Tagger, batch: Sequence[Analysis]) -> list[list[str]]:
    return [tagger.tag(items) for analysis in batch for items in _sentences(analysis.tokens)]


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
