from collections.abc import Sequence
from typing import Literal

from runjury_base.documents import FilledText
from runjury_checks import lazy
from runjury_checks.rules import ForbiddingRule


class NotContains(ForbiddingRule):
    """The answer does not contain the text, ignoring case."""

    rank = 20
    from_case = "expected"
    reason_if_found = "The text contains what it must not."

    kind: Literal["not_contains"] = "not_contains"
    expected: FilledText
    """The text that must not be said."""

    def searches(self) -> Sequence["lazy.holdback.Search"]:
        return lazy.holdback.forbidden_phrases(self.expected)
