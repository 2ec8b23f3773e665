"""What the registry tells a service that is about to take or check an agent's turns."""

from datetime import datetime

from runjury_base.documents import Label, Record, Spec
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.turns.outcomes import PlannedCheck


class TrafficSplit(Record):
    """What the gateway needs of a rollout that is under way."""

    rollout: str
    stable: int
    candidate: int
    share: float
    sticky: str


class ResolvedAgent(Record):
    """Who plays and who judges."""

    agent: AgentVersion
    model: PinnedModel | None = None
    """What a model agent runs on."""
    live: list[PlannedCheck] = []
    """The version's live checks, each with its judge."""
    judge: PinnedModel | None = None
    """In a run: for a step's judged checks that name no model."""
    named_judges: dict[str, PinnedModel] = {}
    split: TrafficSplit | None = None
    """Only if neither a version nor drafts were asked for."""

    @property
    def chosen_model(self) -> str | None:
        """The identifier of the model, if the request chose it and not the agent."""
        return self.model.identifier if self.model and not self.agent.model else None


class ResolveRequest(Spec):
    agent: str
    """An identifier or permanent id."""
    version: int | None = None
    """By default the newest."""
    drafts: bool = False
    """Whether `version` may be a draft. With no `version`, an agent that was never published gives its newest."""
    model: Label | None = None
    """For an agent that names none."""
    live_checks: list[LiveCheck] | None = None
    """To try instead of the version's own. They are refused as a save would refuse them."""


class AgentNames(Spec):
    agents: list[str]
    """Identifiers or permanent ids."""


class ResolvedAgents(Record):
    agents: dict[str, ResolvedAgent]
    """The newest published version for each name that has one."""


class AgentSummary(Record):
    identifier: str
    version: int
    first_version: int = 1
    live_checks: list[str]
    """The names of the newest version's."""


class AgentSummaries(Record):
    agents: list[AgentSummary]


class Successors(Record):
    since: dict[str, datetime] = {}
    """By identifier, when each agent was added that has the identifier of a deleted one."""
