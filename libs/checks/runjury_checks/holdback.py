"""Applies the checks that forbid text to a text that is still arriving.

The module of such a kind has `watch(check)`, which gives a `Watch` and says how much it can hold back.
"""

from collections import deque
from collections.abc import Sequence
from typing import Protocol

from runjury_checks.catalogue import rule_module
from runjury_contracts.checks import BaseCheck


class Watch(Protocol):
    """One check's view of one text."""

    pending: int
    """How many of the last characters read may yet turn out to be part of a match."""

    def finds(self, text: str, *, last: bool) -> bool:
        """Reads on. True when the check fails whatever follows; with `last`, exactly when it fails."""


class HoldBack:
    """Releases a text piece by piece, and never a character of a match. Time is linear however the text is cut."""

    def __init__(self, checks: Sequence[BaseCheck]) -> None:
        self._watches: list[Watch] = [rule_module(check.kind).watch(check) for check in checks]
        self._held: deque[str] = deque()
        self.matched = False
        """Once true, nothing more is read or released. After `close`, whether a check fails on the whole text."""

    def feed(self, text: str) -> str:
        """What may be sent now."""
        return self._release(text, last=False) if text else ""

    def close(self) -> str:
        """The rest, now that the text has ended."""
        return self._release("", last=True)

    def _release(self, text: str, *, last: bool) -> str:
        self.matched = self.matched or any(watch.finds(text, last=last) for watch in self._watches)
        if self.matched:
            return ""
        self._held.extend(text)
        pending = 0 if last else max((watch.pending for watch in self._watches), default=0)
        return "".join([self._held.popleft() for _ in range(len(self._held) - pending)])
