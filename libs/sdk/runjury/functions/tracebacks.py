"""Where a user's function raised or hangs, as text for a report."""

import os
import re
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException
from types import FrameType

from runjury.reports.text import TRACEBACK_FOLLOWS
from runjury_base.text import clean_text
from runjury_models.redaction import redact_start

_MOST_CAUSE_CHARACTERS = 1000
_MOST_LINES = 40
_MOST_LINE_CHARACTERS = 300
_OURS = str(Path(__file__).parent)
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SHORTEST_SECRET = 8
_MARKS_ONLY = re.compile(r"[\s|]*[~^]+")


def showable(text: str, most: int = _MOST_CAUSE_CHARACTERS) -> str:
    """Short, and without the keys in the environment: an error often quotes one, and reports are passed around."""
    named = (value for name, value in os.environ.copy().items() if _SECRET_NAME.search(name))
    blotted = redact_start(text, [value for value in named if len(value) >= _SHORTEST_SECRET], most)
    return clean_text(blotted if len(blotted) <= most else f"{blotted[: most - 1]}…")


def summary_of(error: BaseException) -> str:
    """As `KeyError: 'order'`."""
    lines = traceback.format_exception_only(error)
    return showable(next((line for line in lines if not line.startswith(" ")), lines[-1]).strip())


def traceback_of(error: BaseException) -> str:
    """To follow a cause. Empty if the error has no frame to show."""
    described = TracebackException.from_exception(error)
    for part in _chain(described):
        part.stack = _telling(part.stack)
    if not described.stack:
        return ""
    lines = "".join(described.format()).splitlines()
    return _after_a_cause("most recent call last", lines[lines[0].startswith("Traceback") :])


def stack_of(frames: Iterable[FrameType]) -> str:
    """To follow a cause. The outermost frame comes first."""
    stack = _telling(StackSummary.extract((frame, frame.f_lineno) for frame in frames))
    return _after_a_cause("where it was then", "".join(stack.format()).splitlines()) if stack else ""


def _after_a_cause(heading: str, lines: list[str]) -> str:
    lines = [line for line in lines if line.strip() and not _MARKS_ONLY.fullmatch(line)]
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES // 2], "  …", *lines[1 - _MOST_LINES // 2 :]]
    shown = "\n".join(showable(line, _MOST_LINE_CHARACTERS) for line in lines)
    return f"{TRACEBACK_FOLLOWS}{heading}):\n{shown}"


def _chain(first: TracebackException) -> Iterator[TracebackException]:
    waiting = [first]
    while waiting:
        yield (part := waiting.pop())
        waiting += filter(None, [part.__cause__, part.__context__, *(part.exceptions or ())])


def _telling(stack: StackSummary) -> StackSummary:
    """The user's own frames, and the last. A framework's dozens would bury them."""
    frames = [frame for frame in stack if not frame.filename.startswith((_OURS, "<frozen importlib"))]
    return StackSummary.from_list([*filter(_is_the_users, frames[:-1]), *frames[-1:]])


def _is_the_users(frame: FrameSummary) -> bool:
    return not frame.filename.startswith(_standard_library()) and "-packages/" not in frame.filename


@cache
def _standard_library() -> str:
    return sysconfig.get_path("stdlib") + os.sep
