"""Cuts sources of any length into passages that an entailment model can read, and finds those that bear on a sentence.

A model that is asked about every passage of a long source takes minutes, and errs on one of them in the end.
"""

import heapq
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from runjury_checks.text.sentences import WORD, sentences_of
from runjury_checks.transcripts import ToolCall

MOST_CHARACTERS = 800
MOST_PASSAGES = 3
_STEM = 5
"""Words are compared by so many letters, so that "refunded" finds "refunds"."""


class Premises:
    """Every sentence of the sources, by itself and in a passage with its neighbours."""

    def __init__(self, sources: Iterable[str]) -> None:
        sentences = [sentence for source in dict.fromkeys(sources) for sentence in sentences_of(source)]
        self.passages = list(dict.fromkeys(_packed(sentences)))
        self._passages = _WordIndex(self.passages)

    def closest_to(self, claim: str) -> list[str]:
        """The closest passages, after the closest sentence in them, which a model can overlook among others."""
        passages = self._passages.closest_to(claim, MOST_PASSAGES)
        sentences = _WordIndex([sentence for passage in passages for sentence in passage.split("\n")])
        found = [*sentences.closest_to(claim, 1), *passages]
        return list(dict.fromkeys(premise.replace("\n", " ") for premise in found))


class _WordIndex:
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            for term in _terms(text):
                self._holding[term].append(number)

    def closest_to(self, claim: str, most: int) -> list[str]:
        """The texts that share the most words with the claim, best first. A rare word counts for more."""
        shared: Counter[int] = Counter()
        for term in _terms(claim):
            if holding := self._holding.get(term):
                # Whole numbers add up alike in any order.
                rarity = round(1000 * math.log(1 + len(self._texts) / len(holding)))
                shared.update(dict.fromkeys(holding, rarity))
        return [self._texts[at] for at in heapq.nlargest(most, range(len(self._texts)), key=shared.__getitem__)]


def in_words(call: ToolCall) -> Iterator[str]:
    """What a tool answered. Its arguments only say what a result is about, so an error comes without them."""
    if call.error:
        yield f"{_spaced(call.name)} failed: {call.error}"
    elif call.result is not None and (result := "\n".join(_records(_parsed(call.result), ""))).strip():
        yield "\n".join([*_records(call.arguments, ""), result])


def _parsed(result: Any) -> Any:
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        try:
            return json.loads(result)
        except (ValueError, RecursionError):
            pass
    return result


def _records(document: Any, name: str) -> Iterator[str]:
    """A line for each object, as in "order: status is shipped, total is 12."."""
    waiting = [(name, document)]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, dict):
            plain = [f"{_spaced(key)} is {_plain(one)}" for key, one in value.items() if not _is_nested(one)]
            if plain:
                yield f"{name}: {', '.join(plain)}.".removeprefix(": ")
            waiting += reversed([(_spaced(key), one) for key, one in value.items() if _is_nested(one)])
        elif _is_nested(value):
            waiting += reversed([(name, one) for one in value])
        elif value is not None:
            yield f"{name}: {_plain(value)}".removeprefix(": ")


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(one, dict | list) for one in value))


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return " and ".join(map(_plain, value)) or "none"
    return value if isinstance(value, str) else json.dumps(value)


def _spaced(key: str) -> str:
    return key.replace("_", " ")


def _packed(sentences: list[str]) -> Iterator[str]:
    """A line for each sentence. Each passage begins with the last sentence of the one before."""
    passage: list[str] = []
    size = 0
    for sentence in sentences:
        if size + len(sentence) > MOST_CHARACTERS and len(passage) > 1:
            yield "\n".join(passage)
            passage = passage[-1:]
            size = len(passage[0])
        passage.append(sentence)
        size += len(sentence) + 1
    if passage:
        yield "\n".join(passage)


def _terms(text: str) -> set[str]:
    return {word[:_STEM] if word.isalpha() else word for word in WORD.findall(text.casefold())}
