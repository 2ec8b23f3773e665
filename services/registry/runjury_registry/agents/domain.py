"""What an agent must satisfy to be saved, and which models judge its live checks."""

from collections.abc import Iterator, Sequence

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.judged import JudgedCheck
from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_grading.validation import in_live_check, live_errors
from runjury_registry.models.domain import JudgePool
from runjury_registry.refusals import too_many
from runjury_turns.agents.validation import agent_errors


def version_errors(agent: AgentContent, limits: Limits) -> Iterator[FieldError]:
    """What is wrong whatever else is stored. Compiling patterns takes time, so call it off the event loop."""
    if errors := too_many("tools", len(agent.tools), limits):
        yield from errors
        return
    yield from agent_errors(agent)
    yield from live_errors(agent, limits)


def plan_live(checks: Sequence[LiveCheck], model: PinnedModel | None, judges: JudgePool) -> list[PlannedCheck]:
    return [
        PlannedCheck.model_validate(
            {"position": at, "check": check.plain(), "judge": _judge(check, model, judges), "live": check.terms()}
        )
        for at, check in enumerate(checks)
    ]


def judge_errors(agent: AgentContent, model: PinnedModel | None, judges: JudgePool) -> Iterator[FieldError]:
    # An agent that leaves its model to the caller may yet bring a judge.
    open_ended = agent.form == "model" and model is None
    for position, check in enumerate(agent.live_checks):
        if not isinstance(check, JudgedCheck) or _judge(check, model, judges):
            continue
        if check.judge_model and (objection := judges.objection(check.judge_model)):
            yield in_live_check(check, position, FieldError.at(["judge_model"], objection))
        elif not open_ended:
            message = "is required, as the agent has no model that can judge and the organization no default judge"
            yield in_live_check(check, position, FieldError.at(["judge_model"], message))


def _judge(check: LiveCheck, model: PinnedModel | None, judges: JudgePool) -> PinnedModel | None:
    return judges.choose(check.judge_model, model) if isinstance(check, JudgedCheck) else None
