"""Finds the judge's own JSON in its reply, in time that is linear in the reply's size."""

import json
import re
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from runjury_base.text import clean_text
from runjury_contracts.turns.thoughts import split_thinking

Members = tuple[tuple[str, object], ...]
"""A JSON object as pairs, so that a key given twice is seen twice. Every number in it is a float."""
Statement = TypeVar("Statement")

MOST_REASON_CHARACTERS = 2000
# Each object costs at most one pass over the reply and a few over the judged text.
_MOST_OBJECTS = 100

_OBJECT_STARTS = re.compile(r'\{\s*"')
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Line breaks in a reason are let through.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float, strict=False)


class Unreadable(Exception):
    """The message reads on from "the reply", and quotes none of it."""


CONFLICT = "held verdicts that conflict"


def split(reply: str) -> tuple[list[Members], str]:
    """The outermost JSON objects after any thinking, and all the other text. A Markdown fence is just such text."""
    reply = split_thinking(reply).answer
    objects: list[Members] = []
    prose: list[str] = []
    position = 0
    for _ in range(_MOST_OBJECTS + 1):
        if not (start := _OBJECT_STARTS.search(reply, position)):
            return objects, "".join(prose) + reply[position:]
        try:
            members, end = _DECODER.raw_decode(reply, start.start())
        except json.JSONDecodeError as error:
            end = max(error.pos, start.end())
            prose.append(reply[position:end])
        except RecursionError:
            raise Unreadable("was nested too deeply") from None
        else:
            objects.append(members)
            prose.append(reply[position : start.start()])
        position = end
    raise Unreadable(f"held more than {_MOST_OBJECTS} JSON objects")


def member(members: Members, key: str, convert: Callable[[object], object] = lambda value: value) -> object:
    """The value under a lower-case key, or None. Raises Unreadable if it is given twice, differently."""
    values = [convert(value) for name, value in members if name.lower() == key]
    if any(value != values[0] for value in values[1:]):
        raise Unreadable(CONFLICT)
    return values[0] if values else None


def reason_in(members: Members) -> str:
    return next((value for key, value in members if key.lower() == "reason" and isinstance(value, str)), "")


def own(statements: Sequence[Statement], is_quoted: Callable[[Statement], bool], lacking: str) -> list[Statement]:
    """Those that were not copied from the judged text. Raises Unreadable if there is none."""
    if found := [statement for statement in statements if not is_quoted(statement)]:
        return found
    raise Unreadable("only repeated a verdict from the judged text" if statements else lacking)


def agreed(statements: Sequence[Statement], gist: Callable[[Statement], Hashable]) -> Statement:
    """The last of them. Raises Unreadable unless they all come to the same."""
    if len(set(map(gist, statements))) > 1:
        raise Unreadable(CONFLICT)
    return statements[-1]


def fit_to_store(text: str, most: int = MOST_REASON_CHARACTERS) -> str:
    text = text.strip().replace("\r\n", "\n")
    if len(text) > most:
        text = f"{text[: most - 1]}…"
    return _CONTROL.sub("\ufffd", clean_text(text))
