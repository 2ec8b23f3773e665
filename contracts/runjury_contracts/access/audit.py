"""The audit log: who did what, and when."""

from datetime import datetime

from runjury_base.documents import Record

MOST_RESULTS = 1000


class ActionResult(Record):
    kind: str
    """Such as `agent` or `run`."""
    id: str
    identifier: str | None = None
    version: int | None = None


class Action(Record):
    """It names things and never quotes them, so that the log holds no secret and nothing that has to be erased."""

    actor: str
    """The id of the key or the person."""
    actor_name: str = ""
    action: str
    """The operation's id in the API, such as `create_key`."""
    target: dict[str, str] = {}
    """What was acted on, by kind."""
    results: list[ActionResult] = []
    """What it made or changed: the first thousand."""
    more_results: int = 0
    draft: bool = False
    """It concerns a draft, so only people read it."""


class AuditEntry(Action):
    id: str
    time: datetime
