r"""Makes `\b`, `\d`, `\s` and `\w` work in every script. In RE2 they know only ASCII.

Each character of the text is put in a frame of ASCII that says what it is, and each character of the pattern matches
one frame. So `\b` looks at two frames, and `\w` needs no class of 130,000 letters. A frame is an opening, a NUL that
keeps text and pattern in step, the character, and a closing.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from runjury_checks.patterns.compiler import compile_once
from runjury_checks.patterns.syntax import Token
from runjury_checks.text.words import sort_of

FRAME_LENGTH = 4

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_STAND_INS = {"w": "wW", "0": "wWdD", " ": "sS"}
"""The closing of a letter, a digit and a space beyond ASCII, each with the escapes that speak of it."""
_IN_A_WORD = "w0_"


def pattern_needs_frames(pieces: Iterable[Token]) -> bool:
    return any(not set("bBdDsSwW").isdisjoint(_ESCAPE.findall(text)) for _, text in pieces)


def framed_text(text: str) -> str:
    """Empty for a text that RE2 reads rightly as it is."""
    characters = set(text)
    if set(map(_closing, characters)).isdisjoint(_STAND_INS):
        return ""
    if "unspaced" in map(sort_of, characters):
        return "".join(map(_frame, " " + text, text))
    frames = {character: _frame(" ", character) for character in characters}
    return "".join(map(frames.__getitem__, text))


def framed_pattern(pieces: Iterable[Token]) -> list[Token]:
    return [(kind, _frame_pattern(text) if kind == "character" else text) for kind, text in pieces]


def ending_between_frames(framed: Iterable[Token]) -> list[Token]:
    """For a pattern that can match no characters, which it would also do inside a frame."""
    return [("open", ""), *framed, ("close", ")"), ("character", r"(?:\C\x00|\z)")]


@lru_cache(maxsize=16_384)
def _frame(previous: str, character: str) -> str:
    closing = _closing(character)
    both_in_words = closing in _IN_A_WORD and _closing(previous) in _IN_A_WORD
    # A word may begin and end anywhere in a script without spaces.
    opening = "-" if both_in_words and "unspaced" in (sort_of(previous), sort_of(character)) else closing
    return opening + "\0" + character.replace("\0", "\1") + closing


@lru_cache(maxsize=16_384)
def _closing(character: str) -> str:
    if character == "\n":
        return "\n"
    if character.isascii():
        return "_" if character.isalnum() or character == "_" else "-"
    if character.isspace():
        return " "
    return {"digit": "0", "other": "-"}.get(sort_of(character), "w")


@lru_cache(maxsize=1024)
def _frame_pattern(character: str) -> str:
    escapes = set(_ESCAPE.findall(character))
    spoken_of = "".join(closing for closing, names in _STAND_INS.items() if escapes.intersection(names))
    if not spoken_of:
        return rf"(?:\C\x00{character}\C)"
    matched = "".join(filter(compile_once(character).search, spoken_of))
    by_closing = f"|(?s:.)[{matched}]" if matched else ""
    return rf"(?:\C\x00(?:{character}[^{spoken_of}]{by_closing}))"
