"""A sentence-transformers model, read from its files. Everything here blocks, and needs the `embeddings` extra."""

import json
import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from runjury_base.documents import JsonObject
from runjury_judging.embeddings.embedder import Vector
from runjury_judging.embeddings.files import WEIGHTS, model_file

Matrix = NDArray[np.float32]

_WORDS = "embeddings.word_embeddings.weight"


class Bert:
    """The forward pass of BERT (Devlin et al., 2019), which most small sentence models are, in numpy."""

    def __init__(self, config: JsonObject, weights: Path) -> None:
        self._layers = config["num_hidden_layers"]
        self._heads = config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        file: Any = safe_open(weights, "numpy")
        names = set(file.keys()) - {_WORDS}
        self._weights: dict[str, Matrix] = {name: file.get_tensor(name).astype(np.float32) for name in names}
        # A multilingual vocabulary is four fifths of the weights, so its rows stay on disk until a text needs them.
        self._words = file.get_slice(_WORDS)

    def states(self, sequences: Sequence[Sequence[int]]) -> list[Matrix]:
        """For each sequence of token ids, the last layer's row for each token.

        The sequences are stacked and not padded: only attention has to know where one ends.
        """
        spans = [slice(*ends) for ends in pairwise(accumulate(map(len, sequences), initial=0))]
        words = np.concatenate([self._words[token : token + 1] for sequence in sequences for token in sequence])
        positions = [position for sequence in sequences for position in range(len(sequence))]
        x = words + self._weights["embeddings.position_embeddings.weight"][positions]
        x = self._normalized(x + self._weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            projected = [self._linear(x, f"{layer}.attention.self.{role}") for role in ("query", "key", "value")]
            attended = np.concatenate([self._attend(*(rows[span] for rows in projected)) for span in spans])
            x = self._added(x, attended, f"{layer}.attention.output")
            x = self._added(x, _gelu(self._linear(x, f"{layer}.intermediate.dense")), f"{layer}.output")
        return [x[span] for span in spans]

    def _attend(self, *projected: Matrix) -> Matrix:
        query, key, value = (rows.reshape(len(rows), self._heads, -1).swapaxes(0, 1) for rows in projected)
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed: Matrix = shares @ value / shares.sum(-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(projected[0].shape)

    def _added(self, x: Matrix, found: Matrix, name: str) -> Matrix:
        return self._normalized(x + self._linear(found, f"{name}.dense"), name)

    def _linear(self, x: Matrix, name: str) -> Matrix:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalized(self, x: Matrix, name: str) -> Matrix:
        standard: Matrix = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self._epsilon)
        return standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Matrix) -> Matrix:
    # Hendrycks and Gimpel's approximation (2016), since numpy has no erf.
    activated: Matrix = 0.5 * x * (1 + np.tanh(x * (0.7978845608 + 0.0356774081 * x * x)))
    return activated


Window = tuple[int, ...]
"""As many token ids as the model reads at once, or fewer."""

_POOLINGS = {"pooling_mode_mean_tokens": slice(None), "pooling_mode_cls_token": slice(1)}


class SentenceModel:
    def __init__(self, model: str) -> None:
        def read(name: str) -> Any:
            return json.loads(model_file(model, name).read_bytes())

        config = read("config.json")
        built = (config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute"))
        if built != ("bert", "gelu", "absolute"):
            raise ValueError("only BERT models run locally; serve any other behind an /embeddings route")
        modules = {module["type"].rpartition(".")[2] for module in read("modules.json")}
        poolings = [name for name, on in read("1_Pooling/config.json").items() if "pooling_mode" in name and on]
        if modules - {"Normalize"} != {"Transformer", "Pooling"} or len(poolings) != 1 or poolings[0] not in _POOLINGS:
            raise ValueError("only mean or first-token pooling, with no layer after it, runs locally")
        self._pooled_rows = _POOLINGS[poolings[0]]
        options = read("sentence_bert_config.json")
        self._lower_case = options.get("do_lower_case", False)
        self._most_tokens = min(options["max_seq_length"], config["max_position_embeddings"]) - 2
        self._tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._bert = Bert(config, model_file(model, WEIGHTS))
        self._threads = ThreadpoolController()

    def windows(self, texts: Sequence[str]) -> list[list[Window]]:
        """For each text, windows of equal size that hold all of it."""
        encoded = self._tokenizer.encode_batch_fast([text.lower() if self._lower_case else text for text in texts])
        return [self._cut(*encoding.ids) for encoding in encoded]

    def vectors(self, windows: Sequence[Window]) -> list[Vector]:
        # BLAS threads spin while they wait for each other, which on a busy machine is far slower than one thread.
        with self._threads.limit(limits=1, user_api="blas"):
            states = self._bert.states(windows)
        return [np.mean(rows[self._pooled_rows], axis=0).tolist() for rows in states]

    def _cut(self, opening: int, *rest: int) -> list[Window]:
        *tokens, closing = rest
        count = math.ceil(len(tokens) / self._most_tokens) or 1
        return [
            (opening, *tokens[n * len(tokens) // count : (n + 1) * len(tokens) // count], closing) for n in range(count)
        ]
