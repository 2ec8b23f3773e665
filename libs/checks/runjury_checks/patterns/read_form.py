"""Rewrites a pattern for a text in its read form. Each rewrite only adds to what the pattern matches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from runjury_checks.forms.characters import plain_spelling
from runjury_checks.patterns.compiler import compile_once
from runjury_checks.patterns.syntax import Token, tokens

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
