"""What is wrong with a check that is being saved, alone or among an agent's live checks, and trying one on a text."""

from collections.abc import Iterator, Sequence

from runjury_base.field_errors import suggest
from runjury_base.limits import Limits
from runjury_base.problems import FieldError, refuse_any
from runjury_checks.check import INPUT_SOURCES, OUTPUT_SOURCES, BaseCheck
from runjury_checks.kinds import KINDS
from runjury_checks.kinds.blocked import WasBlocked
from runjury_checks.kinds.tool_policy import ANY_TOOL, ToolPolicy
from runjury_checks.rules import RuleCheck, mask_label
from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.live.checks import LiveCheck, Where
from runjury_contracts.live.trials import Match, Trial, TrialRequest
from runjury_grading.readers import decide_on_text

_MASKING = [name for name, kind in KINDS.items() if kind.forbids_text]


def check_errors(check: BaseCheck, limits: Limits, where: Where | None = None) -> list[FieldError]:
    """The reasons to refuse the check. Locations are relative to it."""
    where = where or check.sides()[0]
    return [*_reads_errors(check, where), *_expected_errors(check, limits), *check.errors(limits)]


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


def live_errors(agent: AgentContent, limits: Limits) -> Iterator[FieldError]:
    yield from live_check_errors(agent.live_checks, limits)
    refusing = [check.name for check in agent.live_checks if (check.mode, check.where) == ("block", "input")]
    if refusing and not (agent.fallback_reply or "").strip():
        yield FieldError.at(["fallback_reply"], f"is required, because the check {refusing[0]!r} blocks input")


def live_check_errors(checks: Sequence[LiveCheck], limits: Limits) -> Iterator[FieldError]:
    if len(checks) > limits.max_live_checks:
        yield FieldError.at(["live_checks"], f"{len(checks):,} is past {limits.describe('max_live_checks', 'checks')}")
        return
    # They travel with every turn, once for each attempt.
    if sum(len(check.model_dump_json().encode()) for check in checks) > limits.max_event_bytes // 16:
        yield FieldError.at(["live_checks"], f"take over a sixteenth of {limits.describe('max_event_bytes', 'bytes')}")
        return
    for position, check in enumerate(checks):
        errors = [FieldError.at([field], why) for field, why in _misfits(check)]
        errors += check_errors(check, limits, check.where)
        if any(earlier.name == check.name for earlier in checks[:position]):
            errors.append(FieldError.at(["name"], "is already the name of another check"))
        yield from (in_live_check(check, position, error) for error in errors)


def live_warnings(agent: AgentContent) -> Iterator[FieldError]:
    for position, check in enumerate(agent.live_checks):
        warnings = list(check.warnings())
        if isinstance(check, ToolPolicy):
            warnings += _policy_warnings(check, agent, blocks=check.mode == "block")
        yield from (in_live_check(check, position, warning) for warning in warnings)


def _policy_warnings(policy: ToolPolicy, agent: AgentContent, *, blocks: bool) -> Iterator[FieldError]:
    if blocks and agent.answers_by_itself:
        why = "can only withhold the answer, because an endpoint has made its calls before Runjury hears of them"
        yield FieldError.at(["mode"], why)
    if agent.endpoint and agent.endpoint.tool_calls is None:
        fate = "blocks every turn" if blocks else "is never decided"
        yield FieldError.at(["kind"], f"{fate} until the endpoint has a tool_calls path")
    names = [tool.name for tool in agent.tools]
    if names and policy.tool != ANY_TOOL and not any(map(policy.covers, names)):
        why = f"is none of the agent's tools, so only a caller's own tool is held to it{suggest(policy.tool, names)}"
        yield FieldError.at(["tool"], why)


def in_live_check(check: LiveCheck, position: int, error: FieldError) -> FieldError:
    """The error, placed in the agent and with the check's name."""
    return FieldError.at(["live_checks", position, *error.location], f"{error.message} (in the check {check.name!r})")


def _misfits(check: LiveCheck) -> Iterator[tuple[str, str]]:
    judged = check.uses_model
    blocks = check.mode == "block"
    if check.needs_model_answer:
        yield "kind", f"{check.kind} compares with the answer to one question, so it cannot be a live check"
    elif check.only_local:
        yield "kind", f"{check.kind} is for evaluations, since no server runs your code; serve it and use the kind http"
    elif isinstance(check, WasBlocked):
        yield "kind", "blocked tests live checks, so it is for evaluations"
    elif blocks and not check.may_block:
        yield "mode", f"{check.kind} cannot block; use {'review' if judged else 'observe'}"
    elif check.mode == "mask" and not check.forbids_text:
        yield "mode", f"{check.kind} has no match to mask; mask is for {', '.join(_MASKING)}"
    elif check.mode == "mask" and _finds_its_label(check):
        yield "name", "takes the place of each match, so it must not hold one itself"
    elif check.mode == "review" and not judged:
        yield "mode", f"review is for judged kinds, and {check.kind} is a rule; use observe"
    elif check.mode == "observe" and judged:
        yield "mode", f"observe is for rules, and {check.kind} is judged; use review"
    if check.where not in check.sides():
        what = "what the turn did" if check.where == "input" else "what the agent is given"
        yield "where", f"must be {check.sides()[0]}, because {check.kind} reads {what}"
    elif check.where == "input" and check.mode == "review" and "output" in check.sides():
        yield "where", "must be output for the mode review"
    if check.sample is not None and check.mode != "review":
        yield "sample", "is only for the mode review"
    if check.reask and not (blocks and check.where == "output"):
        yield "reask", "is only for a blocking output check"
    if check.on_error and not (blocks and check.slow):
        yield "on_error", "is only for a blocking judged or http check"
    if not check.required:
        yield "required", "is for evaluations; a live check that must not stop a turn has the mode observe or review"


def _finds_its_label(check: LiveCheck) -> bool:
    """A bad pattern has its own error."""
    if check.kind == "no_sensitive_data" or any(check.errors(Limits())):
        return False
    [decision] = decide_on_text([check], mask_label(check.name))
    return decision is not None and decision.status == "failed"


def try_rule(request: TrialRequest, limits: Limits) -> Trial:
    """Raises Refused for a check that could not be saved, or that needs more than a text."""
    refuse_any(_trial_errors(request, limits))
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


def _trial_errors(request: TrialRequest, limits: Limits) -> Iterator[FieldError]:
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
