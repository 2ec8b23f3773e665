"""Steps that work on whole letters. A letter is a character with the marks that follow it, however many."""

import string
from itertools import pairwise
from unicodedata import category

from runjury_checks.forms.steps import TextStep
from runjury_checks.text.caseless import compose, fold, is_accent

_NEVER_COMPOSED = frozenset(string.digits + string.punctuation + string.whitespace) - set("<=>")


class Letters(TextStep):
    """Holds the newest letter until the next begins, and changes nothing.

    The literal form takes this step to keep pace with the others: forms that say the same are then searched once.
    """

    def __init__(self) -> None:
        super().__init__()
        self._newest: list[str] = []

    @classmethod
    def whole(cls, text: str) -> str:
        return text

    def feed(self, text: str, *, last: bool) -> str:
        cut = len(text) if last else _last_cut(text)
        if cut is None:
            self._newest.append(text)
            return ""
        letters = "".join(self._newest) + text[:cut]
        self._newest = [text[cut:]]
        result = self.whole(letters)
        if not letters.isascii():
            self._note_letters(letters, changed=result != letters)
        self._consumed += len(letters)
        return result

    def _note_letters(self, letters: str, *, changed: bool) -> None:
        """A letter is released whole or not at all."""
        starts = [at for at in range(len(letters)) if not at or _can_cut(letters, at)]
        for start, end in pairwise([*starts, len(letters)]):
            if end - start > 1 or changed:
                self._note_change(start, end, len(self.whole(letters[start:end])))


class Composed(Letters):
    @classmethod
    def whole(cls, text: str) -> str:
        return compose(text)


class Folded(Letters):
    @classmethod
    def whole(cls, text: str) -> str:
        return fold(text)


def _last_cut(text: str) -> int | None:
    """The last place where a text can be cut so that its halves compose as the whole does."""
    if text[-1:] in _NEVER_COMPOSED:
        return len(text)
    for at in reversed(range(len(text))):
        if _can_cut(text, at):
            return at
    return None


def _can_cut(text: str, at: int) -> bool:
    return not _joins_previous(text[at]) or text[at - 1 : at] in _NEVER_COMPOSED


def _joins_previous(character: str) -> bool:
    if character.isascii():
        return False
    # Besides marks, the vowels and final consonants of Hangul compose, and two vowel signs of Kirat Rai.
    composes = "\u1161" <= character <= "\u11c2" or character in "\U00016d67\U00016d68"
    return composes or category(character).startswith("M") or is_accent(character)
