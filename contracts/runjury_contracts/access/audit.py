"""The audit log: who did what, and when."""

from datetime import datetime

from runjury_base.documents import Record

MOST_RESULTS = 1000
MOST_CHANGES = 100


class ActionResult(Record):
    kind: str
    """Such as `agent` or `run`."""
    id: str
    identifier: str | None = None
    version: int | None = None


class FieldChange(Record):
    """A secret, an address and free text such as a prompt have no values here: the log only says that they changed."""

    field: list[str]
    """The way to it, such as `["live_checks", "no-iban", "mode"]`."""
    before: str | None = None
    """Null too if the thing is new."""
    after: str | None = None
    added: str | None = None
    """For a list, in place of `before` and `after`."""
    removed: str | None = None


class Action(Record):
    """It holds names and settings, but no secret, no free text and nothing that has to be erased."""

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
    changes: list[FieldChange] = []
    """What differs from before: the first hundred."""
    more_changes: int = 0
    names: dict[str, str] = {}
    """What some of the ids were called at the time."""
    draft: bool = False
    """It concerns a draft, so only people read it."""


class AuditEntry(Action):
    id: str
    time: datetime
    summary: str = ""
    """What was done, as a sentence for people. Its wording may change."""
