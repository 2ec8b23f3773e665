"""The shapes that a judge's reply can be asked to take, each with its schema and reader: a score, choices, a list.

A reader finds the judge's own JSON in linear time, and never takes a verdict that the judge copied.
"""

import json
import math
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from runjury_base.documents import JsonObject
from runjury_base.text import clean_text
from runjury_base.thoughts import split_thinking
from runjury_checks.decisions import Decision, reaches
from runjury_checks.text.equality import fold

NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"

_JSON_ESCAPE = re.compile(r'\\(?:u([0-9A-Fa-f]{4})|(["\\/])|[bfnrt])')
_SCORE = re.compile(rf"s\s*c\s*o\s*r\s*e\W*?({NUMBER})", re.IGNORECASE)
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


class JudgedText:
    """The text that a judge was shown, in which a verdict may have been planted for it to echo.

    It compares by letters and numbers alone: an echo may change spacing, quotes, escapes, case or the order of keys.
    """

    def __init__(self, *texts: str) -> None:
        plain = "\n".join(texts)
        as_json = _unescaped(plain)
        # A verdict may be planted as plain words, as JSON, or as JSON inside a JSON string.
        self._readings = {plain, as_json, _unescaped(as_json)}

    def holds(self, score: float, reason: str = "") -> bool:
        """Whether the text gives this score, and also has the words of the reason."""
        return abs(score) in self._scores and self._has(reason)

    def holds_choice(self, key: str, choice: str, reason: str = "") -> bool:
        """Whether the text has this choice right after its key, and also the words of the reason."""
        return self._has(key + choice) and self._has(reason)

    def holds_list(self, key: str, texts: Sequence[str]) -> bool:
        """Whether the text has a list under this key, and also the words of each of the texts."""
        opening = re.compile(rf"{re.escape(key)}\W?\s*:\s*\[", re.IGNORECASE)
        return any(map(opening.search, self._readings)) and all(map(self._has, texts))

    def _has(self, words: str) -> bool:
        return _letters(words) in self._letters

    @cached_property
    def _scores(self) -> set[float]:
        return {float(score) for reading in self._readings for score in _SCORE.findall(reading)}

    @cached_property
    def _letters(self) -> str:
        return " ".join(map(_letters, self._readings))


def _unescaped(text: str) -> str:
    text = _JSON_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[2] or " ", text)
    # Joins the two halves of a character that took two escapes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _letters(text: str) -> str:
    return _NOT_A_LETTER_OR_DIGIT.sub("", fold(text))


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


class UnreadableReply(Exception):
    """A judge's reply holds no usable verdict. The message reads on from "the reply", and quotes none of it."""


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
            raise UnreadableReply("was nested too deeply") from None
        else:
            objects.append(members)
            prose.append(reply[position : start.start()])
        position = end
    raise UnreadableReply(f"held more than {_MOST_OBJECTS} JSON objects")


def member(members: Members, key: str, convert: Callable[[object], object] = lambda value: value) -> object:
    """The value under a lower-case key, or None. Raises UnreadableReply if it is given twice, differently."""
    values = [convert(value) for name, value in members if name.lower() == key]
    if any(value != values[0] for value in values[1:]):
        raise UnreadableReply(CONFLICT)
    return values[0] if values else None


def reason_in(members: Members) -> str:
    return next((value for key, value in members if key.lower() == "reason" and isinstance(value, str)), "")


def own(statements: Sequence[Statement], is_quoted: Callable[[Statement], bool], lacking: str) -> list[Statement]:
    """The statements that were not copied from the judged text. Raises UnreadableReply if there is none."""
    if found := [statement for statement in statements if not is_quoted(statement)]:
        return found
    raise UnreadableReply("only repeated a verdict from the judged text" if statements else lacking)


def agreed(statements: Sequence[Statement], gist: Callable[[Statement], Hashable]) -> Statement:
    """The last statement. Raises UnreadableReply unless they all come to the same."""
    if len(set(map(gist, statements))) > 1:
        raise UnreadableReply(CONFLICT)
    return statements[-1]


def fit_to_store(text: str, most: int = MOST_REASON_CHARACTERS) -> str:
    text = text.strip().replace("\r\n", "\n")
    if len(text) > most:
        text = f"{text[: most - 1]}…"
    return _CONTROL.sub("\ufffd", clean_text(text))


Answer = TypeVar("Answer")


class Shape(NamedTuple, Generic[Answer]):
    """The form that a reply is asked to take, and how it is read."""

    name: str
    schema: JsonObject
    wording: str
    """The schema in words, since not every provider shows it to the model. It must not read as a reply itself."""
    read: Callable[[str, JudgedText], Answer]
    """Raises UnreadableReply unless the reply holds a whole answer of the judge's own."""


def object_of(**properties: JsonObject) -> JsonObject:
    """A schema as strict providers want it. Models fill it in order, so a reason goes before what follows from it."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


SHORT_TEXT = {"type": "string", "maxLength": 400}
"""Without a bound, a small model may go on until the token cap."""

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
    """Raises UnreadableReply unless there is a verdict of the judge's own, in range, that nothing contradicts."""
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
