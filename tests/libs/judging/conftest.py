import json
from itertools import chain, repeat

import pytest

from runjury_contracts.checks import LlmJudge
from runjury_contracts.limits import Limits
from runjury_contracts.models import Connection, PinnedModel
from runjury_judging.judge import Judge
from runjury_models.outbound import Outbound
from runjury_models.policy import AddressPolicy
from tests.support.mock_server import MockServer

GREETS = LlmJudge(expected="The answer greets the user.")


def verdict(score, reason="It greets."):
    return json.dumps({"reason": reason, "score": score})


async def admit_all():
    pass


class Court:
    """A judge, and the provider that it asks."""

    def __init__(self, judge, provider):
        self.judge = judge
        self.provider = provider

    @property
    def requests(self):
        return [received.body for received in self.provider.received]

    def replies(self, *replies):
        """In turn, and the last one from then on."""
        waiting = chain(replies, repeat(replies[-1]))
        self.provider.respond = lambda received: next(waiting)

    async def decide(self, check=GREETS, message="Hi", answer="Hello.", *, admit=admit_all, connection=(), **model):
        pinned = PinnedModel(**{"id": "MOD1", "identifier": "main", "name": "large-2", **model})
        reached = Connection(**{"id": pinned.id, "url": self.provider.url, **dict(connection)})
        return await self.judge.decide(check, message, answer, pinned, reached, admit)


@pytest.fixture
async def court():
    outbound = Outbound(AddressPolicy(allow_private=True), Limits())
    with MockServer(lambda received: verdict(1)) as provider:
        yield Court(Judge(outbound), provider)
        await outbound.aclose()
