"""The shapes that a judge's reply can be asked to take, each with its schema and reader: a score, choices, a list."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from runjury_base.documents import JsonObject
from runjury_checks.decisions import Decision, reaches
from runjury_checks.prompts.question import (
    CONFLICT,
    NUMBER,
    SHORT_TEXT,
    JudgedText,
    Members,
    Shape,
    UnreadableReply,
    agreed,
    fit_to_store,
    member,
    object_of,
    own,
    reason_in,
    split,
)
from runjury_checks.text.equality import fold

_LOOSE_SCORE = re.compile(rf"""["']score["']\s*:\s*"?({NUMBER})""", re.IGNORECASE)

# Some providers refuse `minimum` and `maximum`.
FROM_0_TO_1 = {"type": "number", "description": "From 0 to 1."}


@dataclass(frozen=True)
class Verdict:
    score: float
    reason: str
    """Empty when the judge gave none."""
    members: Members = field(default=(), compare=False)
    """The whole object, for a question that asks for more."""

    def against(self, threshold: float) -> Decision:
        if reaches(self.score, threshold):
            return Decision(status="passed", reason=self.reason or None, score=self.score)
        unexplained = f"The judge scored {self.score:g}, below the threshold of {threshold:g}, and gave no reason."
        return Decision(status="failed", reason=self.reason or unexplained, score=self.score)


def read_verdict(reply: str, judged: JudgedText) -> Verdict:
    """Raises Unreadable unless the reply has a verdict of the judge's own, in range, that nothing contradicts."""
    objects, prose = split(reply)
    given = [
        Verdict(score, reason_in(members), members)
        for members in objects
        if isinstance(score := member(members, "score", _number), float)
    ]
    verdicts = own(given, lambda verdict: judged.holds(verdict.score, verdict.reason), "held no verdict with a score")
    if not all(0 <= verdict.score <= 1 for verdict in verdicts):
        raise UnreadableReply("gave a score that is not a number from 0 to 1")
    # A score in broken JSON is no verdict, but it may be the real one, with the readable object a mere part of it.
    loose = {score for score in map(float, _LOOSE_SCORE.findall(prose)) if not judged.holds(score)}
    if len(loose | {verdict.score for verdict in verdicts}) > 1:
        raise UnreadableReply(CONFLICT)
    last = verdicts[-1]
    return Verdict(last.score, fit_to_store(last.reason), last.members)


def _number(value: object) -> float:
    if isinstance(value, str) and re.fullmatch(NUMBER, value):
        return float(value)
    return value if isinstance(value, float) else math.nan


SCORE = Shape(
    "verdict",
    object_of(reason={"type": "string"}, score=FROM_0_TO_1),
    'Reply with one JSON object: first "reason", one or two sentences, then "score", a number from 0 to 1.',
    read_verdict,
)


# An outcome may hold a hundred of these, and has to fit in an event.
_MOST_REASON_CHARACTERS = 500


class JudgeChoice(NamedTuple):
    option: str
    reason: str
    """Empty when the judge gave none."""


def one_of(key: str, options: Sequence[str]) -> Shape[JudgeChoice]:
    def read(reply: str, judged: JudgedText) -> JudgeChoice:
        objects, prose = split(reply)
        given = [choice for members in objects if (choice := _choice_in(members, key))]
        choices = own(given, lambda one: judged.holds_choice(key, one.option, one.reason), f"held no {key}")
        choice = agreed([_settled(one, key, options) for one in choices], lambda one: one.option)
        _heed_broken_json(prose, judged, key, options, [choice])
        return choice

    wording = f'Reply with one JSON object: first "reason", one sentence, then "{key}", which is {_either(options)}.'
    return Shape(key, _schema(key, options), wording, read)


def verdict_on_each(names: Sequence[str], options: Sequence[str]) -> Shape[list[JudgeChoice]]:
    """A key for each name and not an array, so that a provider which enforces the schema can skip or shift none."""

    def read(reply: str, judged: JudgedText) -> list[JudgeChoice]:
        def is_quoted(choices: list[JudgeChoice]) -> bool:
            return any(judged.holds_choice("verdict", one.option, one.reason) for one in choices)

        objects, prose = split(reply)
        given = [choices for members in objects if (choices := _choices_in(members, names))]
        complete = own(given, is_quoted, "lacked a verdict that was asked for")
        settled = [[_settled(one, "verdict", options) for one in choices] for choices in complete]
        choices = agreed(settled, lambda some: tuple(one.option for one in some))
        _heed_broken_json(prose, judged, "verdict", options, choices)
        return choices

    wording = (
        f"Reply with one JSON object with the key{'s' if len(names) > 1 else ''} {', '.join(map(json.dumps, names))}. "
        f'Each holds an object: first "reason", one short sentence, then "verdict", which is {_either(options)}.'
    )
    return Shape("verdicts", object_of(**dict.fromkeys(names, _schema("verdict", options))), wording, read)


def _schema(key: str, options: Sequence[str]) -> JsonObject:
    return object_of(reason=SHORT_TEXT, **{key: {"type": "string", "enum": list(options)}})


def _either(options: Sequence[str]) -> str:
    return " or ".join(json.dumps(option, ensure_ascii=False) for option in options)


def _choice_in(members: object, key: str) -> JudgeChoice | None:
    if not isinstance(members, tuple) or (value := member(members, key)) is None:
        return None
    # Models leave the quotes off an option such as "3" or "true".
    if isinstance(value, float):
        value = f"{value:g}"
    return JudgeChoice(str(value) if isinstance(value, str | bool) else "", reason_in(members))


def _choices_in(members: Members, names: Sequence[str]) -> list[JudgeChoice] | None:
    choices = [choice for name in names if (choice := _choice_in(member(members, name), "verdict"))]
    return choices if len(choices) == len(names) else None


def _meant(written: str, options: Sequence[str]) -> str | None:
    if written in options:
        return written
    alike = [option for option in options if fold(option.strip()) == fold(written.strip())]
    return alike[0] if len(alike) == 1 else None


def _settled(choice: JudgeChoice, key: str, options: Sequence[str]) -> JudgeChoice:
    if (option := _meant(choice.option, options)) is None:
        raise UnreadableReply(f"gave a {key} that is not one of those offered")
    return JudgeChoice(option, fit_to_store(choice.reason, _MOST_REASON_CHARACTERS))


def _heed_broken_json(
    prose: str, judged: JudgedText, key: str, options: Sequence[str], choices: Sequence[JudgeChoice]
) -> None:
    """A choice in broken JSON may be the real one, with the readable object a mere part of it."""
    written = set(re.findall(rf"""["']{key}["']\s*:\s*["']([^"']{{1,200}})["']""", prose, re.IGNORECASE))
    others = {option for one in written if (option := _meant(one, options))} - {one.option for one in choices}
    if not all(judged.holds_choice(key, option) for option in others):
        raise UnreadableReply(CONFLICT)


MOST_TEXTS = 100


def list_of(key: str, *, least: int, most: int) -> Shape[list[str]]:
    """`most` is what is asked for. A list that is longer is read whole, up to MOST_TEXTS."""

    def read(reply: str, judged: JudgedText) -> list[str]:
        lists = [listed for members in split(reply)[0] if isinstance(listed := member(members, key), list)]
        if any(len(listed) > MOST_TEXTS for listed in lists):
            raise UnreadableReply(f"held more than {MOST_TEXTS} {key}")
        given = [listed for listed in lists if all(isinstance(text, str) for text in listed)]
        listed = agreed(own(given, lambda texts: judged.holds_list(key, texts), f"held no list of {key}"), tuple)
        texts = [text for text in map(fit_to_store, listed) if text]
        if len(texts) < least:
            raise UnreadableReply(f"held no {key}" if not texts else f"held too few {key}")
        return texts

    schema = object_of(**{key: {"type": "array", "items": SHORT_TEXT, "minItems": least, "maxItems": most}})
    return Shape(key, schema, f'Reply with one JSON object: "{key}", a list of at most {most} strings.', read)
