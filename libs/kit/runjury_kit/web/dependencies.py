"""The types that a route gives its parameters: what it needs of its caller, and what it is handed."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Annotated, Any, get_args

from fastapi import Depends, Header, Path, Query, Request, params

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller, Scope, includes
from runjury_kit.database.pagination import Paging
from runjury_kit.idempotency import Attempt, attempt_of
from runjury_kit.service import Context


@dataclass(frozen=True)
class Need:
    """What a route needs of its caller. The dependency that enforces it is also what the API's description reads."""

    scope: Scope | None = None
    person: bool = False
    admin: bool = False
    whole_organization: bool = False
    or_own_run: bool = False
    """A key that lacks `scope` and has `evaluate` is let in too, for its own private runs."""

    async def __call__(self, request: Request) -> Caller:
        caller: Caller = request.state.caller
        if self.person and not caller.person:
            raise Refused(403, "This is for people, not keys. Sign in, or use a personal token.")
        if self.admin and "manage" not in caller.scopes:
            raise Refused(403, "This needs an admin.")
        if self.or_own_run and self.scope not in caller.scopes and includes(caller.scopes, "evaluate"):
            return caller.model_copy(update={"own_runs_only": True})
        if self.scope:
            caller.require_scope(self.scope)
        if self.whole_organization and caller.agents is not None:
            raise Refused(403, "This concerns the whole organization, and the key is limited to some of its agents.")
        return caller


def parameters_of(function: Callable[..., Any]) -> Iterator[tuple[Parameter, object]]:
    """Those of a function and of its dependencies in turn, each with the dependency or `Header` that fills it."""
    for parameter in signature(function).parameters.values():
        match get_args(parameter.annotation):
            case (*_, params.Depends(dependency=dependency)) if dependency:
                yield parameter, dependency
                yield from parameters_of(dependency)
            case (*_, params.Header() as header):
                yield parameter, header
            case _:
                yield parameter, None


async def service_state(request: Request) -> Any:
    """The `state` of the service, for a type such as `Annotated[Registry, Depends(service_state)]`."""
    return request.app.state.service


async def _context(request: Request) -> Any:
    return request.app.state.context


async def _paging(cursor: str | None = None, limit: Annotated[int, Query(ge=1, le=500)] = 50) -> Paging:
    return Paging(cursor, limit)


async def _attempt(
    request: Request, idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None
) -> Attempt:
    asked = [request.scope["raw_path"], request.scope["query_string"], await request.body()]
    return attempt_of(request.app.state.context, request.state.caller, idempotency_key, asked)


async def _restored(request: Request) -> Any:
    return request.state.restored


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

TheContext = Annotated[Context, Depends(_context)]
Paged = Annotated[Paging, Depends(_paging)]
VersionNumber = Annotated[int, Path(ge=1, lt=2**31)]
Idempotent = Annotated[Attempt, Depends(_attempt)]
Restored = Annotated[Collection[str], Depends(_restored)]
"""The addresses in the request whose hidden part was filled in."""
