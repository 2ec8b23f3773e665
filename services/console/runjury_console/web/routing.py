"""A group of pages, and the capabilities without which they only say that these are off."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Depends

from runjury_console.web.visit import SignedIn, Visit
from runjury_contracts.access.callers import Capability


class SwitchedOff(Exception):
    def __init__(self, needs: tuple[Capability, ...]) -> None:
        self.needs = needs


def require(visit: Visit, *needs: Capability) -> None:
    if not visit.can(*needs):
        raise SwitchedOff(needs)


class Pages(APIRouter):
    def __init__(self, *needs: Capability, prefix: str = "") -> None:
        async def switched_on(visit: SignedIn) -> None:
            require(visit, *needs)

        super().__init__(prefix=prefix, dependencies=[Depends(switched_on)])

    def form(self, path: str) -> Callable[[Any], Any]:
        """A page that is sent back to itself, so that a refusal finds it as it was."""
        return self.api_route(path, methods=["GET", "POST"])
