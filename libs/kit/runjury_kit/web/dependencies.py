"""The types that a route gives its parameters: what it needs of its caller, and what it is handed."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller, Scope, includes
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt, attempt_of
from runjury_kit.service import Context
from runjury_kit.web.parameters import IN_HEADER, Depends, RouteCall


@dataclass(frozen=True)
class Need:
    """What a route needs of its caller. The dependency that enforces it is also what the API's description reads."""

    scope: Scope | None = None
    or_scope: Scope | None = None
    """It will do in place of `scope`."""
    person: bool = False
    admin: bool = False
    whole_organization: bool = False
    or_own_run: bool = False
    """A key that lacks `scope` and has `evaluate` is let in too, for its own private runs."""

    async def __call__(self, call: RouteCall) -> Caller:
        caller = call.caller
        if self.person and not caller.person:
            raise Refused(403, "This is for people, not keys. Sign in, or use a personal token.")
        if self.admin and "manage" not in caller.scopes:
            raise Refused(403, "This needs an admin.")
        if self.or_own_run and self.scope not in caller.scopes and includes(caller.scopes, "evaluate"):
            return caller.model_copy(update={"own_runs_only": True})
        if self.scope and self.or_scope and not {self.scope, self.or_scope} & set(caller.scopes):
            raise Refused(403, f"This needs an admin, or a key with the scope {self.scope!r} or {self.or_scope!r}.")
        if self.scope and not self.or_scope:
            caller.require_scope(self.scope)
        if self.whole_organization and caller.agents is not None:
            raise Refused(403, "This concerns the whole organization, and the key is limited to some of its agents.")
        return caller


async def service_state(call: RouteCall) -> Any:
    """The `state` of the service, for a type such as `Annotated[Registry, Depends(service_state)]`."""
    return call.state


async def _context(call: RouteCall) -> Context:
    return call.context


async def _paging(cursor: str | None = None, limit: Annotated[int, Field(ge=1, le=500)] = 50) -> Paging:
    return Paging(cursor, limit)


async def _attempt(
    call: RouteCall, idempotency_key: Annotated[str | None, Field(min_length=1, max_length=255), IN_HEADER] = None
) -> Attempt:
    asked = [call.request.raw_path, call.request.raw_query, call.body]
    return attempt_of(call.context, call.caller, idempotency_key, asked)


async def _restored(call: RouteCall) -> Collection[str]:
    return call.restored


AnyCaller = Annotated[Caller, Depends(Need())]
APerson = Annotated[Caller, Depends(Need(person=True))]
AnAdmin = Annotated[Caller, Depends(Need(person=True, admin=True))]
MayRead = Annotated[Caller, Depends(Need("read"))]
MayReadRun = Annotated[Caller, Depends(Need("read", or_own_run=True))]
MayManage = Annotated[Caller, Depends(Need("manage"))]
MayManageAll = Annotated[Caller, Depends(Need("manage", whole_organization=True))]
MayTakeTurns = Annotated[Caller, Depends(Need("turns"))]
MayWorkOnRun = Annotated[Caller, Depends(Need("turns", or_own_run=True))]
MayEvaluate = Annotated[Caller, Depends(Need("evaluate"))]
MayPublish = Annotated[Caller, Depends(Need("publish"))]
MayTakeOrPublishTurns = Annotated[Caller, Depends(Need("turns", or_scope="publish"))]

TheContext = Annotated[Context, Depends(_context)]
Paged = Annotated[Paging, Depends(_paging)]
VersionNumber = Annotated[int, Field(ge=1, lt=2**31)]
Idempotent = Annotated[Attempt, Depends(_attempt)]
Restored = Annotated[Collection[str], Depends(_restored)]
"""The addresses in the request whose hidden part was filled in."""
