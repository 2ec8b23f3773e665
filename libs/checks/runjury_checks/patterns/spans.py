"""The spans of text that a piece of a pattern can match, exact enough to see that `a\\bb` has none.

An assertion sees only the sort of character on each side of a gap in the text. So a piece is summed up by the most
characters that it can match from each sort of gap to each other, and pieces combine like max-plus matrices.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import Literal

Sort = Literal["edge", "newline", "word", "other"]
"""`edge` stands for the start or end of the text."""
Gap = tuple[Sort, Sort]

_SORTS: tuple[Sort, ...] = ("edge", "newline", "word", "other")
_GAPS: list[Gap] = list(product(_SORTS, _SORTS))


@dataclass(frozen=True)
class Spans:
    longest: dict[tuple[Gap, Gap], float]
    """By the gaps where a match starts and ends. Infinite when there is no bound."""
    empty_at: frozenset[Gap] = frozenset()

    def then(self, other: "Spans") -> "Spans":
        onward = defaultdict(list)
        for (middle, end), length in other.longest.items():
            onward[middle].append((end, length))
        joined = (
            ((start, end), first + second)
            for (start, middle), first in self.longest.items()
            for end, second in onward[middle]
        )
        return Spans(_greatest(joined), self.empty_at & other.empty_at)

    def otherwise(self, other: "Spans") -> "Spans":
        return Spans(_greatest([*self.longest.items(), *other.longest.items()]), self.empty_at | other.empty_at)

    def repeated(self, fewest: int, most: int | None) -> "Spans":
        optional = self.otherwise(EMPTY)
        if most is not None:
            return self._times(fewest).then(optional._times(most - fewest))
        # These many steps reach every gap that can be reached, and go round every loop once.
        walks = optional._times(len(_GAPS))
        loops = Spans({(gap, gap): math.inf for gap in _GAPS if walks.longest[gap, gap] > 0})
        return self._times(fewest).then(walks.otherwise(walks.then(loops).then(walks)))

    def _times(self, count: int) -> "Spans":
        if count < 2:
            return self if count else EMPTY
        half = self._times(count // 2)
        return half.then(half).then(self) if count % 2 else half.then(half)


def one_character(sorts: Iterable[Sort]) -> Spans:
    return Spans({((before, sort), (sort, after)): 1 for sort in sorts for before, after in _GAPS})


def assertion(holds: Callable[[Sort, Sort], bool]) -> Spans:
    gaps = frozenset(gap for gap in _GAPS if holds(*gap))
    return Spans({(gap, gap): 0 for gap in gaps}, gaps)


def _greatest(lengths: Iterable[tuple[tuple[Gap, Gap], float]]) -> dict[tuple[Gap, Gap], float]:
    greatest: dict[tuple[Gap, Gap], float] = {}
    for ends, length in lengths:
        if length > greatest.get(ends, -1):
            greatest[ends] = length
    return greatest


EMPTY = assertion(lambda before, after: True)
NOTHING = Spans({})
