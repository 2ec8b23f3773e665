"""Tries a rule on a sample text, so that its author sees what it does before saving it."""

from collections.abc import Iterator

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, refuse_any
from runjury_checks.catalogue import rule_module
from runjury_checks.deciding import decide_on_text
from runjury_checks.passage import Passage
from runjury_checks.validation import check_errors, check_warnings
from runjury_contracts.checks import INPUT_SOURCES, BaseCheck, MatchesPattern, NoPattern
from runjury_contracts.live.checks import Where
from runjury_contracts.live.trials import Match, Trial, TrialRequest


def try_rule(request: TrialRequest, limits: Limits) -> Trial:
    """Raises Refused for a check that could not be saved, or that needs more than a text."""
    refuse_any(_errors(request, limits))
    check, text = request.check, request.text
    [decision] = decide_on_text([check], text)
    assert decision, "only a slow kind has none"
    warnings = [warning.under("check") for warning in check_warnings(check)]
    return Trial(**decision.model_dump(include=set(Trial.model_fields)), match=_match(check, text), warnings=warnings)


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


def _match(check: BaseCheck, text: str) -> Match | None:
    if not isinstance(check, NoPattern | MatchesPattern):
        return None
    passage = Passage(text)
    spans = [span for pattern in rule_module(check.kind).searches(check) for span in pattern.spans(passage)]
    if not spans:
        return None
    start, end = min(spans)
    return Match(start=start, end=end, text=text[start:end])
