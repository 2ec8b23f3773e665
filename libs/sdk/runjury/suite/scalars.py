"""What a value written without quotes means."""

import json
import math
import re
from contextlib import suppress

Plain = str | int | float | bool | None

_WORDS: dict[str, Plain] = {"": None, "null": None, "true": True, "false": False}
_CORE_WORDS = {spell(word): value for word, value in _WORDS.items() for spell in (str.lower, str.title, str.upper)}
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


def as_typed(text: str) -> Plain:
    """A number, flag or null only when JSON spells it the same way, so that a text field loses nothing."""
    if text in _WORDS:
        return _WORDS[text]
    if _DECIMAL.fullmatch(text):
        with suppress(ValueError):
            number: int | float = json.loads(text)
            if json.dumps(number) == text:
                return number
    return text


def by_core_schema(text: str) -> Plain:
    """YAML 1.2's core schema. Raises ValueError for a number that JSON cannot hold."""
    if text in _CORE_WORDS or text == "~":
        return _CORE_WORDS.get(text)
    if re.fullmatch(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)", text):
        raise ValueError
    number: int | float
    if re.fullmatch(r"0o[0-7]+|0x[0-9a-fA-F]+", text):
        number = int(text, 0)
    elif _DECIMAL.fullmatch(text):
        number = int(text) if text.lstrip("+-").isdigit() else float(text)
    else:
        return text
    if math.isinf(float(str(number))):
        raise ValueError
    return number
