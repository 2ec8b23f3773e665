"""A choice among given options with its reason: one, or one for each of several things."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from runjury_base.documents import JsonObject
from runjury_checks.folding import fold
from runjury_judging.question import SHORT_TEXT, Shape, object_of
from runjury_judging.quoting import JudgedText
from runjury_judging.reply import CONFLICT, Members, Unreadable, agreed, fit_to_store, member, own, reason_in, split

# An outcome may hold a hundred of these, and has to fit in an event.
_MOST_REASON_CHARACTERS = 500


@dataclass(frozen=True)
class Choice:
    option: str
    reason: str
    """Empty when the judge gave none."""


def one_of(key: str, options: Sequence[str]) -> Shape[Choice]:
    def read(reply: str, judged: JudgedText) -> Choice:
        objects, prose = split(reply)
        given = [choice for members in objects if (choice := _choice_in(members, key))]
        choices = own(given, lambda one: judged.holds_choice(key, one.option, one.reason), f"held no {key}")
        choice = agreed([_settled(one, key, options) for one in choices], lambda one: one.option)
        _heed_broken_json(prose, judged, key, options, [choice])
        return choice

    wording = f'Reply with one JSON object: first "reason", one sentence, then "{key}", which is {_either(options)}.'
    return Shape(key, _schema(key, options), wording, read)


def verdict_on_each(names: Sequence[str], options: Sequence[str]) -> Shape[list[Choice]]:
    """A key for each name and not an array, so that a provider which enforces the schema can skip or shift none."""

    def read(reply: str, judged: JudgedText) -> list[Choice]:
        def is_quoted(choices: list[Choice]) -> bool:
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


def _choice_in(members: object, key: str) -> Choice | None:
    if not isinstance(members, tuple) or (value := member(members, key)) is None:
        return None
    # Models leave the quotes off an option such as "3" or "true".
    option = f"{value:g}" if isinstance(value, float) else str(value) if isinstance(value, str | bool) else ""
    return Choice(option, reason_in(members))


def _choices_in(members: Members, names: Sequence[str]) -> list[Choice] | None:
    choices = [choice for name in names if (choice := _choice_in(member(members, name), "verdict"))]
    return choices if len(choices) == len(names) else None


def _meant(written: str, options: Sequence[str]) -> str | None:
    if written in options:
        return written
    alike = [option for option in options if fold(option.strip()) == fold(written.strip())]
    return alike[0] if len(alike) == 1 else None


def _settled(choice: Choice, key: str, options: Sequence[str]) -> Choice:
    if (option := _meant(choice.option, options)) is None:
        raise Unreadable(f"gave a {key} that is not one of those offered")
    return Choice(option, fit_to_store(choice.reason, _MOST_REASON_CHARACTERS))


def _heed_broken_json(
    prose: str, judged: JudgedText, key: str, options: Sequence[str], choices: Sequence[Choice]
) -> None:
    """A choice in broken JSON may be the real one, with the readable object a mere part of it."""
    written = set(re.findall(rf"""["']{key}["']\s*:\s*["']([^"']{{1,200}})["']""", prose, re.IGNORECASE))
    others = {option for one in written if (option := _meant(one, options))} - {one.option for one in choices}
    if not all(judged.holds_choice(key, option) for option in others):
        raise Unreadable(CONFLICT)
