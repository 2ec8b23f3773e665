"""In RE2, `\\b`, `\\d`, `\\s` and `\\w` know only ASCII. Says so where a pattern is likely to miss text for it."""

import re
import sys
from collections.abc import Iterator

_PIECE = re.compile(r"\\Q(?P<quoted>.*?)(?:\\E|\Z)|\\x\{(?P<code>[0-9A-Fa-f]+)\}|\\(?P<escape>.)|(?P<plain>.)", re.S)
# Latin, Greek, Cyrillic and Hebrew come before it, and are written with ASCII's digits and spaces.
_FIRST_ARABIC = "\u0600"


def misleading_escapes(pattern: str) -> Iterator[str]:
    escapes: set[str] = set()
    characters: set[str] = set()
    for quoted, code, escape, plain in _PIECE.findall(pattern):
        escapes.add(escape.lower())
        characters.update(quoted, plain, chr(min(int(code, 16), sys.maxunicode)) if code else "")
    foreign = {character for character in characters if character.isalnum() and not character.isascii()}
    other_script = any(character >= _FIRST_ARABIC for character in foreign)

    if "w" in escapes:
        yield r"\w and \W know only ASCII letters, so \w misses the é of café: use [\pL\pN_] for any script"
    if "b" in escapes and (foreign or "p" in escapes):
        yield r'\b and \B know only ASCII letters, so \bcafé\b misses "un café noir": use (?:^|\PL) and (?:\PL|$)'
    if "d" in escapes and other_script:
        yield r"\d and \D know only the digits 0 to 9: use \p{Nd} for the digits of any script"
    if "s" in escapes and other_script:
        yield r"\s and \S know only ASCII white space: use [\s\pZ] to include wide and no-break spaces"
