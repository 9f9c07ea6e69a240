"""The pretrained encoder's files. Its tokenizer and embeddings are used as they are, and never shipped."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from kbpop.plugin import KbpopError

_MOST_PIECES = 4
"""Kept of one word. The rest of a long code or address adds time and says little."""


def fetch(source: str, file: str) -> Path:
    """A file of a folder, or of a model on Hugging Face, which is asked only if the cache lacks it."""
    if Path(source).is_dir():
        if not Path(source, file).is_file():
            raise KbpopError(f"the pretrained encoder in '{source}' has no {file}.")
        return Path(source, file)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(source, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(source, file))
    except Exception as error:  # the hub's own, its HTTP client's, or the disk's
        raise KbpopError(
            f"cannot fetch {file} of '{source}' from Hugging Face ({type(error).__name__}). The encoder "
            "needs it once. Connect to the network, or name a folder that holds that model's files with "
            "--set encoder.pretrained=DIR, or do without it: --ner smm --relations csk."
        ) from error


class Pretrained:
    """A BERT model, as Hugging Face lays one out."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._weights = fetch(source, "model.safetensors")
        vocabulary = fetch(source, "tokenizer.json")
        try:
            self._tokenizer = Tokenizer.from_buffer(vocabulary.read_bytes())
        except ValueError as error:
            raise KbpopError(f"{vocabulary} does not hold a tokenizer: {error}") from error
        self._tokenizer.no_padding()
        special: list[Any] = [self._tokenizer.token_to_id(f"[{t}]") for t in ("CLS", "SEP", "MASK", "UNK")]
        self.opening, self.closing, self.mask, self._unknown = special
        self.pieces = lru_cache(maxsize=100_000)(self._pieces)
        self._words = self.tensor("embeddings.word_embeddings.weight")
        self._positions = (
            self.tensor("embeddings.position_embeddings.weight")
            + self.tensor("embeddings.token_type_embeddings.weight")[0]
        )
        self._gain = self.tensor("embeddings.LayerNorm.weight")
        self._shift = self.tensor("embeddings.LayerNorm.bias")
        self.width: int = self._words.shape[1]
        self.digest = hashlib.sha256(self._words[::50].tobytes()).hexdigest()
        """Tells these embeddings from those of another model, or of another release of this one."""

    def tensor(self, name: str) -> Any:
        try:
            with safe_open(self._weights, "np") as file:
                stored = name if name in set(file.keys()) else f"bert.{name}"
                return file.get_tensor(stored).astype(np.float32, copy=False)
        except SafetensorError as error:
            raise KbpopError(f"{self._weights} does not hold a BERT model: {error}") from error

    def embed(self, pieces: Any) -> Any:
        """What the first layer reads for one window."""
        summed = self._words[pieces] + self._positions[: len(pieces)]
        summed -= summed.mean(1, keepdims=True)
        return summed / np.sqrt((summed * summed).mean(1, keepdims=True) + 1e-12) * self._gain + self._shift

    def _pieces(self, word: str) -> list[int]:
        encodable = word.encode(errors="replace").decode()
        pieces: list[int] = self._tokenizer.encode(encodable, add_special_tokens=False).ids
        return pieces[:_MOST_PIECES] or [self._unknown]


@cache
def shared_pretrained(source: str) -> Pretrained:
    return Pretrained(source)
