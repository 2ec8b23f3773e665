"""The audit entry of a changing request, which is committed together with the change.

A route needs no code for it. The entry joins the first transaction in which the request's own task writes a row, so
a refused call, a rollback and a replay leave none, and tasks that the request starts never take it with them.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection

from runjury_contracts.access.audit import MOST_RESULTS, Action
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import ActionAudited
from runjury_kit.database import Escort, Result, Work, after_commit, escort
from runjury_kit.database.statements import change_mark
from runjury_kit.service import Context
from runjury_kit.web.results import holds_draft, results_in

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])
_EXEMPT: set[Callable[..., Any]] = set()
_ERASABLE = ("thread", "user", "user_id")
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}|[A-Z]{3}-[0-9a-f]+")
"""An identifier, a number or a permanent id. Anything else in a path is somebody's text."""


def unaudited(endpoint: Endpoint) -> Endpoint:
    """For a route that changes nothing, or that takes turns, which name their key. It goes below the route's line."""
    _EXEMPT.add(endpoint)
    return endpoint


def is_exempt(endpoint: Callable[..., Any]) -> bool:
    return endpoint in _EXEMPT


def note(*, draft: bool = False, **target: str) -> None:
    """Add to the request's entry, before or within its transaction. Outside a changing request it does nothing."""
    if isinstance(entry := escort.get(), _Entry):
        entry.draft |= draft
        entry.target |= target


def note_replay() -> None:
    """The request is answered with the reply to an earlier one, which has its entry."""
    if isinstance(entry := escort.get(), _Entry):
        entry.decided = True


@contextmanager
def aside() -> Iterator[None]:
    """For writes that are not the request's change, such as counting a wrong password."""
    with _escorted_by(None):
        yield


@asynccontextmanager
async def auditing(
    context: Context, service: str, caller: Caller, action: str, path: Mapping[str, object]
) -> AsyncIterator[None]:
    named = {kind: str(name) for kind, name in path.items() if kind not in _ERASABLE and _NAME.fullmatch(str(name))}
    entry = _Entry(context, service, caller, action, named)
    with _escorted_by(entry):
        yield
    if not entry.decided:
        # It succeeded with no transaction of its own, so a group commit or another service made the change.
        await context.db.write(lambda connection: entry.add(connection, None))


@contextmanager
def _escorted_by(entry: Escort | None) -> Iterator[None]:
    token = escort.set(entry)
    try:
        yield
    finally:
        escort.reset(token)


class _Entry:
    def __init__(self, context: Context, service: str, caller: Caller, action: str, target: dict[str, str]) -> None:
        self._outbox, self._service, self._caller, self._action = context.outbox, service, caller, action
        self._task = asyncio.current_task()
        self._committed = False
        self.target, self.draft = target, "draft" in action.split("_")
        self.decided = False
        """Whether a transaction or a replay has settled if there is an entry."""

    def __call__(self, work: Work[Result]) -> Work[Result]:
        if self._committed or asyncio.current_task() is not self._task:
            return work
        self.decided = True

        def with_entry(connection: Connection) -> Result:
            before = change_mark(connection)
            # SQLite's writer has a thread of its own, where `note` would not find the entry.
            with _escorted_by(self):
                result = work(connection)
            if change_mark(connection) != before:
                self.add(connection, result)
            return result

        return with_entry

    def add(self, connection: Connection, document: object) -> None:
        caller, results = self._caller, results_in(document)
        action = Action(
            actor=caller.actor,
            actor_name=caller.name,
            action=self._action,
            target=self.target,
            results=results[:MOST_RESULTS],
            more_results=len(results[MOST_RESULTS:]),
            draft=self.draft or holds_draft(document),
        )
        self._outbox.add(
            connection, [ActionAudited(source=self._service, organization=caller.organization, data=action)]
        )
        after_commit(connection, self._commit)

    def _commit(self) -> None:
        self._committed = True
