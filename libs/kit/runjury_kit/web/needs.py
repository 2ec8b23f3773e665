"""What a route needs of its caller. The dependency that enforces it is also what the API's description reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.dependencies.models import Dependant

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller, Scope, includes


def require_scope(caller: Caller, scope: Scope) -> Caller:
    caller.require_scope(scope)
    return caller


@dataclass(frozen=True)
class Need:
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
            require_scope(caller, self.scope)
        if self.whole_organization and caller.agents is not None:
            raise Refused(403, "This concerns the whole organization, and the key is limited to some of its agents.")
        return caller


MayEvaluate = Annotated[Caller, Depends(Need("evaluate"))]
MayReadRun = Annotated[Caller, Depends(Need("read", or_own_run=True))]
MayWorkOnRun = Annotated[Caller, Depends(Need("turns", or_own_run=True))]


def describe_needs(route: Dependant) -> JsonObject:
    needs = list(_needs_of(route))
    return {
        "scopes": sorted({need.scope for need in needs if need.scope}),
        "or_own_run": any(need.or_own_run for need in needs),
        "person": any(need.person for need in needs),
        "admin": any(need.admin for need in needs),
        "whole_organization": any(need.whole_organization for need in needs),
    }


def _needs_of(dependant: Dependant) -> Iterator[Need]:
    if isinstance(dependant.call, Need):
        yield dependant.call
    for dependency in dependant.dependencies:
        yield from _needs_of(dependency)
