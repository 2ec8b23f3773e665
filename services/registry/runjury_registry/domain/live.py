"""The judges of an agent's live checks."""

from collections.abc import Iterator, Sequence

from runjury_base.problems import FieldError
from runjury_checks.live import about
from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.checks import JudgedCheck
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_registry.domain.judges import Bench


def plan_live(checks: Sequence[LiveCheck], model: PinnedModel | None, bench: Bench) -> list[PlannedCheck]:
    return [
        PlannedCheck.model_validate(
            {"position": at, "check": check.plain(), "judge": _judge(check, model, bench), "live": check.terms()}
        )
        for at, check in enumerate(checks)
    ]


def judge_errors(agent: AgentContent, model: PinnedModel | None, bench: Bench) -> Iterator[FieldError]:
    # An agent that leaves its model to the caller may yet bring a judge.
    open_ended = agent.form == "model" and model is None
    for position, check in enumerate(agent.live_checks):
        if not isinstance(check, JudgedCheck) or _judge(check, model, bench):
            continue
        if check.judge_model and (objection := bench.objection(check.judge_model)):
            yield about(check, position, FieldError.at(["judge_model"], objection))
        elif not open_ended:
            message = "is required, as the agent has no model that can judge and the organization no default judge"
            yield about(check, position, FieldError.at(["judge_model"], message))


def _judge(check: LiveCheck, model: PinnedModel | None, bench: Bench) -> PinnedModel | None:
    return bench.choose(check.judge_model, model) if isinstance(check, JudgedCheck) else None
