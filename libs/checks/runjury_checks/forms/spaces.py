"""Shortens runs of white space. These steps follow `Characters`, which leaves only spaces and line feeds."""

import re
from collections.abc import Iterator

from runjury_checks.forms.steps import Edit, Rewriter

_RUN = re.compile(r"[ \n]+")
_RUN_BUT_ONE_SPACE = re.compile(r"[ \n](?:[ \n]+|(?<=\n))")
_RUN_FROM_A_LINE_FEED = re.compile(r"\n[ \n]*")


class Spaces(Rewriter):
    """Each run becomes one space. It is given at once, so white space is never held back for its own sake."""

    def __init__(self) -> None:
        super().__init__()
        self._given = ""
        """What has been given for the run that the text so far ends in."""

    @classmethod
    def whole(cls, text: str) -> str:
        return _with_single_spaces(text.replace("\n", " "))

    def _shortened(self, run: str) -> str:
        return " "

    def _edits(self, text: str, *, last: bool) -> Iterator[Edit]:
        start = 0
        if self._given and (rest := _RUN.match(text)):
            start = rest.end()
            shortened = self._shortened(self._given + rest[0])
            yield 0, start, shortened[len(self._given) :]
            self._given = shortened
        if "\n" in text or "  " in text:
            for run in _RUN_BUT_ONE_SPACE.finditer(text, start):
                yield run.start(), run.end(), self._shortened(run[0])
        if start < len(text):
            ending = text[len(text.rstrip(" \n")) :]
            self._given = ending and self._shortened(ending)


class LineBreaks(Spaces):
    """Each run becomes a space, a line feed, or both in that order, so that a pattern can still speak of lines."""

    @classmethod
    def whole(cls, text: str) -> str:
        return _with_single_spaces(_RUN_FROM_A_LINE_FEED.sub("\n", text))

    def _shortened(self, run: str) -> str:
        return " " * run.startswith(" ") + "\n" * ("\n" in run)


def _with_single_spaces(text: str) -> str:
    """Each pass halves every run. That is many times faster than a pattern, which stops at each space."""
    while "  " in text:
        text = text.replace("  ", " ")
    return text
