"""A guarded turn's reply, streamed and whole, with the model's bytes handed over in process."""

import asyncio
import json
import re
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.agents.models import Connection
from runjury_gateway.chat.protocols.chat import Chat, ChatWriter
from runjury_gateway.chat.replies import StreamedReply, WholeReply
from runjury_gateway.chat.wire import CheckedReply
from runjury_models.chat.memory import ModelMemory
from runjury_registry.agents.domain import plan_live
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.guard.turn import GuardedTurn
from runjury_turns.request import TurnRequest
from tests.libs.models.calls import admit_all
from tests.libs.turns.agents import MODEL
from tests.support.chat import WITHHELD, live

# Each check, and what it forbids as Python's own `re` would find it.
FORBIDDING = [
    *(
        (live(f"pattern-{n}", "no_pattern", pattern=pattern, max_match=5), re.compile(pattern, re.ASCII))
        for n, pattern in enumerate([r"a\d{2}", r"\bab\b", r"1[ab]{1,3}1", r"^b", "😀a"])
    ),
    (live("word", "not_contains", expected="bab"), re.compile("bab", re.IGNORECASE)),
]
HOLDS_ALL = live("has-x", "contains", expected="x")
REASONING = "reasoning_content"


class Provider:
    """Stands for both the way out and the reply that comes back."""

    limits = Limits()
    memory = ModelMemory()

    def __init__(self, deltas, in_a_burst):
        self._deltas = deltas
        self._in_a_burst = in_a_burst

    async def post(self, connection, url, body, read, **options):
        self.is_event_stream = body["stream"]
        return await read(self), 1

    async def text(self):
        return json.dumps({"choices": [{"message": joined(self._deltas), "finish_reason": "stop"}]})

    async def chunks(self):
        events = [f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n".encode() for delta in self._deltas]
        for chunk in [b"".join(events)] if self._in_a_burst else events:
            yield chunk
        yield b"data: [DONE]\n\n"


def joined(deltas):
    return {field: "".join(delta.get(field, "") for delta in deltas) for field in ("content", REASONING)}


async def served(checks, deltas, stream, in_a_burst=False, sent=None):
    """The text, the reasoning and the verdict that a caller gets."""
    agent = AgentVersion(id="AGT-1", identifier="a", version=1, created_at=datetime.now(UTC), live_checks=checks)
    plan = GuardPlan(plan_live(agent.live_checks, MODEL, None))
    sent = [] if sent is None else sent

    async def send(message):
        sent.append(message.get("body", b""))

    connection = Connection(id="MOD-1", url="http://127.0.0.1/v1")
    request = TurnRequest("TRN-1", "live", agent, MODEL, connection, "KEY-1", "t", "Hi", parameters={"stream": stream})
    kind = partial(StreamedReply, has_tools=False) if stream else WholeReply
    reply = kind(send, Chat(), ChatWriter("TRN-1", {"model": "a"}), plan, may_pass_on=True)
    guarded = GuardedTurn("default", request, plan)
    await guarded.play(Provider(deltas, in_a_burst), None, admit_all, reply)
    await reply.deliver(CheckedReply.of(guarded.turn, reply.completion, plan))

    events = b"".join(sent).removesuffix(b"data: [DONE]\n\n").splitlines()
    documents = [json.loads(event.removeprefix(b"data: ")) for event in events if event]
    choices = [document["choices"][0] for document in documents]
    said = joined([choice["delta" if stream else "message"] for choice in choices])
    return said["content"], said[REASONING], (choices[-1]["finish_reason"], documents[-1]["runjury"]["blocked_by"])


@st.composite
def model_deltas(draw):
    """An answer and its reasoning, each cut anywhere, and their pieces mixed."""
    texts = st.lists(st.sampled_from(["a", "b", "B", "ab", "1", "11", " ", "\n", "x", "😀"]), max_size=14).map("".join)
    pieces = {}
    for field, text in (("content", draw(texts.filter(str.strip))), (REASONING, draw(texts))):
        cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=10)))
        pieces[field] = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    order = draw(st.permutations([field for field, parts in pieces.items() for _ in parts]))
    return [{field: pieces[field].pop(0)} for field in order]


def before_any_match(text, forbidding):
    return text[: min((found.start() for _, pattern in forbidding if (found := pattern.search(text))), default=None)]


@given(st.lists(st.sampled_from(FORBIDDING), max_size=3, unique_by=id), st.booleans(), st.booleans(), model_deltas())
@example(FORBIDDING[:1], False, False, [{"content": "x a"}, {REASONING: "b a1"}, {"content": "11"}, {REASONING: "1"}])
def test_a_stream_and_a_whole_reply_agree_however_the_text_is_cut_and_no_match_gets_out(
    forbidding, holds_all, in_a_burst, deltas
):
    checks = [*(check for check, _ in forbidding), *([HOLDS_ALL] if holds_all else [])]
    answer, thought = joined(deltas).values()
    broken = [check["name"] for check, pattern in forbidding if pattern.search(answer)]
    broken += ["has-x"] if holds_all and "x" not in answer else []
    harmless = before_any_match(thought, forbidding)

    whole = asyncio.run(served(checks, deltas, stream=False))
    text, reasoning, verdict = asyncio.run(served(checks, deltas, stream=True, in_a_burst=in_a_burst))

    assert verdict == whole[2] == ("content_filter" if broken else "stop", broken)
    assert harmless.startswith(reasoning)
    if broken:
        assert whole[:2] == (WITHHELD, "")
        assert text.endswith(WITHHELD)
        allowed = "" if holds_all else before_any_match(answer, forbidding)
        assert allowed.startswith(text.removesuffix(WITHHELD).removesuffix("\n\n"))
    else:
        assert text == whole[0] == answer
        assert (reasoning, whole[1]) == (thought, thought) if harmless == thought else whole[1] == ""


@pytest.mark.parametrize("chunk", [4, 20_000], ids=["a burst", "one huge chunk"])
def test_the_event_loop_serves_others_while_a_long_answer_is_held_back(chunk):
    answer = "word " * 4000
    deltas = [{"content": answer[start : start + chunk]} for start in range(0, len(answer), chunk)]
    sent = []

    async def words_sent_between_the_turns_of_another_task():
        serving = asyncio.create_task(served([FORBIDDING[0][0]], deltas, stream=True, in_a_burst=True, sent=sent))
        counts = [0]
        while not serving.done():
            await asyncio.sleep(0)
            counts.append(b"".join(sent).count(b"w"))
        assert serving.result()[0] == answer
        return [after - before for before, after in pairwise(counts)]

    assert max(asyncio.run(words_sent_between_the_turns_of_another_task())) < 150
