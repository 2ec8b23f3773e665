"""Lays what a person changed in a form over what somebody else has saved since it was drawn."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

_ABSENT = object()


class EditMerge:
    """Where both have changed one value, mine stands and `clashed` is set.

    Objects merge by key, rows that stayed in place by position, and lists of plain values by their members.
    """

    def __init__(self) -> None:
        self.clashed = False

    def of(self, read: Any, mine: Any, latest: Any) -> Any:
        if mine == read:
            return latest
        if latest in (read, mine):
            return mine
        if mine is _ABSENT and isinstance(read, dict | list) and isinstance(latest, type(read)):
            # A form leaves out what is emptied, which takes away only what was read.
            return self.of(read, type(read)(), latest) or _ABSENT
        if isinstance(mine, dict) and isinstance(latest, dict) and mine.get("kind") == latest.get("kind"):
            sides = (read if isinstance(read, dict) else {}), mine, latest
            values = {key: self.of(*(side.get(key, _ABSENT) for side in sides)) for key in mine | latest}
            return {key: value for key, value in values.items() if value is not _ABSENT}
        if _are_same_rows(read, mine, latest):
            return [*map(self.of, read, mine, latest), *mine[len(read) :], *latest[len(read) :]]
        if isinstance(mine, list) and isinstance(latest, list) and not _has_rows([*mine, *latest]):
            read = read if isinstance(read, list) else []
            kept = [one for one in mine if one in latest or one not in read]
            return [*kept, *(one for one in latest if one not in read and one not in mine)]
        self.clashed = True
        return mine


def merged(read: Any, mine: Any, latest: Any) -> Any:
    return EditMerge().of(read, mine, latest)


def _has_rows(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(one, dict) for one in value)


def _are_same_rows(read: Any, mine: Any, latest: Any) -> bool:
    """Whether rows were only edited, and by one side at most added at the end. None was removed or moved."""
    if not all(map(_has_rows, (read, mine, latest))) or min(len(mine), len(latest)) != len(read):
        return False
    pairs = (*zip_longest(read, mine), *zip_longest(read, latest))
    return all(new == old or new not in read for old, new in pairs)


def position_now(read: Sequence[str], position: int, latest: Sequence[str]) -> int | None:
    """Where a row of a list has got to, also if it was edited. None if it is gone, or cannot be told from another."""
    for _, start, end, new_start, new_end in SequenceMatcher(None, read, latest).get_opcodes():
        if start <= position < end and end - start == new_end - new_start:
            return new_start + position - start
    return None
