"""Refusals of a request that is past a limit, or that a process has no room for."""

from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_kit.telemetry import metrics


def too_many_values(limits: Limits) -> Refused:
    return Refused(413, f"The request body has {limits.describe_values()}.")


def too_deep(limits: Limits, status: int = 422) -> Refused:
    return Refused(status, f"The request's nesting is past {limits.describe('max_depth', 'levels')}.")


def overloaded(what: str, setting: str) -> Refused:
    """The refusal is counted, but not logged: a flood of requests would become a flood of lines."""
    metrics.overload_refusals.add(1, {"reason": setting.removeprefix("max_")})
    return Refused(503, f"Runjury is overloaded: {what} (RUNJURY_{setting.upper()}). Try again shortly.")
