"""What is wrong with a check that is being saved. Locations are relative to the check."""

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.catalogue import has_module, rule_module
from runjury_contracts.checks import INPUT_SOURCES, OUTPUT_SOURCES, BaseCheck
from runjury_contracts.live.checks import Where


def check_errors(check: BaseCheck, limits: Limits, where: Where = "output") -> list[FieldError]:
    """The reasons to refuse the check."""
    return _reads_errors(check, where) + _expected_errors(check, limits) + _ask_its_kind("errors", check, limits)


def check_warnings(check: BaseCheck) -> list[FieldError]:
    """Where the check probably does not do what its author means. It is saved all the same."""
    return _ask_its_kind("warnings", check)


def _ask_its_kind(question: str, check: BaseCheck, *arguments: object) -> list[FieldError]:
    ask = getattr(rule_module(check.kind), question, None) if has_module(check.kind) else None
    return list(ask(check, *arguments)) if ask else []


def _reads_errors(check: BaseCheck, where: Where) -> list[FieldError]:
    if check.reads and not check.takes_reads():
        return [FieldError.at(["reads"], f"is not for {check.kind}, which always reads the same")]
    fitting = INPUT_SOURCES if where == "input" else OUTPUT_SOURCES
    return [
        FieldError.at(["reads", position], f"{source} is no part of the {where}; use {' or '.join(fitting)}")
        for position, source in enumerate(check.reads or [])
        if source not in fitting
    ]


def _expected_errors(check: BaseCheck, limits: Limits) -> list[FieldError]:
    expected = getattr(check, "expected", None)
    if not isinstance(expected, str):
        return []
    if len(expected) > limits.max_text_characters:
        limit = limits.describe("max_text_characters", "characters")
        return [FieldError.at(["expected"], f"has {len(expected):,} characters, past {limit}")]
    needs_text = type(check).model_fields["expected"].is_required() and getattr(check, "trim", True)
    if needs_text and not expected.strip():
        return [FieldError.at(["expected"], "must not be blank")]
    return []
