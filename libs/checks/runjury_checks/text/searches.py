"""What the rules that forbid text look for. Their verdict on a whole text and on a stream comes from one list."""

from array import array
from functools import cached_property
from typing import Any, Protocol

from runjury_checks.forms import (
    FOLDED_LITERAL,
    FOLDED_RENDERED,
    FOLDED_REVEALED,
    Form,
)
from runjury_checks.text.caseless import is_accent, occurs
from runjury_checks.text.passage import Passage

Progress = tuple[Any, int]
"""A search's state, and how many of the last characters read may yet turn out to be part of a match."""


class Search(Protocol):
    """A phrase or a pattern. It keeps no state, so every text and form can share it."""

    forms: tuple[Form, ...]
    start: Progress

    def is_in(self, passage: Passage) -> bool: ...

    def advance(self, progress: Progress, text: str, *, last: bool) -> Progress | None:
        """Reads on in one form. None when there is a match whatever follows; with `last`, exactly when there is one."""


class ForbiddenPhrase:
    """Follows a stream as Knuth, Morris and Pratt do, so nothing is read twice."""

    forms: tuple[Form, ...] = (FOLDED_LITERAL, FOLDED_REVEALED, FOLDED_RENDERED)
    start: Progress = (None, 0)

    def __init__(self, spelling: str) -> None:
        self._part = spelling

    def is_in(self, passage: Passage) -> bool:
        return any(occurs(self._part, reading) for reading in passage.readings(self.forms))

    def advance(self, progress: Progress, text: str, *, last: bool) -> Progress | None:
        part = self._part
        _, matched = progress
        at = 0
        while at < len(text) and (matched or (at := text.find(part[0], at)) >= 0):
            if matched == len(part):
                if not is_accent(text[at]):
                    return None
                matched = self._borders[-1]
            matched = _extended(part, self._borders, matched, text[at])
            at += 1
        return None if last and matched == len(part) else (None, matched)

    @cached_property
    def _borders(self) -> "array[int]":
        """For each beginning of the phrase, the length of the longest shorter one that it ends in."""
        borders = array("I", [0])
        for character in self._part[1:]:
            borders.append(_extended(self._part, borders, borders[-1], character))
        return borders


def _extended(part: str, borders: "array[int]", matched: int, character: str) -> int:
    while matched and part[matched] != character:
        matched = borders[matched - 1]
    return matched + (part[matched] == character)
