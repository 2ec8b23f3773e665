"""A step rewrites a text as it arrives, and remembers where each part of the result came from."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator

Edit = tuple[int, int, str | None]
"""A span and what replaces it. None means that it depends on text that has not arrived."""
_Change = tuple[int, int, int, int]
"""Where it starts and ends in the source, and where in the result."""


class TextStep(ABC):
    """One instance reads one text. The result is the same however that text is cut."""

    def __init__(self) -> None:
        self._consumed = 0
        self._changes: deque[_Change] = deque()
        self._growth = 0
        self._growth_before_changes = 0

    @classmethod
    def whole(cls, text: str) -> str:
        return cls().feed(text, last=True)

    @classmethod
    def simplest_for(cls, text: str) -> "type[TextStep]":
        """A step that makes the same of this whole text. Forms that come to the same steps share the work."""
        return cls

    @abstractmethod
    def feed(self, text: str, *, last: bool) -> str:
        """Reads on, and returns as much more of the result as is settled."""

    def origin(self, position: int) -> int:
        """Where a position in the result lies in the source. Ask in rising order: what lies before is forgotten."""
        while self._changes:
            source_start, source_end, result_start, result_end = self._changes[0]
            if position < result_start:
                break
            if position < result_end:
                return source_start
            self._changes.popleft()
            self._growth_before_changes = result_end - source_end
        return position - self._growth_before_changes

    def _note_change(self, start: int, end: int, length: int) -> None:
        """A span, counted from the first character not yet consumed, became `length` characters."""
        source_start = self._consumed + start
        result_start = source_start + self._growth
        self._changes.append((source_start, self._consumed + end, result_start, result_start + length))
        self._growth += length - (end - start)


class Rewriter(TextStep):
    """A step that replaces spans, and looks only a bounded way ahead to find them."""

    def __init__(self) -> None:
        super().__init__()
        self._held = ""
        self._previous = ""
        """The last character consumed."""

    @abstractmethod
    def _edits(self, text: str, *, last: bool) -> Iterator[Edit]:
        """The edits to the text that is not yet consumed, from left to right."""

    def feed(self, text: str, *, last: bool) -> str:
        text = self._held + text
        parts = []
        copied = 0
        settled = len(text)
        for start, end, replacement in self._edits(text, last=last):
            if replacement is None:
                settled = start
                break
            parts += [text[copied:start], replacement]
            copied = end
            self._note_change(start, end, len(replacement))
        self._held = text[settled:]
        self._consumed += settled
        if settled:
            self._previous = text[settled - 1]
        return "".join(parts) + text[copied:settled]
