"""How a feature declares its routes, in its `routes.py`."""

import re
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from inspect import signature
from typing import Any

from pydantic import TypeAdapter

from runjury_base.documents import JsonObject
from runjury_contracts.access.callers import Capability
from runjury_kit.web.dependencies import Need
from runjury_kit.web.parameters import Binder, Input, adapter_of

Endpoint = Callable[..., Coroutine[Any, Any, Any]]


@dataclass(frozen=True)
class Route:
    """One route as it was declared. `Router.route` explains the fields."""

    method: str
    path: str
    endpoint: Endpoint
    capabilities: Sequence[Capability]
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
        needs = [binder.function for binder in self.binder.walk() if isinstance(binder.function, Need)]
        instead = next(({"or_scope": need.or_scope} for need in needs if need.or_scope), {})
        return {
            **instead,
            "scopes": sorted({need.scope for need in needs if need.scope}),
            "or_own_run": any(need.or_own_run for need in needs),
            "person": any(need.person for need in needs),
            "admin": any(need.admin for need in needs),
            "whole_organization": any(need.whole_organization for need in needs),
            "capabilities": list(self.capabilities),
        }

    @property
    def status_code(self) -> int:
        return int(self.options.get("status_code", 200))

    @cached_property
    def binder(self) -> Binder:
        return Binder(self.endpoint, in_path=re.findall(r"{(\w+)", self.path))

    @cached_property
    def body_type(self) -> Any:
        """The type of the parameter that is a model, or None."""
        return next((one.parameter.annotation for one in self._inputs if one.place == "body"), None)

    @cached_property
    def query_inputs(self) -> dict[str, Input]:
        return {one.name: one for one in self._inputs if one.place == "query"}

    @cached_property
    def reply_adapter(self) -> TypeAdapter[Any]:
        return adapter_of(signature(self.endpoint).return_annotation)

    @property
    def _inputs(self) -> list[Input]:
        return [one for binder in self.binder.walk() for one in binder.inputs]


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
        - `options`: `status_code`, and what only describes the route, in FastAPI's terms, such as `response_model`.
        """
        needed = self._capabilities if capabilities is None else capabilities
        options.setdefault("tags", [self._tag])

        def declare(endpoint: Endpoint) -> Endpoint:
            route = Route(method, self.prefix + path, endpoint, needed, anonymous, audited, any_query, options)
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
