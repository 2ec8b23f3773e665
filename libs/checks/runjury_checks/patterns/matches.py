"""What a pattern can match, which the RE2 binding does not tell. It is exact enough to see that `a\\bb` has no match.

An assertion sees only the sort of character on each side of a gap in the text. So a piece is summed up by the most
characters that it can match from each sort of gap to each other, and pieces combine like max-plus matrices.
Each function that takes a pattern raises BadPattern for a bad one.
"""

import math
import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import product
from typing import Literal

from runjury_checks.patterns.syntax import BadPattern, compile_once, repeat_bounds, tokens, with_flags

Sort = Literal["edge", "newline", "word", "other"]
"""`edge` stands for the start or end of the text."""
Gap = tuple[Sort, Sort]

_SORTS: tuple[Sort, ...] = ("edge", "newline", "word", "other")
_GAPS: list[Gap] = list(product(_SORTS, _SORTS))


@dataclass(frozen=True)
class MatchSpans:
    """What one piece of a pattern can match."""

    longest: dict[tuple[Gap, Gap], float]
    """By the gaps where a match starts and ends. Infinite when there is no bound."""
    empty_at: frozenset[Gap] = frozenset()

    def then(self, other: "MatchSpans") -> "MatchSpans":
        onward = defaultdict(list)
        for (middle, end), length in other.longest.items():
            onward[middle].append((end, length))
        joined = (
            ((start, end), first + second)
            for (start, middle), first in self.longest.items()
            for end, second in onward[middle]
        )
        return MatchSpans(_greatest(joined), self.empty_at & other.empty_at)

    def otherwise(self, other: "MatchSpans") -> "MatchSpans":
        return MatchSpans(_greatest([*self.longest.items(), *other.longest.items()]), self.empty_at | other.empty_at)

    def repeated(self, fewest: int, most: int | None) -> "MatchSpans":
        optional = self.otherwise(EMPTY)
        if most is not None:
            return self._times(fewest).then(optional._times(most - fewest))
        # These many steps reach every gap that can be reached, and go round every loop once.
        walks = optional._times(len(_GAPS))
        loops = MatchSpans({(gap, gap): math.inf for gap in _GAPS if walks.longest[gap, gap] > 0})
        return self._times(fewest).then(walks.otherwise(walks.then(loops).then(walks)))

    def _times(self, count: int) -> "MatchSpans":
        if count < 2:
            return self if count else EMPTY
        half = self._times(count // 2)
        return half.then(half).then(self) if count % 2 else half.then(half)


def one_character(sorts: Iterable[Sort]) -> MatchSpans:
    return MatchSpans({((before, sort), (sort, after)): 1 for sort in sorts for before, after in _GAPS})


def assertion(holds: Callable[[Sort, Sort], bool]) -> MatchSpans:
    gaps = frozenset(gap for gap in _GAPS if holds(*gap))
    return MatchSpans({(gap, gap): 0 for gap in gaps}, gaps)


def _greatest(lengths: Iterable[tuple[tuple[Gap, Gap], float]]) -> dict[tuple[Gap, Gap], float]:
    greatest: dict[tuple[Gap, Gap], float] = {}
    for ends, length in lengths:
        if length > greatest.get(ends, -1):
            greatest[ends] = length
    return greatest


EMPTY = assertion(lambda before, after: True)
NOTHING = MatchSpans({})


_WORD = string.ascii_letters + string.digits + "_"
_MAY_NAME_A_LETTER = re.compile(r"[^\W\x00-\x7f]|\\[pP]|\\x\{")
_ASCII_BY_SORT: dict[Sort, str] = {
    "word": _WORD,
    "newline": "\n",
    "other": "".join(character for character in map(chr, range(128)) if character not in _WORD + "\n"),
}
_START = assertion(lambda before, _: before == "edge")
_END = assertion(lambda _, after: after == "edge")
_ASSERTIONS = {
    "^": _START,
    "$": _END,
    r"\A": _START,
    r"\z": _END,
    r"\b": assertion(lambda before, after: (before == "word") != (after == "word")),
    r"\B": assertion(lambda before, after: (before == "word") == (after == "word")),
}
_MULTILINE_ASSERTIONS = _ASSERTIONS | {
    "^": assertion(lambda before, _: before in ("edge", "newline")),
    "$": assertion(lambda _, after: after in ("edge", "newline")),
}


def longest_match(pattern: str) -> int | None:
    """The most characters that a match can have, or None when there is no bound."""
    longest = max(_spans(pattern).longest.values(), default=0)
    return None if math.isinf(longest) else int(longest)


def can_match(pattern: str) -> bool:
    """False only when no text at all holds a match."""
    return bool(_spans(pattern).longest)


def can_match_empty(pattern: str) -> bool:
    """Whether some text holds a match of no characters."""
    return bool(_spans(pattern).empty_at)


def matches_every_text(pattern: str) -> bool:
    """True if the pattern matches no characters at the start of any text, or at the end of any."""
    empty_at = _spans(pattern).empty_at
    at_the_start = {("edge", sort) for sort in _ASCII_BY_SORT}
    at_the_end = {(sort, "edge") for sort in _ASCII_BY_SORT}
    return at_the_start <= empty_at or at_the_end <= empty_at


@dataclass
class _Group:
    flags: frozenset[str]
    earlier_branches: MatchSpans = NOTHING
    branch: list[MatchSpans] = field(default_factory=list)

    def spans(self) -> MatchSpans:
        return self.earlier_branches.otherwise(reduce(MatchSpans.then, self.branch, EMPTY))


@lru_cache(maxsize=256)
def _spans(pattern: str) -> MatchSpans:
    compile_once(pattern)
    # A stack and not recursion, since groups can nest 500 deep.
    groups = [_Group(frozenset())]
    for kind, text in tokens(pattern):
        group = groups[-1]
        match kind:
            case "character":
                group.branch.append(one_character(_sorts_matched(text, group.flags)))
            case "assertion":
                group.branch.append((_MULTILINE_ASSERTIONS if "m" in group.flags else _ASSERTIONS)[text])
            case "repeat":
                group.branch[-1] = group.branch[-1].repeated(*repeat_bounds(text))
            case "flags":
                group.flags = with_flags(group.flags, text)
            case "bar":
                groups[-1] = _Group(group.flags, earlier_branches=group.spans())
            case "open":
                groups.append(_Group(with_flags(group.flags, text[1:-1]) if text.endswith(":") else group.flags))
            case "close":
                groups.pop()
                groups[-1].branch.append(group.spans())
    return groups[0].spans()


@lru_cache(maxsize=1024)
def _sorts_matched(character: str, flags: frozenset[str]) -> frozenset[Sort]:
    """RE2 itself is asked, so that classes and case folding need no second implementation."""
    if character == r"\C":
        raise BadPattern(r"must not use \C, which matches one byte and can split a character")
    regex = compile_once(f"(?{''.join(sorted(flags))}:{character})")
    sorts = {sort for sort, members in _ASCII_BY_SORT.items() if regex.search(members)}
    lowest, highest = regex.possiblematchrange(8)
    only_surrogates = lowest >= b"\xed\xa0" and highest < b"\xee"
    if highest >= b"\x80" and not only_surrogates:
        sorts.add("other")
        # To `\b`, a letter beyond ASCII is part of a word in a frame, and is not in RE2's own reading.
        if _MAY_NAME_A_LETTER.search(character):
            sorts.add("word")
    return frozenset(sorts)
