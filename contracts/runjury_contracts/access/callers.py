"""Organizations, and the identity that the gateway signs for the service behind it."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from runjury_base.documents import Identifier, Label, Record, Spec
from runjury_base.problems import FieldError, Location, Refused, invalid

Scope = Literal["turns", "publish", "read", "evaluate", "manage"]
ALL_SCOPES: list[Scope] = list(get_args(Scope))
Capability = Literal["agents", "evaluations", "threads"]
ALL_CAPABILITIES: list[Capability] = list(get_args(Capability))
Role = Literal["admin", "viewer"]
SCOPES_OF: dict[Role, list[Scope]] = {"admin": ["turns", "read", "manage"], "viewer": ["read"]}
DEFAULT_ORGANIZATION = "default"


def _visible(name: str) -> str:
    if not any(character.isprintable() for character in "".join(name.split())):
        raise ValueError("must have more than spaces")
    return name


VisibleName = Annotated[Label, AfterValidator(_visible)]
"""Of a key or a token, which people find by it."""


def includes(scopes: Sequence[Scope], scope: Scope) -> bool:
    return scope in scopes or (scope == "evaluate" and "manage" in scopes)


class Capable(Record):
    off: dict[Capability, str] = {}
    """The capabilities that the organization lacks, each with who can switch it on."""

    def require(self, *capabilities: Capability) -> None:
        for capability in capabilities:
            if who := self.off.get(capability):
                raise Refused(403, f"The capability {capability!r} is off for this organization. Ask {who}.")


class Caller(Capable):
    """A key, a person, or with neither another service."""

    organization: str
    key: str
    """The key's id. Empty for a person, who has no key."""
    scopes: list[Scope]
    person: str | None = None
    """The person's id."""
    token: str | None = None
    """The id of the session or personal token that the person called with."""
    name: str = ""
    """The key's name, or the person's mail address."""
    agents: list[str] | None = None
    """The identifiers of the only agents that a key reaches."""
    own_runs_only: bool = False
    """The route took the scope `evaluate` instead of its own, so the key reaches only its own private runs."""

    @property
    def may_be_sent_texts(self) -> bool:
        """Whether published prompts and others' conversations may go to a model or a service of the caller's own."""
        return "read" in self.scopes or "manage" in self.scopes

    @property
    def actor(self) -> str:
        return self.person or self.key

    @property
    def sees_drafts(self) -> bool:
        return self.person is not None

    def require_scope(self, scope: Scope) -> None:
        if not includes(self.scopes, scope):
            admin = "an admin or " if self.person and scope != "publish" else ""
            raise Refused(403, f"This needs {admin}a key with the scope {scope!r}.")

    def reaches(self, *agents: str) -> bool:
        return self.agents is None or all(agent in self.agents for agent in agents)

    def require_agent(self, agent: str, field: Location = ("agent",)) -> None:
        """The same refusal whether or not the agent exists."""
        if not self.reaches(agent):
            raise invalid(FieldError.at(field, "is not among the agents that this key may use"))


class OrganizationSettings(Spec):
    default_judge: Identifier | None = None
    """The model that judges when neither the check, the evaluation nor the turn offers one."""
    publish_outcomes: bool = False
    """Whether the outcomes of real traffic are published on the organization's own Kafka topic."""
    retention_days: int = Field(90, ge=1, le=36500, strict=True)
    """How long the content of turns is kept. Counts outlive it."""


class Organization(Capable):
    identifier: str
    settings: OrganizationSettings
    ingest_key: str
    """The id of the key that turns from Kafka are charged to."""
    admins: list[str] = []
    """The mail addresses of its admins, who get its notices."""
