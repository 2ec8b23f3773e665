from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.evidence import Evidence
from runjury_checks.forms import CERTAIN, LITERAL, PLAIN, TYPESET
from runjury_checks.patterns.compiling import BadPattern, compile_once, compile_within
from runjury_checks.patterns.matches import can_match, matches_every_text
from runjury_checks.patterns.read_form import for_read_form, limits_signs
from runjury_checks.patterns.search import Pattern
from runjury_checks.patterns.syntax import tokens
from runjury_contracts.checks import MatchesPattern
from runjury_contracts.turns.outcomes import Decision


def decide(check: MatchesPattern, evidence: Evidence) -> Decision:
    found = any(pattern.is_in(evidence.passage) for pattern in searches(check))
    return Decision.passed_if(found, "The text holds no match of the pattern.")


def searches(check: MatchesPattern) -> list[Pattern]:
    return _prepared(check.pattern)


def errors(check: MatchesPattern, limits: Limits) -> Iterator[FieldError]:
    try:
        compile_within(check.pattern, limits)
        if not can_match(check.pattern):
            raise BadPattern("can match nothing, so the check could never pass")
    except BadPattern as refusal:
        yield FieldError.at(["pattern"], str(refusal))


def warnings(check: MatchesPattern) -> Iterator[FieldError]:
    with suppress(BadPattern):
        if matches_every_text(check.pattern):
            yield FieldError.at(["pattern"], "has an empty match in every text, so the check can never fail")


@lru_cache(maxsize=256)
def _prepared(pattern: str) -> list[Pattern]:
    compile_once(pattern)
    literal = list(tokens(pattern))
    if limits_signs(literal):
        return [Pattern(literal, (LITERAL,))]
    read_forms = (PLAIN, CERTAIN, TYPESET)
    return [Pattern(for_read_form(literal), read_forms), Pattern(literal, (LITERAL,), unless_in=read_forms)]
