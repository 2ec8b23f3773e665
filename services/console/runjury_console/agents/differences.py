"""What callers lose or get when one version of an agent takes another's place."""

from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.runs.words import count


def lost_checks(before: AgentVersion, after: AgentVersion) -> list[str]:
    kept = {check.name for check in after.live_checks}
    return [check.name for check in before.live_checks if check.name not in kept]


def differences(before: AgentVersion | None, after: AgentVersion) -> str:
    """Sentences about `after`, on its checks and its model. Empty if it has the same."""
    if before is None:
        return ""
    said = []
    if lost := lost_checks(before, after):
        said.append(f"It lacks {count(len(lost), 'live check')} of version {before.version}: {', '.join(lost)}.")
    if lost and not after.live_checks:
        said.append("Its turns go unchecked.")
    acting = {check.name for check in before.live_checks if check.mode in ("block", "mask")}
    if idle := [one.name for one in after.live_checks if one.name in acting and one.mode not in ("block", "mask")]:
        said.append(f"It no longer blocks or masks for: {', '.join(idle)}.")
    old = before.pinned_model
    new = after.pinned_model
    if old and new and old.name != new.name:
        said.append(f"It runs on {new.name}, and not on {old.name}.")
    elif old and new and old.parameters != new.parameters:
        said.append(f"It calls {new.name} with other parameters.")
    return " ".join(said)
