from collections.abc import Iterator, Sequence
from functools import lru_cache

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.evidence import Evidence
from runjury_checks.forms import LITERAL, RENDERED, REVEALED
from runjury_checks.patterns.compiling import BadPattern, compile_once, compile_within
from runjury_checks.patterns.matches import can_match, can_match_empty, longest_match
from runjury_checks.patterns.read_form import for_read_form, with_string_edges
from runjury_checks.patterns.search import ForbiddenPattern
from runjury_checks.patterns.syntax import tokens
from runjury_checks.searches import Search, forbid
from runjury_contracts.checks import NoPattern
from runjury_contracts.turns.outcomes import Decision


def decide(check: NoPattern, evidence: Evidence) -> Decision:
    return forbid(searches(check), evidence.passage, "The text holds a match of the forbidden pattern.")


def searches(check: NoPattern) -> Sequence[Search]:
    return _prepared(check.pattern)


def errors(check: NoPattern, limits: Limits) -> Iterator[FieldError]:
    try:
        compile_within(check.pattern, limits)
        _require_bounded_matches(check.pattern, check.max_match)
    except BadPattern as refusal:
        yield FieldError.at(["pattern"], str(refusal))


def _require_bounded_matches(pattern: str, max_match: int) -> None:
    if not can_match(pattern):
        raise BadPattern("can match nothing, so the check could never fail")
    longest = longest_match(pattern)
    if longest is None:
        raise BadPattern("has no longest match: replace *, + and {n,} with a bounded repeat such as {1,20}")
    if can_match_empty(pattern):
        raise BadPattern("matches the empty text: every match must have at least one character")
    if longest > max_match:
        raise BadPattern(f"has a longest match of {longest:,} characters, more than max_match ({max_match})")


@lru_cache(maxsize=256)
def _prepared(pattern: str) -> Sequence[Search]:
    compile_once(pattern)
    literal = list(tokens(pattern))
    read = for_read_form(list(with_string_edges(literal)))
    if read == literal:
        return [ForbiddenPattern(literal, (LITERAL, REVEALED, RENDERED))]
    read_forms = (REVEALED, RENDERED)
    return [ForbiddenPattern(read, read_forms), ForbiddenPattern(literal, (LITERAL,), unless_in=read_forms)]
