"""What still depends on a model or an agent, and so keeps it from being deleted.

A draft does not, as the refusal would tell a key of it.
"""

from collections.abc import Iterable, Iterator

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.evaluations import EvaluationVersion
from runjury_registry.domain.judges import named_in
from runjury_registry.domain.scenarios import named_models
from runjury_registry.store import agents, cases, evaluations, organizations
from runjury_registry.tenant import Tenant


def of_model(tenant: Tenant, identifier: str) -> Iterator[str]:
    if organizations.settings(tenant).default_judge == identifier:
        yield "the organization, as its default judge"
    for agent in agents.everyone(tenant):
        if identifier in (agent.model, *named_in(agent.live_checks)):
            yield f"the agent {agent.identifier!r}"
    for evaluation in evaluations.newest(tenant):
        if identifier == evaluation.judge_model or identifier in models_named_in(tenant, evaluation):
            yield f"the evaluation {evaluation.identifier!r}"


def models_named_in(tenant: Tenant, evaluation: EvaluationVersion) -> set[str]:
    methods = evaluation.test_set.methods if evaluation.test_set else []
    return named_models(evaluation.scenarios) | named_in(methods) | cases.named_models(tenant, evaluation)


def of_agent(tenant: Tenant, caller: Caller, identifier: str) -> Iterator[str]:
    for evaluation in evaluations.newest(tenant):
        if identifier in evaluation.agents:
            shown = caller.reaches(*evaluation.agents) and "evaluations" not in caller.off
            yield f"the evaluation {evaluation.identifier!r}" if shown else "an evaluation that you cannot see"


def refuse_any(identifier: str, uses: Iterable[str]) -> None:
    if listed := list(dict.fromkeys(uses)):
        raise Refused(409, f"{identifier!r} is still used by {', '.join(listed[:10])}.")
