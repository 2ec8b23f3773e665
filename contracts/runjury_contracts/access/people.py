"""People, their sessions and their personal tokens."""

import re
import string
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field, SecretStr, WithJsonSchema

from runjury_base.documents import Label, Record, Spec
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION, Capability, Role, Scope, VisibleName

SESSION_PREFIX, PERSONAL_PREFIX = "rjs_", "rjp_"
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1024
_ADDRESS = r"^[^@\s]+@[^@\s]+$"
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
# With its offset, the first or last day of the calendar can lie outside it in UTC.
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


def plain_address(address: str) -> str:
    """Only A to Z are lowered. Unicode's rules would make another's address out of one with a Kelvin sign."""
    return address.strip().translate(_LOWER)


def _address(value: str) -> str:
    address = plain_address(value)
    if not (re.fullmatch(_ADDRESS, address) and address.isprintable()):
        raise ValueError("must be a mail address, such as ada@example.com")
    return address


def _password(value: SecretStr) -> SecretStr:
    if not SHORTEST_PASSWORD <= len(value.get_secret_value()) <= LONGEST_PASSWORD:
        raise ValueError(f"must have {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters")
    return value


Email = Annotated[str, Field(max_length=254, json_schema_extra={"pattern": _ADDRESS}), AfterValidator(_address)]
Password = Annotated[
    SecretStr,
    AfterValidator(_password),
    WithJsonSchema(
        {"type": "string", "format": "password", "minLength": SHORTEST_PASSWORD, "maxLength": LONGEST_PASSWORD}
    ),
]


class PersonSpec(Spec):
    email: Email
    """Unique within the organization. The same address in another organization is another person."""
    role: Role = "viewer"
    password: Password | None = None
    """Without one, the person signs in only with OpenID Connect."""


class RoleChange(Spec):
    role: Role


class PasswordReset(Spec):
    password: Password


class PasswordChange(Spec):
    current_password: SecretStr
    password: Password


class Person(Record):
    id: str
    organization: str
    email: str
    role: Role
    has_password: bool
    created_at: datetime
    signed_in_at: datetime | None = None


class SignIn(Spec):
    email: Email
    password: SecretStr
    organization: str = Field(DEFAULT_ORGANIZATION, max_length=200)
    device: Label | None = None
    """What the list of sessions is to call this one, such as `Firefox on Linux`."""


class Session(Record):
    id: str
    created_at: datetime
    expires_at: datetime
    device: str | None = None
    """As given when signing in."""
    current: bool = False
    """In a list, whether it is the one that asks."""


class NewSession(Session):
    token: str = Field(repr=False)
    """Send it as `Authorization: Bearer TOKEN`. It is shown this once."""
    person: Person


class PersonalTokenSpec(Spec):
    name: VisibleName
    expires_at: AwareDatetime | None = Field(None, ge=_EARLIEST, le=_LATEST)


class PersonalToken(Record):
    id: str
    name: str
    created_at: datetime
    expires_at: datetime | None = None


class NewPersonalToken(PersonalToken):
    token: str = Field(repr=False)
    """Send it wherever a key goes. It is shown this once."""


class TokenLookup(Spec):
    token_hash: str


class Bearer(Record):
    """Who holds a session or a personal token."""

    token: str
    """Its id."""
    expires_at: datetime | None
    person: Person


class CapabilityState(Record):
    on: bool
    switched_on_by: str | None = None
    """While it is off, who can switch it on."""


class Me(Record):
    organization: str
    name: str
    """The key's name, or the person's mail address."""
    key: str | None
    """The key's id."""
    person: str | None
    """The person's id."""
    role: Role | None
    scopes: list[Scope]
    agents: list[str] | None
    """The only agents that the key reaches."""
    capabilities: dict[Capability, CapabilityState]
