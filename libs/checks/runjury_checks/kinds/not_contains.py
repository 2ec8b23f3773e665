from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from runjury_base.documents import FilledText
from runjury_checks.rules import ForbiddingRule

if TYPE_CHECKING:
    from runjury_checks.text.holdback import Search


class NotContains(ForbiddingRule):
    """The answer does not contain the text, ignoring case."""

    rank = 20
    from_case = "expected"
    reason_if_found = "The text contains what it must not."

    kind: Literal["not_contains"] = "not_contains"
    expected: FilledText

    def searches(self) -> Sequence["Search"]:
        return _prepared(self.expected)


@lru_cache(maxsize=256)
def _prepared(expected: str) -> Sequence["Search"]:
    from runjury_checks.text.holdback import ForbiddenPhrase
    from runjury_checks.text.passage import spellings

    return [ForbiddenPhrase(spelling) for spelling in spellings(expected)]
