"""Which version can take a share of another's traffic."""

from collections.abc import Iterator

from runjury_contracts.agents.agents import AgentVersion, Variable


def objections(stable: AgentVersion, candidate: AgentVersion) -> Iterator[str]:
    """What can be told before any request is refused for it."""
    if candidate.version == stable.version:
        yield f"is the same as version {stable.version}, which has all the traffic"
    for one in (stable, candidate):
        if one.form == "observed":
            yield f"cannot share chat traffic: version {one.version} has no model, prompt or endpoint"
    if _caller_names_model(stable) != _caller_names_model(candidate):
        yield f"would refuse the requests of version {stable.version}: only one of them leaves the model to its caller"
    known = {variable.name: variable for variable in stable.variables}
    for variable in candidate.variables:
        if not _accepts_all_of(variable, known.get(variable.name)):
            yield f"would refuse requests that version {stable.version} accepts, for its variable {variable.name!r}"


def _caller_names_model(agent: AgentVersion) -> bool:
    return agent.form == "model" and agent.model is None


def _accepts_all_of(new: Variable, old: Variable | None) -> bool:
    if old is None:
        return not new.required
    if new.required and not old.required:
        return False
    return new.type == "text" or (new.type == old.type and set(old.choices) <= set(new.choices))
