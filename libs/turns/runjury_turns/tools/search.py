"""Finding tools by words, with Okapi BM25 (Robertson and Zaragoza, 2009)."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from runjury_checks.text.equality import fold
from runjury_contracts.agents.tools import Tool

_K1 = 1.2
_B = 0.75
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
"""Thai, Japanese and Chinese have no spaces between words, so each character counts as one."""
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|\d+")


class ToolIndex:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self._names = [tool.name for tool in tools]
        documents = [Counter(words(" ".join([t.name, t.description, *_prose(t.parameters)]))) for t in tools]
        mean_length = sum(document.total() for document in documents) / max(1, len(documents)) or 1
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        for position, document in enumerate(documents):
            damping = _K1 * (1 - _B + _B * document.total() / mean_length)
            for word, times in document.items():
                self._weights[word][position] = times * (_K1 + 1) / (times + damping)

    def search(self, query: str, most: int) -> list[str]:
        """The best first, and of equals the one that is listed first. A tool with no word of the query is left out."""
        scores: dict[int, float] = defaultdict(float)
        # In the query's order, as the order of a set would round the sums differently in each process.
        for word in dict.fromkeys(words(query)):
            holders = self._weights.get(word, {})
            rarity = math.log(1 + (len(self._names) - len(holders) + 0.5) / (len(holders) + 0.5))
            for position, weight in holders.items():
                scores[position] += rarity * weight
        return [self._names[at] for at in heapq.nsmallest(most, scores, key=lambda at: (-scores[at], at))]


def words(text: str) -> list[str]:
    """`getOrders`, `get_order` and "Get order" are the same two words."""
    return [_singular(word) for word in _WORD.findall(fold(_HUMP.sub(" ", text)))]


def _singular(word: str) -> str:
    if len(word) <= 3 or word.endswith(("ss", "us")):
        return word
    return f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s")


def _prose(schema: Any) -> Iterator[str]:
    """The names, descriptions and choices in a schema, without JSON Schema's own words."""
    if isinstance(schema, list):
        for member in schema:
            yield from _prose(member)
    elif isinstance(schema, dict):
        for keyword, member in schema.items():
            if keyword == "description" and isinstance(member, str):
                yield member
            elif keyword in ("properties", "enum") and isinstance(member, dict | list):
                yield from (text for text in member if isinstance(text, str))
            yield from _prose(member)
