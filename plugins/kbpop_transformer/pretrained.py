"""A pretrained model's files. Its tokenizer and embeddings are used as they are, and never shipped."""

import hashlib
import json
import os
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from kbpop.plugin import KbpopError

from . import MINILM_6, MINILM_12, MINILM_NLI, ROBERTA_LARGE

_REVISIONS = {
    MINILM_6: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MINILM_12: "a50ef00143b4d5391434df20ae11632588ac25be",
    MINILM_NLI: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    ROBERTA_LARGE: "2a8f12d27941090092df78e4ba6f0928eb5eac98",
}
_MOST_PIECES = 4
"""Kept of one word. The rest of a long code or address adds time and says little."""
_BERT_SIGNS, _ROBERTA_SIGNS = ("[CLS]", "[SEP]", "[MASK]", "[UNK]"), ("<s>", "</s>", "<mask>", "<unk>")


def fetch(source: str, file: str) -> Path:
    """A file of a folder, or of a model on Hugging Face, which is asked only if the cache lacks it."""
    if Path(source).is_dir():
        if not Path(source, file).is_file():
            raise KbpopError(f"the pretrained model in '{source}' has no {file}.")
        return Path(source, file)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = _REVISIONS.get(source)
    try:
        cached = try_to_load_from_cache(source, file, revision=revision)
        return Path(cached if isinstance(cached, str) else hf_hub_download(source, file, revision=revision))
    except Exception as error:  # the hub's own, its HTTP client's, or the disk's
        raise KbpopError(
            f"cannot fetch {file} of '{source}' from Hugging Face ({type(error).__name__}). It is needed "
            "once. Connect to the network, or name a folder that holds that model's files with "
            "--set encoder.pretrained=DIR and --set verifier.pretrained=DIR, or use --preset fast."
        ) from error


class Pretrained:
    """A BERT or RoBERTa model, as Hugging Face lays one out."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._weights = fetch(source, "model.safetensors")
        vocabulary = fetch(source, "tokenizer.json")
        try:
            self._tokenizer = Tokenizer.from_buffer(vocabulary.read_bytes())
        except ValueError as error:
            raise KbpopError(f"{vocabulary} does not hold a tokenizer: {error}") from error
        self._tokenizer.no_padding()
        is_bert = self._tokenizer.token_to_id(_BERT_SIGNS[0]) is not None
        signs: list[Any] = [*map(self._tokenizer.token_to_id, _BERT_SIGNS if is_bert else _ROBERTA_SIGNS)]
        self.opening, self.closing, self.mask, self._unknown = signs
        self.separator: list[int] = [self.closing] * (1 if is_bert else 2)
        """What stands between two texts."""
        self._prefix = "bert." if is_bert else "roberta."
        self.pieces = lru_cache(maxsize=100_000)(self._pieces)
        self.words = self.tensor("embeddings.word_embeddings.weight")
        self.positions = (
            self.tensor("embeddings.position_embeddings.weight")[0 if is_bert else 2 :]
            + self.tensor("embeddings.token_type_embeddings.weight")[0]
        )
        self.gain = self.tensor("embeddings.LayerNorm.weight")
        self.shift = self.tensor("embeddings.LayerNorm.bias")
        self.width: int = self.words.shape[1]
        self.digest = hashlib.sha256(self.words[::50].tobytes()).hexdigest()
        """Tells these embeddings from those of another model, or of another release of this one."""

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(json.loads(fetch(self.source, "config.json").read_bytes()))

    def tensor(self, name: str) -> Any:
        try:
            with safe_open(self._weights, "np") as file:
                stored = name if name in set(file.keys()) else self._prefix + name
                return file.get_tensor(stored).astype(np.float32, copy=False)
        except SafetensorError as error:
            raise KbpopError(f"{self._weights} does not hold a BERT or RoBERTa model: {error}") from error

    def embed(self, pieces: Any) -> Any:
        """What the first layer reads for one input."""
        summed = self.words[pieces] + self.positions[: len(pieces)]
        summed -= summed.mean(1, keepdims=True)
        return summed / np.sqrt((summed * summed).mean(1, keepdims=True) + 1e-12) * self.gain + self.shift

    def _pieces(self, word: str, spaced: bool = True) -> list[int]:
        """`spaced` is whether a space stands before the word, which RoBERTa's pieces show."""
        encodable = " " * spaced + word.encode(errors="replace").decode()
        pieces: list[int] = self._tokenizer.encode(encodable, add_special_tokens=False).ids
        return pieces[:_MOST_PIECES] or [self._unknown]


@cache
def shared_pretrained(source: str) -> Pretrained:
    return Pretrained(source)
