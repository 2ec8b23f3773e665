"""The API from Python, against a deployment or embedded in this process."""

import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from pydantic import BaseModel

from runjury.credentials import connect
from runjury.publisher import CLOSING_SECONDS, MOST_WAITING, Publisher, PublishSummary, TurnFields
from runjury.rollouts import RolloutsClient
from runjury.runs import PATIENCE_SECONDS, AnySuite, functions_of
from runjury_client.api import Api
from runjury_contracts.turns.feedback import Feedback, Rating
from runjury_contracts.turns.guard import GuardReply
from runjury_contracts.turns.labels import LabelledTurn
from runjury_contracts.turns.threads import TurnStatus

if TYPE_CHECKING:
    from runjury.evals.service import AsyncEvals
    from runjury.reviews import Reviews
    from runjury.spreadsheets import Spreadsheets


class AsyncClient(RolloutsClient):
    """Use it in `async with`. A call raises Refused when the request is at fault, and Unavailable when the server is.

    `url` and `api_key` default to RUNJURY_URL and RUNJURY_API_KEY, and without that to the token that
    `runjury login` stored for this server. `patience` is how many seconds `wait` and `report` keep trying while the
    server is away, so that a restart does not lose a run. `max_waiting_turns` bounds the queue of `publish`.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        patience: float = PATIENCE_SECONDS,
        max_waiting_turns: int = MOST_WAITING,
    ) -> None:
        super().__init__(patience)
        self._url = os.environ.get("RUNJURY_URL", "") if url is None else url
        self._key = (os.environ.get("RUNJURY_API_KEY") or None) if api_key is None else api_key
        self._publisher = Publisher(max_waiting_turns)
        self._closing = AsyncExitStack()

    @classmethod
    @asynccontextmanager
    async def local(
        cls,
        data: str | os.PathLike[str] = ".runjury",
        *,
        resume: bool = False,
        suites: Mapping[str, AnySuite] | None = None,
    ) -> AsyncIterator[Self]:
        """Run all of Runjury in this process, on a data folder. With `resume`, its interrupted runs go on.

        One that calls Python functions goes on only if `suites` has its suite, under the run's id.
        """
        from runjury_embedded.local import open_local

        functions = {run_id: await functions_of(suite) for run_id, suite in (suites or {}).items()}
        async with open_local(Path(data), resume=resume, functions=functions) as embedded:
            # No outage passes in this process. What is unavailable here, such as a full disk, stays so.
            client = cls(patience=0)
            client.is_local = True
            api = Api(embedded.transport, embedded.key, waits_out_rate_limit=True, poll_seconds=0.06)
            async with client._using(api):
                yield client

    async def __aenter__(self) -> Self:
        key = self._key and self._key.strip()
        await self._closing.enter_async_context(self._using(connect(self._url.strip(), key)))
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._closing.aclose()

    @asynccontextmanager
    async def _using(self, api: Api) -> AsyncIterator[None]:
        self._api = api
        try:
            async with aclosing(api.transport), self._publisher.sending(api):
                yield
        finally:
            self._api = None

    @property
    def spreadsheets(self) -> "Spreadsheets":
        """Import, preview and export of test sets, and export of a run's results."""
        from runjury.spreadsheets import Spreadsheets

        return Spreadsheets(self.api)

    @property
    def reviews(self) -> "Reviews":
        """Marking turns drawn at random, and the pass rates that the marks correct."""
        from runjury.reviews import Reviews

        return Reviews(self.api)

    @property
    def evals(self) -> "AsyncEvals":
        """Grading a dataset, and clustering failures."""
        from runjury.evals.service import AsyncEvals

        return AsyncEvals(self)

    async def guard(
        self,
        agent: str,
        where: Literal["input", "output"],
        messages: Sequence[Mapping[str, Any] | BaseModel],
        *,
        id: str | None = None,
        thread: str | None = None,
        user: str | None = None,
        release: str | None = None,
    ) -> GuardReply:
        """Apply an agent's live checks to `messages`, in OpenAI's form. For the output, they end with the reply.

        The calls that share an `id` are one turn. If this raises, nothing has passed.
        """
        names = {"id": id, "thread": thread, "user": user, "release": release}
        request = {"agent": agent, "where": where, "messages": [_as_json(message) for message in messages], **names}
        return await self.api.at("guard").call("POST", GuardReply, request)

    async def feedback(
        self, rating: Rating, *, turn: str | None = None, trace_id: str | None = None, comment: str | None = None
    ) -> Feedback:
        """Give a turn, named by its id or by its trace's, a thumbs-up or a thumbs-down. The turn may come later."""
        request = {"turn": turn, "trace_id": trace_id, "rating": rating, "comment": comment}
        return await self.api.at("feedback").call("POST", Feedback, request)

    async def search(
        self,
        words: str = "",
        *,
        agent: str | None = None,
        feedback: Rating | None = None,
        trace_id: str | None = None,
        thread: str | None = None,
        user: str | None = None,
        status: TurnStatus | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        limit: int = 50,
    ) -> list[LabelledTurn]:
        """The newest turns that have all the words and fit the filters. A `limit` of 0 gives all."""
        period = {name: time.astimezone().isoformat() for name, time in (("since", since), ("until", until)) if time}
        filters = {"agent": agent, "feedback": feedback, "trace_id": trace_id, "thread": thread, "user": user}
        found = await self.api.at("turns").json_list(limit, q=words, status=status, **filters, **period)
        return [LabelledTurn.model_validate(turn, extra="ignore") for turn in found["items"]]

    def publish(self, **turn: Unpack[TurnFields]) -> bool:
        """Queue a turn that your service has served, and say whether there was room. Never waits or raises."""
        return self._publisher.publish(turn)

    async def flush(self, seconds: float = CLOSING_SECONDS) -> PublishSummary:
        """Wait that long at most for the turns that are queued, and say what has become of all so far."""
        return await self._publisher.flush(seconds)


def _as_json(message: Mapping[str, Any] | BaseModel) -> dict[str, Any]:
    """OpenAI's and LiteLLM's libraries give a reply as a model."""
    return message.model_dump(mode="json", exclude_none=True) if isinstance(message, BaseModel) else dict(message)
