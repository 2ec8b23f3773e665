"""Decodes the escapes of JSON strings where they stand, so the JSON may be fenced, cut off or among prose."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from runjury_base.text import clean_text
from runjury_checks.forms.steps import Edit, Rewriter

FREE_LEVELS = 3
MOST_DEEPER_CHARACTERS = 200_000
"""Each level of JSON inside JSON strings is one more pass over the text. This bounds the passes past the free ones."""

_HIGH_HALF = r"u[dD][89abAB][0-9a-fA-F]{2}"
_COMPLETE = rf'{_HIGH_HALF}\\u[dD][c-fC-F][0-9a-fA-F]{{2}}|u[0-9a-fA-F]{{4}}|["\\/bfnrt]'
_UNFINISHED = rf"(?:{_HIGH_HALF}\\?|(?:{_HIGH_HALF}\\)?u[0-9a-fA-F]{{0,3}})?\Z"
_ESCAPE = re.compile(rf"\\(?:{_COMPLETE})")
_ESCAPE_OR_ITS_START = re.compile(rf"\\(?:(?P<unfinished>{_UNFINISHED})|{_COMPLETE})")


class Escapes(Rewriter):
    """Takes off one level. No string begins before the text's first double quote, so nothing there is decoded."""

    def __init__(self) -> None:
        super().__init__()
        self._after_quote = False
        self.decoded_any = False

    def touches(self, text: str, *, last: bool) -> bool:
        """Whether reading this next would change or hold back any of it."""
        return "\\" in text and any(self._escapes(text, last=last))

    def _escapes(self, text: str, *, last: bool) -> Iterator[re.Match[str]]:
        start = 0 if self._after_quote else text.find('"')
        return (_ESCAPE if last else _ESCAPE_OR_ITS_START).finditer(text, len(text) if start < 0 else start)

    def _edits(self, text: str, *, last: bool) -> Iterator[Edit]:
        escapes = self._escapes(text, last=last)
        self._after_quote = self._after_quote or '"' in text
        for escape in escapes:
            if escape.lastgroup == "unfinished":
                yield escape.start(), escape.end(), None
            else:
                self.decoded_any = True
                yield escape.start(), escape.end(), _decoded(escape[0])


@lru_cache(maxsize=4096)
def _decoded(escape: str) -> str:
    character: str = json.loads(f'"{escape}"')
    return character if character.isascii() else clean_text(character)
