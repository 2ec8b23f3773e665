"""Compiles patterns with RE2, which never backtracks."""

from functools import lru_cache
from typing import Any

import re2

from runjury_base.limits import Limits

# RE2 gives up once a program outgrows its memory. This is room for ten times the limit, so that a near miss has a size.
_BYTES_PER_INSTRUCTION = 120
_LEAST_BYTES = 2**16


class BadPattern(ValueError):
    """The message says what is wrong, and reads on from the word "pattern"."""


class PatternTooLarge(BadPattern):
    pass


@lru_cache(maxsize=256)
def compiled(pattern: str) -> Any:
    return compile_once(pattern)


def compile_once(pattern: str, most_bytes: int | None = None) -> Any:
    """For a pattern that should not push those in use out of the cache."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = min(most_bytes or options.max_mem, options.max_mem)
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        refusal = PatternTooLarge if cause.startswith("pattern too large") else BadPattern
        raise refusal(f"is not valid RE2: {cause}") from None


def compile_within(pattern: str, limits: Limits) -> None:
    """Raises BadPattern for one that RE2 rejects or that is past a limit."""
    if len(pattern) > limits.max_pattern_characters:
        limit = limits.describe("max_pattern_characters", "characters")
        raise BadPattern(f"has {len(pattern):,} characters, past {limit}")
    past = f"past {limits.describe('max_pattern_program', 'instructions')}: use smaller repeats or narrower classes"
    try:
        size = compile_once(pattern, _LEAST_BYTES + _BYTES_PER_INSTRUCTION * limits.max_pattern_program).programsize
    except PatternTooLarge:
        raise BadPattern(f"compiles to a size far {past}") from None
    if size > limits.max_pattern_program:
        raise BadPattern(f"compiles to {size:,} instructions, {past}")
