"""The tree of organizations, and their ceilings of capabilities."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from runjury_base.documents import Record, Spec
from runjury_contracts.access.callers import ALL_CAPABILITIES, Capability
from runjury_contracts.access.people import Email, Password

SEPARATOR = "--"
"""Joins a parent's identifier to a child's name. No name holds it, so no two parents compete for an identifier."""
LONGEST_IDENTIFIER = 128
"""With the longest topic prefix, a topic's name then stays within Kafka's 249 characters."""
# No `.` or `_`: Kafka takes two topics that differ only in those for one.
_NAME = r"^[a-z0-9]+(-[a-z0-9]+)*$"


def _name(value: str) -> str:
    if not re.fullmatch(_NAME, value):
        raise ValueError("use lower-case letters and digits, with single hyphens between them")
    return value


OrganizationName = Annotated[str, Field(max_length=40, json_schema_extra={"pattern": _NAME}), AfterValidator(_name)]


class FirstAdmin(Spec):
    email: Email
    password: Password


class OrganizationSpec(Spec):
    name: OrganizationName
    """The identifier is the parent's, two hyphens and this. It cannot be changed."""
    admin: FirstAdmin
    capabilities: list[Capability] | None = None
    """Its ceiling. By default, all that its parent has."""


class Ceiling(Spec):
    capabilities: list[Capability]


class ChildOrganization(Record):
    """All that is known of an organization from above."""

    identifier: str
    parent: str | None
    capabilities: list[Capability]
    """What it was given."""
    off: dict[Capability, str]
    """What it lacks, because it or one above it was not given that, each with who can switch it on."""
    created_at: datetime


def lineage(identifier: str) -> list[str]:
    """From its root down to the organization itself."""
    names = identifier.split(SEPARATOR)
    return [SEPARATOR.join(names[: depth + 1]) for depth in range(len(names))]


def switched_off(identifier: str, given: Mapping[str, Collection[Capability]]) -> dict[Capability, str]:
    """The highest ceiling that lacks a capability is the one to name: nobody below it can grant that."""
    off: dict[Capability, str] = {}
    who = "the operator of this deployment"
    for organization in lineage(identifier):
        off = {c: who for c in ALL_CAPABILITIES if c not in given.get(organization, ())} | off
        who = f"an admin of the organization {organization!r}"
    return off
