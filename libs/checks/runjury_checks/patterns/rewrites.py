r"""Rewrites a pattern for a text in its read form, which only adds to what it matches, and for a framed text.

Frames make `\b`, `\d`, `\s` and `\w` work in every script. In RE2 they know only ASCII. Each character of the text is
put in a frame of ASCII that says what it is, and each character of the pattern matches one frame. So `\b` looks at two
frames, and `\w` needs no class of 130,000 letters. A frame is an opening, a NUL that keeps text and pattern in step,
the character, and a closing.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from runjury_checks.forms.characters import plain_spelling
from runjury_checks.patterns.syntax import Token, compile_once, tokens
from runjury_checks.text.words import sort_of

_STRING_START = r'(?:[{\[]|["}\]]\s?,|"\s?:)\s?"'
_STRING_END = r'"\s?(?:[}\]:]|,\s?["{\[])'
_STRING_EDGES = {"^": _STRING_START, r"\A": _STRING_START, "$": _STRING_END, r"\z": _STRING_END}
_LISTED_CHARACTERS = re.compile(r"[^\\]|\[(?!\^)-?(?:[^\\-]|\\.)*-?\]", re.DOTALL)
"""One character, or a class that is not negated and has no range."""
_MEMBER = re.compile(r"\\x\{(?P<long>\w+)\}|\\x(?P<short>..)|\\[pP](?:\{[^}]*\}|.)|\[:\^?[a-z]+:\]|\\.|.", re.DOTALL)
_WORD_CLASS = re.compile(r"\\[dw]|\\p(?!\{?[CPSZ][a-z]?\}?\Z).*|\[:(?:alnum|alpha|x?digit|lower|upper|word):\]")


def with_string_edges(pieces: Iterable[Token]) -> Iterator[Token]:
    """`^` and `$` also match where a JSON string begins and ends."""
    for kind, text in pieces:
        if kind == "assertion" and text in _STRING_EDGES:
            yield from tokens(f"(?:{text}|{_STRING_EDGES[text]})")
        else:
            yield kind, text


def limits_signs(pieces: Sequence[Token]) -> bool:
    """Whether the pattern says, from `^` to `$`, which signs a text may have or how many.

    The read form has fewer signs, so `**bold**` would pass `^[^*]*$` there, and a long link would pass `^.{1,20}$`.
    """
    anchors = {text for kind, text in pieces if kind == "assertion"}
    if anchors.isdisjoint(["^", r"\A"]) or anchors.isdisjoint(["$", r"\z"]):
        return False
    negated = [text[2:-1] for kind, text in pieces if kind == "character" and text.startswith("[^")]
    excluded = [member for listed in negated for member in _members(listed)]
    return not _has_words(pieces) or any(member[-1] in "*`~" or not member.isascii() for member in excluded)


def for_read_form(pieces: Sequence[Token]) -> list[Token]:
    """A space also matches a line break, and a curly quote or the like also matches its plain spelling."""
    by_line = any(kind in ("flags", "open") and re.match(r"\??[isU]*m", text) for kind, text in pieces)
    # A pattern of signs alone, such as one dash, is about those very signs.
    if not _has_words(pieces):
        return list(pieces)
    rewritten: list[Token] = []
    for kind, text in pieces:
        others = list(_alternatives(text, by_line=by_line)) if kind == "character" else []
        rewritten += tokens(f"(?:{'|'.join([text, *others])})") if others else [(kind, text)]
    return rewritten


def _alternatives(character: str, *, by_line: bool) -> Iterator[str]:
    spellings = set()
    if _LISTED_CHARACTERS.fullmatch(character):
        members = (member for member in character if not member.isascii())
        spellings = {plain_spelling(member) for member in members if plain_spelling(member) != member}
    for spelling in sorted(spellings):
        yield "".join(rf"\x{{{ord(plain):x}}}" for plain in spelling)
    keeps_to_its_line = (by_line and character == ".") or (character.startswith("[^") and r"\n" in character)
    if " " in spellings or (_matches_a_space(character) and not keeps_to_its_line):
        yield r" ?\n"


def _has_words(pieces: Iterable[Token]) -> bool:
    """Whether the pattern names a letter or a digit, or a class of them."""
    for character in (text for kind, text in pieces if kind == "character"):
        for member in _members(character):
            if _WORD_CLASS.fullmatch(member) or (member.isalnum() and plain_spelling(member)):
                return True
            if character.startswith("[^") and member in (r"\D", r"\W"):
                return True
    return False


def _members(listed: str) -> Iterator[str]:
    """The characters, escapes and named classes in a piece of a pattern. A character given by its number is itself."""
    for member in _MEMBER.finditer(listed):
        number = member["long"] or member["short"]
        yield chr(int(number, 16)) if number else member[0]


@lru_cache(maxsize=1024)
def _matches_a_space(character: str) -> bool:
    return compile_once(character).search(" ") is not None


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
