"""The local models, as `transformers` runs them. Everything here blocks, and needs the extra `embeddings`.

The library is given only files that are on disk, so it calls no host, and it runs no code that comes with a model.
"""

import json
import math
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from runjury_judging.local.files import WEIGHTS, model_file

# Threads spin while they wait for each other, which on a busy machine is far slower than one thread.
torch.set_num_threads(1)
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

Window = tuple[int, ...]
"""As many token ids as the model reads at once, or fewer."""

_POOLINGS = {"pooling_mode_mean_tokens": slice(None), "pooling_mode_cls_token": slice(1)}
_MOST_PAIR_TOKENS = 512


class SentenceModel:
    """An embedding model in the layout of sentence-transformers."""

    def __init__(self, model: str) -> None:
        config = _config(model)
        modules = {module["type"].rpartition(".")[2] for module in _read(model, "modules.json")}
        pooling = _read(model, "1_Pooling/config.json")
        poolings = [name for name, on in pooling.items() if "pooling_mode" in name and on]
        if modules - {"Normalize"} != {"Transformer", "Pooling"} or len(poolings) != 1 or poolings[0] not in _POOLINGS:
            raise ValueError("only mean or first-token pooling, with no layer after it, runs locally")
        self._pooled_rows = _POOLINGS[poolings[0]]
        options = _read(model, "sentence_bert_config.json")
        self._lower_case = options.get("do_lower_case", False)
        self._most_tokens = min(options["max_seq_length"], config.max_position_embeddings) - 2
        self._tokenizer = _tokenizer(model)
        self._network = _network(transformers.AutoModel, model, config)

    def windows(self, texts: Sequence[str]) -> list[list[Window]]:
        """For each text, windows of equal size that hold all of it."""
        encoded = self._tokenizer.encode_batch_fast([text.lower() if self._lower_case else text for text in texts])
        return [self._cut(*encoding.ids) for encoding in encoded]

    def vectors(self, windows: Sequence[Window]) -> list[list[float]]:
        """The windows are padded to the longest, so those of one call should be about as long."""
        longest = max(map(len, windows))
        padding = self._network.config.pad_token_id or 0
        ids = torch.tensor([[*window, *[padding] * (longest - len(window))] for window in windows])
        mask = torch.tensor([[at < len(window) for at in range(longest)] for window in windows])
        with torch.inference_mode():
            states = self._network(input_ids=ids, attention_mask=mask).last_hidden_state
        return [rows[kept][self._pooled_rows].mean(0).tolist() for rows, kept in zip(states, mask, strict=True)]

    def _cut(self, opening: int, *rest: int) -> list[Window]:
        *tokens, closing = rest
        count = math.ceil(len(tokens) / self._most_tokens) or 1
        return [
            (opening, *tokens[n * len(tokens) // count : (n + 1) * len(tokens) // count], closing) for n in range(count)
        ]


class EntailmentModel:
    """A classifier of pairs of texts, one of whose labels is `entailment`."""

    def __init__(self, model: str) -> None:
        config = _config(model)
        labels = {label.lower(): index for index, label in config.id2label.items()}
        if "entailment" not in labels or len(labels) < 2:
            raise ValueError(f"it must have `entailment` among several labels, and has {', '.join(labels)}")
        self._entailment = labels["entailment"]
        self._has_segments = getattr(config, "type_vocab_size", 0) > 1
        self._most_tokens = min(_MOST_PAIR_TOKENS, config.max_position_embeddings)
        self._tokenizer = _tokenizer(model)
        self._network = _network(transformers.AutoModelForSequenceClassification, model, config)

    def probability(self, premise: str, hypothesis: str) -> float:
        """That the premise entails the hypothesis. Nothing is cut off: of a pair that is too long, one is halved."""
        pair = self._tokenizer.encode(premise, hypothesis)
        if len(pair) > self._most_tokens:
            if pair.sequence_ids.count(0) >= pair.sequence_ids.count(1):
                return max(self.probability(half, hypothesis) for half in _halves(premise))
            return min(self.probability(premise, half) for half in _halves(hypothesis))
        inputs = {"input_ids": torch.tensor([pair.ids]), "attention_mask": torch.tensor([pair.attention_mask])}
        if self._has_segments:
            inputs["token_type_ids"] = torch.tensor([pair.type_ids])
        with torch.inference_mode():
            return float(self._network(**inputs).logits[0].softmax(0)[self._entailment])


def _halves(text: str) -> tuple[str, str]:
    return text[: len(text) // 2], text[len(text) // 2 :]


def _read(model: str, name: str) -> Any:
    return json.loads(model_file(model, name).read_bytes())


def _config(model: str) -> Any:
    return transformers.AutoConfig.for_model(**_read(model, "config.json"))


def _tokenizer(model: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _network(auto_class: Any, model: str, config: Any) -> Any:
    network, loaded = auto_class.from_pretrained(
        model_file(model, WEIGHTS).parent,
        config=config,
        dtype=torch.float32,
        local_files_only=True,
        use_safetensors=True,
        trust_remote_code=False,
        output_loading_info=True,
    )
    # The library fills these with random numbers. No embedding is taken from the pooler.
    unused = "pooler." if auto_class is transformers.AutoModel else ()
    if missing := sorted(name for name in loaded["missing_keys"] if not name.startswith(unused)):
        raise ValueError(f"its weights lack {missing[0]}")
    return network
