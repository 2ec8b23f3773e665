"""Lays what a person changed in a form over what somebody else has saved since it was drawn."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any


def merged(read: Any, mine: Any, latest: Any) -> Any:
    """Where both have changed one value, mine stands. Objects merge by key, and lists by their members."""
    if mine == read:
        return latest
    if latest == read:
        return mine
    if mine is None and isinstance(read, dict | list) and isinstance(latest, type(read)):
        # Emptied here, which takes away only what was read.
        return merged(read, type(read)(), latest) or None
    if isinstance(mine, dict) and isinstance(latest, dict):
        read = read if isinstance(read, dict) else {}
        values = {key: merged(read.get(key), mine.get(key), latest.get(key)) for key in mine | latest}
        # A null that was sent asks for something to be removed.
        return {key: value for key, value in values.items() if value is not None or mine.get(key, "") is None}
    if isinstance(mine, list) and isinstance(latest, list):
        read = read if isinstance(read, list) else []
        kept = [one for one in mine if one in latest or one not in read]
        return [*kept, *(one for one in latest if one not in read and one not in mine)]
    return mine


def position_now(read: Sequence[str], position: int, latest: Sequence[str]) -> int | None:
    """Where a row of a list has got to, also if it was edited. None if it is gone, or cannot be told from another."""
    for _, start, end, new_start, new_end in SequenceMatcher(None, read, latest).get_opcodes():
        if start <= position < end and end - start == new_end - new_start:
            return new_start + position - start
    return None
