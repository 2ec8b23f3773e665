"""Adds entries to the audit log. A function that changes something calls `record` inside the same transaction.

The entry is then committed with the change or not at all, so a refusal and a rollback leave none.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from sqlalchemy import Connection

from runjury_contracts.access.audit import MOST_CHANGES, MOST_RESULTS, Action, ActionResult, FieldChange
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import ActionAudited
from runjury_kit.service import Context

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}|[A-Z]{3}-[0-9a-f]+")
"""An identifier, a number or a permanent id. Anything else that a caller sends as a name is somebody's text."""
_ERASABLE = ("thread", "user", "user_id")


class Identified(Protocol):
    @property
    def id(self) -> str: ...


def result(kind: str, document: Identified) -> ActionResult:
    """Names a document that an action made or changed, with its `identifier` and `version` if it has them."""
    version = getattr(document, "version", None)
    return ActionResult(
        kind=kind,
        id=document.id,
        identifier=getattr(document, "identifier", None),
        version=version if isinstance(version, int) else None,
    )


def record(
    context: Context,
    connection: Connection,
    caller: Caller,
    action: str,
    *,
    target: Mapping[str, object] | None = None,
    results: Sequence[ActionResult] = (),
    draft: bool = False,
    details: Mapping[str, str] | None = None,
    changes: Sequence[FieldChange] = (),
    names: Mapping[str, str] | None = None,
) -> None:
    """Add the entry for what `caller` did. Call it only when something changed.

    `action` is the operation's id in the API. `target` is what the caller named, by kind. The log must hold nothing
    that has to be erased, so a thread, a user and any value that is not a name are left out of it. `details` join
    the target unfiltered, and must be Runjury's own words. Only people can read the entry of a `draft`.
    `changes` come from `changes_between`, and `names` say what to call an id.
    """
    named = {kind: str(name) for kind, name in (target or {}).items() if kind not in _ERASABLE and _is_name(name)}
    entry = Action(
        actor=caller.actor,
        actor_name=caller.name,
        action=action,
        target={**named, **(details or {})},
        results=list(results[:MOST_RESULTS]),
        more_results=len(results[MOST_RESULTS:]),
        changes=list(changes[:MOST_CHANGES]),
        more_changes=len(changes[MOST_CHANGES:]),
        names=dict(names or {}),
        draft=draft,
    )
    event = ActionAudited(source=context.service, organization=caller.organization, data=entry)
    context.outbox.add(connection, [event])


def _is_name(value: object) -> bool:
    return _NAME.fullmatch(str(value)) is not None
