from collections.abc import Iterator

from runjury_checks.evidence import Evidence
from runjury_checks.patterns.ascii_only import misleading_escapes
from runjury_checks.patterns.compiling import BadPattern, compile_within, compiled
from runjury_checks.patterns.matches import can_match, can_match_empty, longest_match
from runjury_contracts.checks import NoPattern
from runjury_contracts.limits import Limits
from runjury_contracts.outcomes import Decision
from runjury_contracts.problems import FieldError


def decide(check: NoPattern, evidence: Evidence) -> Decision:
    clean = compiled(check.pattern).search(evidence.encoded) is None
    return Decision.passed_if(clean, "The text holds a match of the forbidden pattern.")


def errors(check: NoPattern, limits: Limits) -> Iterator[FieldError]:
    try:
        compile_within(check.pattern, limits)
        _require_bounded_matches(check.pattern, check.max_match)
    except BadPattern as refusal:
        yield FieldError.at(["pattern"], str(refusal))


def warnings(check: NoPattern) -> Iterator[FieldError]:
    for warning in misleading_escapes(check.pattern):
        yield FieldError.at(["pattern"], warning)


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
