"""Keys, and the identity that the gateway signs for the service behind it."""

from datetime import UTC, datetime
from typing import Literal, get_args

from pydantic import AwareDatetime, Field

from runjury_contracts.base import Identifier, Label, Record, Spec

Scope = Literal["turns", "publish", "read", "manage"]
ALL_SCOPES: list[Scope] = list(get_args(Scope))
DEFAULT_ORGANIZATION = "default"
# With its offset, the first or last day of the calendar can lie outside it in UTC.
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class KeySpec(Spec):
    name: Label
    scopes: list[Scope] = Field(min_length=1)
    expires_at: AwareDatetime | None = Field(None, ge=_EARLIEST, le=_LATEST)


class Key(Record):
    id: str
    organization: str
    name: str
    scopes: list[Scope]
    created_at: datetime
    expires_at: datetime | None = None
    revoked_at: datetime | None = None

    def refusal(self, now: datetime) -> str | None:
        """Why the key may not be used, if it may not."""
        if self.revoked_at:
            return "The key was revoked."
        if self.expires_at and self.expires_at <= now:
            return "The key has expired."
        return None


class NewKey(Key):
    key: str = Field(repr=False)
    """The secret itself. It is shown this once."""


class KeyLookup(Spec):
    token_hash: str


class Caller(Record):
    organization: str
    key: str
    scopes: list[Scope]


class OrganizationSettings(Spec):
    default_judge: Identifier | None = None
    """The model that judges when neither the check, the evaluation nor the turn offers one."""
    publish_outcomes: bool = False
    """Whether the outcomes of real traffic are published on the organization's own Kafka topic."""


class Organization(Record):
    identifier: str
    settings: OrganizationSettings
    ingest_key: str
    """The id of the key that turns from Kafka are charged to."""
