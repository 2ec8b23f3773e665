"""What a draft holds besides its content. None of it touches a published version before the draft is published."""

from runjury_base.documents import Record
from runjury_contracts.agents.addresses import Address


class HeldHeaders(Record):
    """Secret headers, sealed. Null is none."""

    sealed: str | None
    replaces: str | None
    """What the published versions sent when these were entered."""


class Pending(Record):
    based_on: int | None
    author: str
    headers: dict[Address, HeldHeaders] = {}
    """Of tools and `http` checks, by address."""
    endpoint_headers: HeldHeaders | None = None
    description: str | None = None
    """An agent's. It belongs to no version, so the one that it replaces is kept here too."""
    description_before: str | None = None
