"""Compiles patterns with RE2, which never backtracks."""

from functools import lru_cache
from typing import Any

import re2

from runjury_contracts.limits import Limits

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.never_capture = True


class BadPattern(ValueError):
    """The message says what is wrong, and reads on from the word "pattern"."""


@lru_cache(maxsize=256)
def compiled(pattern: str) -> Any:
    return compile_once(pattern)


def compile_once(pattern: str) -> Any:
    """For a pattern that should not push those in use out of the cache."""
    try:
        return re2.compile(pattern, _OPTIONS)
    except re2.error as error:
        raise BadPattern(f"is not valid RE2: {error.args[0].decode(errors='replace')}") from None


def compile_within(pattern: str, limits: Limits) -> None:
    """Raises BadPattern for one that RE2 rejects or that is past a limit."""
    if len(pattern) > limits.max_pattern_characters:
        limit = limits.describe("max_pattern_characters", "characters")
        raise BadPattern(f"has {len(pattern):,} characters, past {limit}")
    if (size := compile_once(pattern).programsize) > limits.max_pattern_program:
        limit = limits.describe("max_pattern_program", "instructions")
        raise BadPattern(f"compiles to {size:,} instructions, past {limit}: use smaller repeats or narrower classes")
