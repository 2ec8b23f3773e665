"""Cuts sources of any length into passages that an entailment model can read, and finds those that bear on a sentence.

A model that is asked about every passage of a long source takes minutes, and errs on one of them in the end.
"""

import heapq
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from runjury_checks.text.sentences import WORD, sentences_of
from runjury_checks.transcripts import ToolCall, TranscriptTurn

MOST_CHARACTERS = 800
MOST_PASSAGES = 3
_LONGEST_SETTING = 300
_LONGEST_PATH = 80
_MOST_ARGUMENT_WORDS = 4
_STEM = 5
"""Words are compared by so many letters, so that "refunded" finds "refunds"."""


class Premises:
    """Every sentence of the sources, by itself and in a passage with its neighbours.

    No passage spans two sources, since a model takes what one says of its subject to be about the other's.
    """

    def __init__(self, sources: Iterable[str]) -> None:
        passages = (passage for source in dict.fromkeys(sources) for passage in _packed(sentences_of(source)))
        self.passages = list(dict.fromkeys(passages))
        self._passages = _WordIndex(self.passages)

    def closest_to(self, claim: str) -> list[str]:
        """The closest passages, after the closest sentence in them, which a model can overlook among others."""
        passages = self._passages.closest_to(claim, MOST_PASSAGES)
        sentences = _WordIndex([sentence for passage in passages for sentence in passage.split("\n")])
        found = [*sentences.closest_to(claim, 1), *passages]
        return list(dict.fromkeys(premise.replace("\n", " ") for premise in found))

    def sentence_for(self, claim: str) -> str:
        """The one that the claim most likely rests on."""
        return self.closest_to(claim)[0]


class Sources:
    """What the answer to the last of these turns may rest on."""

    def __init__(self, turns: Sequence[TranscriptTurn]) -> None:
        self._context = [passage for turn in turns for passage in turn.context or []]
        self._calls = [call for turn in turns for call in turn.tool_calls or []]
        self.whole = self._premises(with_arguments=True)
        self.arguments = Premises(_arguments_in_words(call) for call in self._calls if not call.error)
        """They are the agent's own words."""

    @cached_property
    def without_arguments(self) -> Premises:
        return self._premises(with_arguments=False)

    def _premises(self, *, with_arguments: bool) -> Premises:
        results = (text for call in self._calls for text in _results_in_words(call, with_arguments=with_arguments))
        return Premises([*self._context, *results])


class _WordIndex:
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            for term in terms_of(text):
                self._holding[term].append(number)

    def closest_to(self, claim: str, most: int) -> list[str]:
        """The texts that share the most words with the claim, best first. A rare word counts for more."""
        shared: Counter[int] = Counter()
        for term in terms_of(claim):
            if holding := self._holding.get(term):
                # Whole numbers add up alike in any order.
                rarity = round(1000 * math.log(1 + len(self._texts) / len(holding)))
                shared.update(dict.fromkeys(holding, rarity))
        return [self._texts[at] for at in heapq.nlargest(most, range(len(self._texts)), key=shared.__getitem__)]


def _results_in_words(call: ToolCall, *, with_arguments: bool) -> Iterator[str]:
    """What a tool answered, as a source for each record. Arguments say what a result is about: an error has none."""
    if call.error:
        yield f"{_spaced(call.name)} failed: {call.error}"
    elif call.result is not None:
        yield from _records(_parsed(call.result), _arguments_in_words(call) if with_arguments else "")


def _arguments_in_words(call: ToolCall) -> str:
    """Names, ids and the like. Prose, such as a query, would support whatever the agent had put in it."""
    arguments = call.arguments if isinstance(call.arguments, dict) else {}
    short = {name: value for name, value in arguments.items() if len(_plain(value).split()) <= _MOST_ARGUMENT_WORDS}
    return _start_of(_line(short))


def _parsed(result: Any) -> Any:
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        try:
            return json.loads(result)
        except (ValueError, RecursionError):
            pass
    return result


def _records(document: Any, setting: str) -> Iterator[str]:
    """A line for each object, as in "order: status is shipped, total is 12.", after those of the objects it is in."""
    waiting = [("", document, setting)]
    while waiting:
        path, value, setting = waiting.pop()
        if line := _line(value):
            line = f"{setting}\n{path}: {line}" if path else f"{setting}\n{line}"
            yield line.lstrip()
            setting = _start_of(line)
        if isinstance(value, dict):
            inner = [(f"{path} {_spaced(key)}", one) for key, one in value.items() if _is_nested(one)]
            waiting += reversed([(name[-_LONGEST_PATH:].lstrip(), one, setting) for name, one in inner])
        elif _is_nested(value):
            waiting += reversed([(path, one, setting) for one in value])


def _line(value: Any) -> str:
    """What a value says by itself, without the objects inside it."""
    if isinstance(value, dict):
        plain = [f"{_spaced(key)} is {_plain(one)}" for key, one in value.items() if not _is_nested(one)]
        return f"{', '.join(plain)}." if plain else ""
    return "" if value is None or _is_nested(value) else _plain(value).strip()


def _start_of(text: str) -> str:
    """It is repeated before each record. A field is never cut, which could turn 129 into 12."""
    if len(text) <= _LONGEST_SETTING:
        return text
    return text[: max(0, *(text.rfind(end, 0, _LONGEST_SETTING) for end in (", ", "\n")))]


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


def terms_of(text: str) -> set[str]:
    return {word[:_STEM] if word.isalpha() else word for word in WORD.findall(text.casefold())}
