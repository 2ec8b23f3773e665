"""What the rules that forbid text look for. Their verdict on a whole text and on a stream comes from one list."""

from collections.abc import Sequence
from typing import Any, Protocol

from runjury_checks.forms import Form
from runjury_checks.passage import Passage
from runjury_contracts.turns.outcomes import Decision

Progress = tuple[Any, int]
"""A search's state, and how many of the last characters read may yet turn out to be part of a match."""
_PASSED = Decision(status="passed")


class Search(Protocol):
    """A phrase or a pattern. It keeps no state, so every text and form can share it."""

    forms: tuple[Form, ...]
    start: Progress

    def is_in(self, passage: Passage) -> bool: ...

    def advance(self, progress: Progress, text: str, *, last: bool) -> Progress | None:
        """Reads on in one form. None when there is a match whatever follows; with `last`, exactly when there is one."""


def forbid(searches: Sequence[Search], passage: Passage, reason: str) -> Decision:
    for search in searches:
        if search.is_in(passage):
            return Decision(status="failed", reason=reason)
    if passage.too_deep:
        return Decision.undecided("The text has JSON inside JSON strings too deep for its length to be read.")
    return _PASSED
