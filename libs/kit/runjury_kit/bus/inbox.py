"""Topics to which others publish, one for each organization. Nothing about their records can be trusted."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class InboxRecord:
    organization: str
    """From the topic's name, since the broker decides who may write to it."""
    origin: str
    timestamp_ms: int
    headers: Sequence[tuple[str, bytes | None]]
    value: bytes | None


@dataclass(frozen=True)
class Inbox:
    topic: str
    """After the deployment's prefix, with `{organization}` in it."""
    receive: Callable[[Sequence[InboxRecord]], Awaitable[None]]
    """Takes a batch. It is idempotent, and disposes of bad records itself. If it raises, it gets them again."""
