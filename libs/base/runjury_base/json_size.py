"""How many values a JSON text holds, found before it is parsed.

Bytes do not bound what parsing takes: `{},` is three of them, and becomes over seventy.
"""

from typing import Any

from pydantic_core import from_json

MOST_VALUES = 2**21
"""What goes with the default limit on a body, for code that is not told the limits."""

_PIECE = 2**16
_SHARE_PARSED = 8


class TooManyValues(ValueError):
    def __init__(self, most: int, text: str, beginning: Any) -> None:
        super().__init__(f"it holds more than {most:,} values")
        self.text = text
        """The start of the text."""
        self.beginning = beginning
        """That much of the document, which may show a narrower limit. None if it is not JSON."""


def holds_more(text: str, most: int) -> bool:
    return _passed_at(text, most) is not None


def check_values(text: str, most: int) -> None:
    """Raises TooManyValues, or RecursionError, as a parser would, if they are in endless nesting."""
    if not holds_more(text, most):
        return
    start, beginning = text[: _passed_at(text, most // _SHARE_PARSED)], None
    try:
        beginning = from_json(start, allow_partial=True)
    except (ValueError, TypeError) as error:
        if "recursion" in str(error):
            raise RecursionError from None
    raise TooManyValues(most, start, beginning)


def _passed_at(text: str, most: int) -> int | None:
    if len(text) <= most or _marks(text) < most:
        return None
    count, at, quoted = 1, 0, False
    while at < len(text):
        piece = text[at : at + _PIECE].replace("\\\\", "").replace('\\"', "")
        at += _PIECE + piece.endswith("\\")
        parts = piece.split('"')
        structure = "0".join(parts[quoted::2])
        quoted ^= len(parts) % 2 == 0
        count += _marks(structure) - structure.count("{}") - structure.count("[]")
        if count > most:
            return at
    return None


def _marks(text: str) -> int:
    """Every value but the outermost follows one of these."""
    return text.count(",") + text.count("[") + text.count("{")
