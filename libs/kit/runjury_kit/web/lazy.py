"""A route that is analysed when it is first needed."""

from collections.abc import Callable
from typing import Any

from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope


class LazyRoute(APIRoute):
    """FastAPI takes milliseconds over each route that is declared, and `runjury run` calls few of them."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        self._declared = path, endpoint, options
        self._opening, self._ending = path.partition("{")[0], path.rpartition("}")[2]

    def __getattr__(self, name: str) -> Any:
        if declared := vars(self).pop("_declared", None):
            path, endpoint, options = declared
            super().__init__(path, endpoint, **options)
        return object.__getattribute__(self, name)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope["path"].startswith(self._opening) and scope["path"].endswith(self._ending):
            return super().matches(scope)
        return Match.NONE, {}
