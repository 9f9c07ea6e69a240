import json
import re
from dataclasses import replace
from itertools import groupby
from string import ascii_lowercase

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import BertWordPieceTokenizer

from kbpop.extraction.parser import shared_parser
from kbpop.kb.index import empty_knowledge
from kbpop.plugin import TIME, Document, Entity, Mention, Ontology, Relation

WORDS = "was born in moved to grew up there later married founded did not the a and is town she he . ,"
_MARK = re.compile(r"\[([^]|]+)\|(\w*)\]")


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    """The folder of a tiny BERT with random weights. Words that it lacks are spelt out."""
    folder = tmp_path_factory.mktemp("bert")
    letters = ascii_lowercase + "0123456789"
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *letters]
    vocabulary = list(dict.fromkeys(vocabulary + [f"##{letter}" for letter in letters]))
    BertWordPieceTokenizer({piece: n for n, piece in enumerate(vocabulary)}).save(
        str(folder / "tokenizer.json")
    )
    (folder / "config.json").write_text(json.dumps({"num_hidden_layers": 2, "num_attention_heads": 4}))

    random, width = np.random.default_rng(0), 32
    tables = {"word": len(vocabulary), "position": 512, "token_type": 2}
    tensors = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(n, width)) for name, n in tables.items()
    }
    tensors["embeddings.position_embeddings.weight"] /= 5
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        square = ("self.query", "self.key", "self.value", "output.dense")
        shapes = {f"attention.{name}": (width, width) for name in square}
        shapes |= {"intermediate.dense": (4 * width, width), "output.dense": (width, 4 * width)}
        for name, shape in shapes.items():
            tensors[f"{layer}.{name}.weight"] = random.normal(size=shape) / shape[1] ** 0.5
            tensors[f"{layer}.{name}.bias"] = random.normal(size=shape[0]) / 10
    for norm in norms:
        tensors[f"{norm}.LayerNorm.weight"] = random.uniform(0.4, 0.6, width)
        tensors[f"{norm}.LayerNorm.bias"] = random.normal(size=width) / 10
    save_file({name: t.astype(np.float32) for name, t in tensors.items()}, folder / "model.safetensors")
    return str(folder)


@pytest.fixture(scope="session")
def marked():
    """Analyses of texts in which a mention is written `[name|TYPE]`. Equal names are one entity."""

    def analyse(*texts):
        parsed = shared_parser().parse([Document(_MARK.sub(r"\1", text)) for text in texts])
        return [with_entities(analysis, text) for analysis, text in zip(parsed, texts, strict=True)]

    def with_entities(analysis, text):
        mentions, removed = [], 0
        for mark in _MARK.finditer(text):
            mentions.append(Mention(mark.start() - removed, mark.start() - removed + len(mark[1]), mark[2]))
            removed += len(mark[0]) - len(mark[1])
        names = list(dict.fromkeys(map(analysis.text, mentions)))
        groups = groupby(sorted(mentions, key=lambda m: names.index(analysis.text(m))), analysis.text)
        entities = [Entity(name, own[0].type, own) for name, group in groups if (own := tuple(group))]
        return replace(analysis, mentions=tuple(mentions), entities=tuple(entities))

    return analyse


@pytest.fixture(scope="session")
def knowledge():
    """An empty KB whose ontology has these types and relations."""

    def make(types, relations):
        dated = {"bornOn": frozenset({TIME})}
        known = {iri: Relation(iri, iri, range=dated.get(iri, frozenset())) for iri in relations}
        return empty_knowledge(Ontology("test", known, {type_: type_ for type_ in types}))

    return make
