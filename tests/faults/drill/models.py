"""The agent's model and the judge's. They know which process calls them, and can keep a call waiting."""

import asyncio
import re
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

from tests.faults.drill.traps import PATIENCE
from tests.support.api import eventually
from tests.support.mock_server import MockServer, completion, event_stream, verdict

AGENT_TOKENS = 11
LATE = "A late answer."


def answer_to(message, mark):
    """The mark is unique to the turn, and is how the judge's model knows it."""
    return f"Heard {message} [[{mark}]]"


@dataclass(eq=False)
class Call:
    mark: str
    process: tuple | None
    held: bool = False
    wrong: bool = False
    """Gets a reply that would show in the audit, were it ever recorded."""
    answered: bool = False


class Model(MockServer):
    callers = ()

    def __init__(self, cluster):
        super().__init__(self._respond)
        self.calls = []
        self._cluster, self._processes, self._wanted = cluster, {}, []

    @contextmanager
    def holding_a_call_of(self, service):
        """Gives the next call of that service, which gets no reply until this is left."""
        caught = []
        self._wanted.append((self._cluster.replicas[service], caught))
        [call] = eventually(lambda: caught, PATIENCE)
        try:
            yield call
        finally:
            call.held = False

    def was_asked_again(self, call):
        later = self.calls[self.calls.index(call) :]
        return any(one.mark == call.mark and one.process != call.process for one in later)

    async def _respond(self, received):
        call = Call(self._mark(received), await self._process_behind(received.raw.protocol))
        self.calls.append(call)
        for replicas, caught in self._wanted:
            if not caught and call.process and call.process[0] in replicas:
                call.held = True
                caught.append(call)
        while call.held:
            await asyncio.sleep(0.02)
        return self._reply(received, call)

    async def _process_behind(self, connection):
        if connection not in self._processes:
            _, port = connection.peername
            self._processes[connection] = await asyncio.to_thread(self._cluster.caller, port, *self.callers)
        return self._processes[connection]


class Agent(Model):
    callers = ("gateway", "orchestrator")

    def _mark(self, received):
        return received.headers["Idempotency-Key"] if received.message.startswith("step") else received.message

    def _reply(self, received, call):
        text, usage = LATE if call.wrong else answer_to(received.message, call.mark), (AGENT_TOKENS, 0)
        whole = completion(text, usage=usage)
        if not received.body.get("stream"):
            return whole
        pieces = [{"choices": [{"index": 0, "delta": {"content": piece}}]} for piece in re.findall(".{1,5}", text)]
        ending = {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": whole["usage"]}
        return event_stream(*pieces, ending)


class Judge(Model):
    """It fails what is rude. While `failing`, it refuses new turns: every other one once, and the rest for good."""

    callers = ("judge",)

    def __init__(self, cluster):
        super().__init__(cluster)
        self.failing = False
        self.refused_once, self.refused_for_good, self._known = set(), set(), set()

    def status_of(self, answer):
        if _mark_in(answer) in self.refused_for_good:
            return "undecided"
        return "failed" if "rude" in answer else "passed"

    def _mark(self, received):
        return _mark_in(received.message)

    def _reply(self, received, call):
        new = call.mark not in self._known
        self._known.add(call.mark)
        if new and self.failing:
            min(self.refused_once, self.refused_for_good, key=len).add(call.mark)
        if (new and self.failing) or call.mark in self.refused_for_good:
            return web.Response(status=503)
        call.answered = True
        rude = bool(re.search(r"Heard [^\[]*rude", received.message))
        return completion(verdict(0.25 if rude != call.wrong else 1), usage=(0, 0))


def _mark_in(text):
    return re.findall(r"\[\[(.+?)\]\]", text)[-1]
