"""Review queues, and the pass rates that their marks correct."""

from collections.abc import AsyncIterator

from runjury_client.api import Api
from runjury_contracts.live.rates import CheckRates, Window
from runjury_contracts.live.reviews import DrawnTurn, Mark, Review


class Reviews:
    """`client.reviews`."""

    def __init__(self, api: Api) -> None:
        self._api = api

    async def start(self, agent: str, check: str, window: Window = "7d") -> Review:
        """Draw at random from the turns that a live check judged in the window."""
        return await self._api.at("agents", agent, "reviews").call("POST", Review, {"check": check, "window": window})

    async def get(self, review: str) -> Review:
        return await self._api.at("reviews", review).get(Review)

    def list(self, *, agent: str | None = None, check: str | None = None) -> AsyncIterator[Review]:
        """Newest first."""
        return self._api.at("reviews").items(Review, agent=agent, check=check)

    async def turn(self, review: str, position: int) -> DrawnTurn:
        """The turn at the review's `next` position or an earlier one, without the judge's verdict."""
        return await self._api.at("reviews", review, "turns", position).get(DrawnTurn)

    async def mark(self, review: str, position: int, mark: Mark) -> Review:
        """Say whether the turn should pass, and get the review as it then stands."""
        return await self._api.at("reviews", review, "turns", position).call("PUT", Review, {"mark": mark})

    async def rates(self, agent: str, window: Window = "24h") -> CheckRates:
        """The pass rates of the agent's live checks, each with its `corrected` rate if it has one."""
        return await self._api.at("agents", agent, "live-checks").get(CheckRates, window=window)
