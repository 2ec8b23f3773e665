"""What the routes share."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import Depends
from pydantic import AfterValidator, AwareDatetime

from runjury_kit.directory import Directory
from runjury_kit.web.routing import service_state


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("must be in the years 1 to 9999") from None


TheDirectory = Annotated[Directory, Depends(service_state)]
Time = Annotated[AwareDatetime, AfterValidator(_in_utc)]


async def identifier_of(directory: Directory, organization: str, agent: str) -> str:
    """`agent` is an identifier or a permanent id. Raises Refused for one that does not exist."""
    return (await directory.cast(organization, agent)).agent.identifier
