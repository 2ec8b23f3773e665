"""Reads the judge's own verdict out of its reply, in time that is linear in the reply's size."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from runjury_contracts.text import clean_text
from runjury_judging.quoting import NUMBER, JudgedText

MOST_REASON_CHARACTERS = 2000
# Each object costs at most one pass over the reply and one over the judged text.
_MOST_OBJECTS = 100

_THINKING_STARTS = re.compile(r"\s*<think(?:ing)?>")
_THINKING_ENDS = re.compile(r"</think(?:ing)?>")
_VERDICT_STARTS = re.compile(r"\s*(?:\{|```)")
_OBJECT_STARTS = re.compile(r'\{\s*"')
_LOOSE_SCORE = re.compile(rf"""["']score["']\s*:\s*"?({NUMBER})""", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Objects are kept as pairs, so that a score given twice is seen twice. Line breaks in a reason are let through.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float, strict=False)


class Unreadable(Exception):
    """The message reads on from "the reply", and quotes none of it."""


@dataclass(frozen=True)
class Verdict:
    score: float
    reason: str
    """Empty when the judge gave none."""


def read_verdict(reply: str, judged: JudgedText) -> Verdict:
    """Raises Unreadable unless the reply has a verdict of the judge's own, in range, that nothing contradicts."""
    objects, prose = _split(_after_thinking(reply))
    verdicts = [verdict for members in objects for verdict in _verdicts_in(members)]
    own = [verdict for verdict in verdicts if not judged.holds(verdict.score, verdict.reason)]
    if not own:
        raise Unreadable("only repeated a verdict from the judged text" if verdicts else "held no verdict with a score")
    if not all(0 <= verdict.score <= 1 for verdict in own):
        raise Unreadable("gave a score that is not a number from 0 to 1")
    # A score in broken JSON is no verdict, but it may be the real one, with the readable object a mere part of it.
    loose = {score for score in map(float, _LOOSE_SCORE.findall(prose)) if not judged.holds(score)}
    if len(loose | {verdict.score for verdict in own}) > 1:
        raise Unreadable("held verdicts that conflict")
    return Verdict(own[-1].score, _fit_to_store(own[-1].reason))


def _after_thinking(reply: str) -> str:
    """Some servers put the opening tag in the prompt, so the closing one counts alone too."""
    if not _VERDICT_STARTS.match(reply) and (end := _THINKING_ENDS.search(reply)):
        return reply[end.end() :]
    return "" if _THINKING_STARTS.match(reply) else reply


def _split(reply: str) -> tuple[list[Any], str]:
    """The outermost JSON objects, and all the other text. A Markdown fence is just such text."""
    objects: list[Any] = []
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


def _verdicts_in(members: tuple[tuple[str, object], ...]) -> Iterator[Verdict]:
    reason = next((value for key, value in members if key.lower() == "reason" and isinstance(value, str)), "")
    scores = {_number(value) for key, value in members if key.lower() == "score"}
    if len(scores) > 1:
        raise Unreadable("held verdicts that conflict")
    return (Verdict(score, reason) for score in scores)


def _number(value: object) -> float:
    if isinstance(value, str) and re.fullmatch(NUMBER, value):
        return float(value)
    return value if isinstance(value, float) else math.nan


def _fit_to_store(reason: str) -> str:
    reason = reason.strip().replace("\r\n", "\n")
    if len(reason) > MOST_REASON_CHARACTERS:
        reason = f"{reason[: MOST_REASON_CHARACTERS - 1]}…"
    return _CONTROL.sub("\ufffd", clean_text(reason))
