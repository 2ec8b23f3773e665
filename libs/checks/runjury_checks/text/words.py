"""Where words begin and end, in any script."""

import re
from functools import lru_cache
from typing import Literal
from unicodedata import category

Sort = Literal["letter", "digit", "unspaced", "other"]

# Thai, Lao, Tibetan, Myanmar, Khmer, the Tai scripts, Chinese, Japanese and Yi are written without spaces.
# Korean has them, but joins particles to a word.
_UNSPACED = re.compile(
    r"[\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u2e80-\ua4cf\ua960-\ua9ff\uaa60-\uaadf"
    r"\uac00-\ud7ff\uf900-\ufaff\uff66-\uffdc\U0001aff0-\U0001b2ff\U00020000-\U0003ffff]"
)
_VARIATION_SELECTOR = re.compile(r"[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Over one symbol for each character. `0.25`, `can't` and `order_id` are one word each, and `2*3` is two.
_WORD = re.compile(r"(u|[at0](?:[at0]|(?<=0)\.(?=0)|'(?=t(?![at0]))|(?!(?<=0)\*0)[_*]++(?=[at0]))*+)")
_IN_WORDS = ("Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc")
"""Letters and their marks, but not a mark that encloses, such as the keycap around an emoji's digit."""
_NUMBER = r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?"
_LIST_OF_NUMBERS = re.compile(
    rf"\[ ?{_NUMBER}(?:, ?{_NUMBER})++ ?\]|(?<![0-9.,])(?:[0-9]++,){{2,}}+[0-9]{{1,2}}(?![0-9])"
)
_SCRIPTS_MEET = re.compile(r"((?<=u)s?(?=[a0])|(?<=[a0])s?(?=u))")
_SYMBOLS = {"letter": "a", "digit": "0", "unspaced": "u", "other": " "}
_OWN_SYMBOLS = {"t": "t", "'": "'", "\u2019": "'", ".": ".", ",": ".", "*": "*", "_": "_", "`": "_"}


@lru_cache(maxsize=16_384)
def sort_of(character: str) -> Sort:
    """An accent or a vowel sign counts as a letter."""
    if character.isdecimal():
        return "digit"
    if not character or category(character) not in _IN_WORDS or _VARIATION_SELECTOR.match(character):
        return "other"
    return "unspaced" if _UNSPACED.match(character) else "letter"


@lru_cache(maxsize=16_384)
def is_in_spaced_word(character: str) -> bool:
    return sort_of(character) in ("letter", "digit")


def with_word_edges(folded: str) -> str:
    """The text with NUL on both sides of each word. One such text is in another only as whole words."""
    parts = []
    start = 0
    for symbols in _WORD.split("".join(map(_symbol, folded))):
        parts.append(folded[start : start + len(symbols)])
        start += len(symbols)
    return "\0".join(parts)


def spacings(phrase: str) -> list[str]:
    """The phrase with and without a space where a script without spaces meets one with them: `14 天` and `14天`."""
    parts = []
    start = 0
    for meeting in _SCRIPTS_MEET.finditer("".join(map(_symbol_or_space, phrase))):
        parts.append(phrase[start : meeting.start(1)])
        start = meeting.end(1)
    parts.append(phrase[start:])
    return [" ".join(parts), "".join(parts)]


def _symbol_or_space(character: str) -> str:
    return "s" if character == " " else _SYMBOLS[sort_of(character)]


def with_lists_spaced(text: str) -> str:
    """The commas of `[25,30]` and `10,25,30` part numbers. Those of `25,000` and `25,30 €` do not."""
    return _LIST_OF_NUMBERS.sub(lambda numbers: numbers[0].replace(",", ", "), text)


@lru_cache(maxsize=16_384)
def _symbol(character: str) -> str:
    if category(character) == "Cf" or _VARIATION_SELECTOR.match(character):
        return "_"
    return _OWN_SYMBOLS.get(character) or _SYMBOLS[sort_of(character)]
