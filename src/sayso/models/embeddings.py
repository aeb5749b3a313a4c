"""Sentence embeddings on onnxruntime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sayso.core.errors import UnavailableError
from sayso.models.deberta_config import Array
from sayso.models.hub import first_line, model_folder
from sayso.models.runtime import open_graph, open_tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"

_GRAPH = "onnx/model.onnx"
_LONGEST = 254
"""Tokens that the model was trained to read at once."""


class Embedder:
    """A sentence-transformers model that pools by the mean. Thread-safe."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._tokenizer = open_tokenizer(folder)
        self._session = open_graph(folder / _GRAPH, threads)
        self._inputs = [given.name for given in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> Array:
        """A row of length 1 for each text, so that a dot product is a cosine."""
        if not texts:
            return np.empty((0, self._session.get_outputs()[0].shape[-1]), np.float32)
        return np.array([self._embed(text) for text in texts])

    def _embed(self, text: str) -> Array:
        """Embed one text. A long one is split, and its parts are averaged."""
        first, *tokens, last = self._tokenizer.encode(text).ids
        starts = range(0, len(tokens) or 1, _LONGEST)
        total = np.sum([self._sum([first, *tokens[s : s + _LONGEST], last]) for s in starts], 0)
        return np.asarray(total / np.linalg.norm(total))

    def _sum(self, tokens: list[int]) -> Array:
        ids = np.array([tokens], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return np.asarray(states[0].sum(0))


def load(name: str = MODEL, *, offline: bool = False, threads: int | None = None) -> Embedder:
    """The model from a hub name or a folder. Raises UnavailableError if it cannot be loaded."""
    folder = model_folder(name, (_GRAPH, "tokenizer.json"), offline=offline)
    try:
        return Embedder(folder, threads)
    except Exception as error:  # onnxruntime and tokenizers raise plain exceptions.
        raise UnavailableError(f"cannot load the model {name}: {first_line(error)}") from error
