"""How a feature declares its routes, in its `routes.py`."""

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from runjury_base.documents import JsonObject
from runjury_contracts.access.callers import Capability
from runjury_kit.web.dependencies import needs_of

Endpoint = Callable[..., Coroutine[Any, Any, Any]]


@dataclass(frozen=True)
class Route:
    """One route as it was declared. `Router.route` explains the fields."""

    method: str
    path: str
    endpoint: Endpoint
    capabilities: tuple[Capability, ...]
    anonymous: bool
    audited: bool
    any_query: bool
    options: dict[str, Any]

    @property
    def name(self) -> str:
        """The operation's id in the API, which is also its action in the audit log."""
        return self.endpoint.__name__

    @property
    def is_public(self) -> bool:
        return self.path.startswith("/v1/")

    @property
    def needs(self) -> JsonObject:
        """What it needs of its caller, as the API's description has it."""
        needs = list(needs_of(self.endpoint))
        return {
            "scopes": sorted({need.scope for need in needs if need.scope}),
            "or_own_run": any(need.or_own_run for need in needs),
            "person": any(need.person for need in needs),
            "admin": any(need.admin for need in needs),
            "whole_organization": any(need.whole_organization for need in needs),
            "capabilities": list(self.capabilities),
        }


class Router:
    """A feature's public routes, under /v1. They need `capabilities`, unless one of them names its own."""

    prefix = "/v1"

    def __init__(self, tag: str, *, capabilities: Sequence[Capability]) -> None:
        self._tag = tag
        self._capabilities = capabilities
        self.routes: list[Route] = []
        self.get = partial(self.route, "GET", audited=False)
        self.post = partial(self.route, "POST")
        self.put = partial(self.route, "PUT")
        self.patch = partial(self.route, "PATCH")
        self.delete = partial(self.route, "DELETE")

    def route(
        self,
        method: str,
        path: str,
        *,
        capabilities: Sequence[Capability] | None = None,
        anonymous: bool = False,
        audited: bool = True,
        any_query: bool = False,
        **options: Any,
    ) -> Callable[[Endpoint], Endpoint]:
        """Declare a route. The scope that it needs is the type of its `caller` parameter, such as `MayRead`.

        - `capabilities`: those that the caller's organization must have.
        - `anonymous`: it takes no credentials, as signing in does.
        - `audited`: false for a route that changes nothing, or that takes turns, which name their key themselves.
        - `any_query`: unknown query parameters are ignored. OpenAI's and OpenTelemetry's clients add their own.
        - `options` go to FastAPI: `status_code`, `response_model` and so on.
        """
        needed = self._capabilities if capabilities is None else capabilities

        def declare(endpoint: Endpoint) -> Endpoint:
            route = Route(
                method=method,
                path=self.prefix + path,
                endpoint=endpoint,
                capabilities=tuple(needed),
                anonymous=anonymous,
                audited=audited,
                any_query=any_query,
                options={"tags": [self._tag], **options},
            )
            self.routes.append(route)
            return endpoint

        return declare


class InternalRouter(Router):
    """A feature's routes for other services. The gateway passes on nothing under this prefix."""

    prefix = "/internal"

    def __init__(self) -> None:
        super().__init__("Internal", capabilities=[])


def routes_in(module: str) -> list[Route]:
    """The routes of every router at the top level of a module."""
    routers = [found for found in vars(import_module(module)).values() if isinstance(found, Router)]
    return [route for router in routers for route in router.routes]
