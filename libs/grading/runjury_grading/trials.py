"""Tries a rule on a sample text, so that its author sees what it does before saving it."""

from collections.abc import Iterator

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, refuse_any
from runjury_checks.base import INPUT_SOURCES, RuleCheck
from runjury_contracts.live.checks import Where
from runjury_contracts.live.trials import Match, Trial, TrialRequest
from runjury_grading.readers import decide_on_text
from runjury_grading.validation import check_errors


def try_rule(request: TrialRequest, limits: Limits) -> Trial:
    """Raises Refused for a check that could not be saved, or that needs more than a text."""
    refuse_any(_errors(request, limits))
    check = request.check
    [decision] = decide_on_text([check], request.text)
    assert decision is not None, "only a slow kind has none"
    assert isinstance(check, RuleCheck)
    match = None
    if span := check.first_match(request.text):
        start, end = span
        match = Match(start=start, end=end, text=request.text[start:end])
    warnings = [warning.under("check") for warning in check.warnings()]
    return Trial(**decision.model_dump(include=set(Trial.model_fields)), match=match, warnings=warnings)


def _errors(request: TrialRequest, limits: Limits) -> Iterator[FieldError]:
    check = request.check
    if check.slow:
        yield FieldError.at(["check", "kind"], f"{check.kind} needs a model or a service, so it cannot be tried here")
    elif not check.reads_text:
        yield FieldError.at(["check", "kind"], f"{check.kind} reads what a turn did, so it cannot be tried on a text")
    else:
        where: Where = "input" if check.reads and check.reads[0] in INPUT_SOURCES else "output"
        yield from (error.under("check") for error in check_errors(check, limits, where))
    if len(request.text) > limits.max_text_characters:
        yield FieldError.at(["text"], f"is past {limits.describe('max_text_characters', 'characters')}")
