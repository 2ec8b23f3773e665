"""What "ignoring case" means: one spelling for texts that differ only in case or in how accents are encoded."""

import re
from itertools import groupby
from typing import Literal
from unicodedata import combining, is_normalized, normalize

_ACCENT = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]")
_LONG_RUN_OF_SIGNS = re.compile(r"[^\w\x00-\xff]{32,}")


def fold(text: str) -> str:
    """Unicode's canonical caseless form, composed, so that a letter with an accent is not that letter without."""
    if text.isascii():
        return text.lower()
    return normalize("NFC", _normalized("NFD", text).casefold())


def compose(text: str) -> str:
    """One spelling for a letter and its accents, however they were encoded."""
    return _normalized("NFC", text)


def is_accent(character: str) -> bool:
    return _ACCENT.match(character) is not None


def occurs(part: str, whole: str) -> bool:
    """Whether one folded text is in another, with no further accent on its last letter."""
    start = whole.find(part)
    if start < 0:
        return False
    if not _ACCENT.match(whole, start + len(part)):
        return True
    # Some accents have no composed form. One search stays linear where a loop of `find` would not.
    return re.search(f"{re.escape(part)}(?!{_ACCENT.pattern})", whole) is not None


def _normalized(form: Literal["NFC", "NFD"], text: str) -> str:
    return text if is_normalized(form, text) else normalize(form, _LONG_RUN_OF_SIGNS.sub(_in_canonical_order, text))


def _in_canonical_order(run: re.Match[str]) -> str:
    # `normalize` orders marks by insertion, which takes minutes on one letter with 200,000 of them.
    decomposed = "".join(normalize("NFD", character) for character in run[0])
    groups = groupby(decomposed, key=lambda character: combining(character) > 0)
    return "".join("".join(sorted(group, key=combining)) for _, group in groups)
