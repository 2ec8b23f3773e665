"""Other people's text made inert, for a report or a terminal."""

import re

TRACEBACK_FOLLOWS = "\n\nTraceback ("
"""Stands between an error's cause and the lines that show where it happened."""

# Controls, line separators, direction overrides, surrogates, and the two code points that XML forbids besides.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """Spell out whatever a terminal or an XML parser would act on, as `\\n` or `\\x1b`."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def visible(text: str) -> str:
    """As `one_line`, but for a page, where line breaks and tabs do no harm."""
    return _ACTIVE.sub(lambda match: match[0] if match[0] in "\t\n\r" else one_line(match[0]), text)


def excerpt(text: str, most: int) -> str:
    """One inert line of at most `most` characters."""
    line = one_line(text[: most + 1])
    return line if len(line) <= most else f"{line[: most - 1]}…"


def without_traceback(text: str) -> tuple[str, list[str]]:
    """An error's cause, and the lines that show where in a user's function it happened."""
    cause, follows, rest = text.rpartition(TRACEBACK_FOLLOWS)
    return (cause, rest.split("\n")[1:]) if follows else (text, [])
