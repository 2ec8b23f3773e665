"""The platform for a client in the same process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_embedded.platform import open_platform
from runjury_kit.settings import load_settings
from runjury_kit.transport import AppTransport, Transport
from runjury_registry.keys import store as keys

PRIVATE_COPY_SECONDS = 7 * 24 * 3600
"""Longer than on a server: the folder is its user's own, and often has no published model to judge with instead."""


@dataclass(frozen=True)
class LocalPlatform:
    transport: Transport
    key: str = field(repr=False)


@asynccontextmanager
async def open_local(data: Path, *, resume: bool = False) -> AsyncIterator[LocalPlatform]:
    """Unless `resume` is set, runs that an earlier process left unfinished stay as they are, and spend nothing."""
    settings = load_settings()
    if "private_copy_seconds" not in settings.model_fields_set:
        settings = settings.model_copy(update={"private_copy_seconds": PRIVATE_COPY_SECONDS})
    async with open_platform(data, settings, resume=resume, grace_seconds=1) as platform:
        key = await platform.registry.change(DEFAULT_ORGANIZATION, keys.renew_built_in)
        yield LocalPlatform(AppTransport(lambda: platform.app("gateway")), key)
