import json
from datetime import UTC, datetime
from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from runjury_base.limits import Limits
from runjury_checks.kinds.llm_judge import LlmJudge
from runjury_checks.transcripts import Transcript, TranscriptTurn
from runjury_checks.window import window_of
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.turns.outcomes import PlannedCheck, StepPlace, Subject
from runjury_judging.panel import Panel
from runjury_models.http.policy import AddressPolicy
from runjury_models.outbound import Outbound
from tests.support.mock_server import MockServer
from tests.support.scripted_judge import ScriptedJudge

GREETS = LlmJudge(expected="The answer greets the user.")


def verdict(score, reason="It greets."):
    return json.dumps({"reason": reason, "score": score})


def turn(message="Hi", answer="Hello.", **fields):
    return TranscriptTurn(message=message, answer=answer, **{"tool_calls": [], **fields})


async def admit_all():
    pass


class MemoryRubrics(dict):
    async def find(self, key):
        return self.get(key)

    async def keep(self, key, written):
        return self.setdefault(key, written)


class ScriptedPanel:
    """A panel, the provider that it asks, and stand-ins for the services around it."""

    def __init__(self, outbound, provider):
        self.provider = provider
        self.rubrics = MemoryRubrics()
        self.admit = admit_all
        self.connection = {}
        self.failure_to_fetch = None
        self.fetches = 0
        context = SimpleNamespace(peer=lambda name: SimpleNamespace(ask=self._transcript))
        directory = SimpleNamespace(charge=lambda *_: self.admit(), model_connection=self._connection)
        self.real = Panel(context, outbound, directory, self.rubrics)

    @property
    def requests(self):
        return [received.body for received in self.provider.received]

    @property
    def prompts(self):
        return ["\n".join(message["content"] for message in body["messages"]) for body in self.requests]

    def replies(self, *replies):
        """In turn, and the last one from then on."""
        waiting = chain(replies, repeat(replies[-1]))
        self.provider.respond = lambda received: next(waiting)

    def stores(self, turns):
        """What the thread's holder gives as the earlier turns."""
        self._fetched = list(turns)

    def entails(self, model):
        """What stands for the process's local entailment model."""

        async def shared(opener, context):
            return model

        self.real.service.shared = SimpleNamespace(get=shared)

    def script(self, **script):
        self.provider.respond = ScriptedJudge(**script)
        return self.provider.respond

    async def decide(self, check=GREETS, message="Hi", answer="Hello.", *, admit=admit_all, connection=(), **model):
        self.admit, self.connection = admit, dict(connection)
        return await self.judge(check, turn(message, answer), model=model)

    async def judge(self, check, *turns, **options):
        [outcome] = await self.judge_all([check], *turns, **options)
        return outcome

    async def judge_all(self, checks, *turns, whole=False, live=False, model=(), case=None, rubrics=None, **options):
        """The last of the turns is judged, or with `whole` all of them."""
        turns = turns or [turn()]
        self._fetched = turns if whole else turns[:-1]
        place = None if live else StepPlace(run="RUN-1", evaluation="EVL-1", scenario=0, repeat=1, step=len(turns) - 1)
        known = {"turn": "TRN-1", "agent": "a", "agent_version": 1, "key": "KEY-1", "thread": "t"}
        subject = Subject(**known, time=datetime.now(UTC), origin="live" if live else "run", place=place, whole=whole)
        judge = PinnedModel(**{"id": "MOD1", "identifier": "main", "name": "large-2", **dict(model)})
        planned = [
            PlannedCheck(position=at, check=check, judge=judge, case=case, rubrics=rubrics)
            for at, check in enumerate(checks)
        ]
        last = turn("", "") if whole else turns[-1]
        texts = {"message": last.message or "", "answer": last.answer, "turn": None if whole else last}
        return await self.real.decide("acme", JudgementRequest(subject=subject, checks=planned, **texts), **options)

    async def _transcript(self, organization, target, *asked, wait):
        self.fetches += 1
        if self.failure_to_fetch:
            raise self.failure_to_fetch
        thread = Transcript(turns=self._fetched)
        return window_of(thread, Limits()) if target.endswith("?window=true") else thread

    async def _connection(self, organization, model, run):
        return Connection(**{"id": model, "url": self.provider.url, **self.connection})


@pytest.fixture
async def panel():
    outbound = Outbound(AddressPolicy(allow_private=True), Limits())
    with MockServer(lambda received: verdict(1)) as provider:
        yield ScriptedPanel(outbound, provider)
        await outbound.aclose()
