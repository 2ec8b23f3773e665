"""How each sort of field shows a JSON value as text, and reads it back.

`read` gets text that is not blank, and raises ValueError with what the person should know.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from runjury_base.text import as_text, read_json

MOST_DEPTH = 200


@dataclass(frozen=True)
class Codec:
    show: Callable[[Any], str]
    read: Callable[[str], Any]
    secret: bool = False
    """What is typed is sent to the API, and never back to the browser."""


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _decimal(text: str) -> Decimal:
    if not re.fullmatch(r"[-+]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?", text.strip()):
        raise ValueError("must be a number, such as 3 or 0.75")
    return Decimal(text)


def _plain(number: Decimal) -> int | float:
    return int(number) if number == int(number) else float(number)


def _percent(text: str) -> int | float:
    if not 0 <= (number := _decimal(text)) <= 100:
        raise ValueError("must be from 0 to 100")
    return _plain(number / 100)


def _share(text: str) -> int | float:
    """In percent. The API and the manual write 30% as 0.3, so a bare number up to 1 could mean either."""
    digits = text.strip().removesuffix("%")
    try:
        number = _decimal(digits.strip())
    except ValueError:
        raise ValueError("must be in percent, such as 30%") from None
    if digits == text.strip() and 0 < number <= 1:
        raise ValueError(f"could mean {_plain(number * 100)}% or {_plain(number)}%. Write the one that you mean")
    return _percent(digits)


def _show_percent(share: Any) -> str:
    return as_text(_plain(_decimal(as_text(share)) * 100))


def _json(text: str) -> Any:
    try:
        return read_json(text, MOST_DEPTH)
    except ValueError as error:
        raise ValueError(f"is not valid JSON: {error}") from None


def _show_call(call: str | dict[str, Any]) -> str:
    return call if isinstance(call, str) else f"{call['name']} {as_text(call.get('arguments', {}))}"


def _read_call(line: str) -> str | dict[str, Any]:
    name, brace, rest = line.partition("{")
    return {"name": name.strip(), "arguments": _json(brace + rest)} if brace else line


def _headers(text: str) -> dict[str, str]:
    pairs = [line.partition(":") for line in _lines(text)]
    if not all(colon for _, colon, _ in pairs):
        raise ValueError("needs a name, a colon and a value on each line")
    headers = {name.strip(): value.strip() for name, _, value in pairs}
    if len({name.lower() for name in headers}) < len(pairs):
        raise ValueError("names a header twice")
    return headers


CODECS = {
    "text": Codec(as_text, str),
    "word": Codec(as_text, str.strip),
    "number": Codec(as_text, lambda text: _plain(_decimal(text))),
    "percent": Codec(_show_percent, _percent),
    "share": Codec(lambda share: f"{_show_percent(share)}%", _share),
    "pass_score": Codec(_show_percent, _share),
    "flag": Codec(as_text, lambda text: text == "true"),
    "lines": Codec(lambda values: "\n".join(map(as_text, values)), _lines),
    "calls": Codec(lambda calls: "\n".join(map(_show_call, calls)), lambda text: list(map(_read_call, _lines(text)))),
    "json": Codec(lambda value: json.dumps(value, indent=2, ensure_ascii=False), _json),
    "secret": Codec(lambda _: "", str, secret=True),
    "headers": Codec(lambda _: "", _headers, secret=True),
    "null": Codec(lambda _: "", lambda _: None),
}
