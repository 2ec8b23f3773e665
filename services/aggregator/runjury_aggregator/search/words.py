"""What counts as a word, and the four-byte keys under which the databases index words.

Neither database sees text, so both find the same turns, no word is query syntax, and no index holds a word.
The keys are stored: whoever changes what this gives must add a migration that works them out again.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import add
from typing import NamedTuple

from pydantic_core import from_json

UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u1100-\u11ff\uac00-\ud7af"  # Korean, which joins particles to its words
    "\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"  # Japanese
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese
)
"""The scripts in which a word may begin anywhere. Each character and each pair of neighbours has a key."""
# These take milliseconds to compile, which ASCII text and a start-up are spared.
_TERM = f"[{UNSPACED}]+|[^ {UNSPACED}]+"
_IS_UNSPACED = f"[{UNSPACED}]"
_HALF_WIDTH = re.compile("[\uff66-\uff9f]+")
_IGNORED = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"  # Accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"  # Vowel points of Hebrew and Arabic
    "\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # Variation selectors
)
_JSON_ESCAPES = re.compile(r"(?:\\u....|\\.)+")
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "đ": "d", "ħ": "h", "\u0131": "i", "ł": "l", "ø": "o", "œ": "oe"})
_MOST_REMEMBERED = 50_000
COMMONEST = (
    b"the of to and a in is it for that you i be this with on or as are if can not by an will your from at have has "
    b"we was but which when all do any there s t my me what so no how may its more also other one they been about"
).split()
_BITS = {word: 1 << place for place, word in enumerate(COMMONEST)}
_WITH_A_BIT = frozenset(_BITS)


class Keys(NamedTuple):
    indexed: list[int]
    common: int
    """A bit for each of the commonest English words, which would be a third of the index and narrow no search."""


class _Folding(dict[int, str]):
    """For `str.translate`: a character without its case and accents, or a space if it is no part of a word."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] in "LMN":
            parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
            bare = unicodedata.normalize("NFC", _IGNORED.sub("", parts).translate(_PLAIN_LETTERS))
            folded = "".join(map(_in_a_word, bare))
        else:
            # Such as a soft hyphen, which nobody sees.
            folded = "" if category == "Cf" else " "
        if len(self) < _MOST_REMEMBERED:
            self[code] = folded
        return folded


def _in_a_word(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    return character if unicodedata.category(character)[0] in "LMN" else " "


FOLDING = _Folding()
_ASCII_FOLDING = "".join(FOLDING[code] for code in range(128)).encode() + bytes(range(128, 256))


def composed(text: str) -> str:
    """The text as it looks, in the form that can be folded a character at a time."""
    return _HALF_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), unicodedata.normalize("NFC", text))


def unescaped(text: str) -> str:
    """A text that is JSON, perhaps fenced, with the characters that its escapes stand for. Any other stays as it is."""
    if "\\" not in text:
        return text
    try:
        from_json(text.strip().removeprefix("```json").strip("`"))
    except ValueError:
        return text
    return _JSON_ESCAPES.sub(lambda run: from_json(f'"{run[0]}"'), text)


def is_unspaced(term: str) -> bool:
    return not term.isascii() and bool(re.match(_IS_UNSPACED, term))


def terms_of(text: str) -> list[str]:
    """Its distinct words, folded. In a script without spaces, all that stands together is one term."""
    return list(dict.fromkeys(re.findall(_TERM, composed(text).translate(FOLDING))))


def keys_of_turn(organization: str, agent: str, message: str | None, answer: str | None) -> Keys:
    text = f"{message or ''} {answer or ''}"
    if "\\" in text:
        text = f"{text} {unescaped(message or '')} {unescaped(answer or '')}"
    # Every turn comes here. Most words are ASCII, which bytes fold and split ten times as fast.
    words = set(text.encode().translate(_ASCII_FOLDING).split())
    if not text.isascii():
        others = [word for word in words if not word.isascii()]
        words.difference_update(others)
        for term in terms_of(b" ".join(others).decode()):
            words.update(map(str.encode, [*term, *_pairs(term)] if is_unspaced(term) else [term]))
    return _keys(organization, agent, words)


def keys_of_search(organization: str, agent: str | None, terms: Iterable[str]) -> Keys:
    """A turn that has the terms has all these keys. So, rarely, has one that lacks them."""
    words = (word for term in terms for word in (_pairs(term) if len(term) > 1 and is_unspaced(term) else [term]))
    return _keys(organization, agent, set(map(str.encode, words)))


def _pairs(term: str) -> Iterator[str]:
    return map(add, term, term[1:])


def _keys(organization: str, agent: str | None, words: set[bytes]) -> Keys:
    """Each organization has keys of its own, and so has each agent one, so that a search reads no one else's turns."""
    start = zlib.crc32(organization.encode())
    of_agent = [zlib.crc32(f"@{agent}".encode(), start)] if agent else []
    common = words & _WITH_A_BIT
    words -= common
    return Keys([*of_agent, *map(zlib.crc32, words, repeat(start))], sum(map(_BITS.__getitem__, common)))
