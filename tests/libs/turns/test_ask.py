import pytest
from opentelemetry.sdk.trace import TracerProvider

from runjury_contracts.turns.turns import Turn
from tests.libs.turns.agents import take
from tests.support.mock_server import completion

pytestmark = pytest.mark.parametrize("agent", [{"model": "main"}, {"endpoint": {}}], ids=["model", "endpoint"])


@pytest.fixture(autouse=True)
def answer_as_either_form(server):
    server.respond = lambda received: {**completion("Here."), "answer": "Here."}


async def test_a_turn_records_who_asked_what_and_survives_an_event(server, outbound, agent):
    turn = await take(outbound, server.url, agent, user="ann", release="abc")
    assert (turn.id, turn.origin, turn.agent, turn.agent_version) == ("TRN-1", "run", "support", 3)
    assert (turn.key, turn.thread, turn.user, turn.release) == ("KEY-1", "THR-1", "ann", "abc")
    assert (turn.message, turn.answer, turn.error) == ("Where is it?", "Here.", None)
    assert turn.duration_ms is not None
    assert Turn.model_validate_json(turn.model_dump_json()) == turn


async def test_a_call_carries_its_turn_and_any_run_and_trace(server, outbound, agent):
    await take(outbound, server.url, agent)
    with TracerProvider().get_tracer("test").start_as_current_span("step") as span:
        await take(outbound, server.url, agent, run="RUN-1")
    plain, traced = (received.headers for received in server.received)
    assert [plain.get(name) for name in ("Idempotency-Key", "Runjury-Run", "traceparent")] == ["TRN-1", None, None]
    assert traced["Runjury-Run"] == "RUN-1"
    assert traced["traceparent"].startswith(f"00-{span.context.trace_id:032x}-{span.context.span_id:016x}-")


async def test_a_value_that_is_not_allowed_fails_the_turn_before_any_call(server, outbound, agent):
    variables = [{"name": "plan", "type": "choice", "choices": ["free", "pro"]}]
    turn = await take(outbound, server.url, {**agent, "variables": variables}, values={"plan": "gold"})
    assert (turn.answer, turn.error) == (None, "The variable 'plan' must be one of 'free', 'pro'")
    assert server.received == []


async def test_what_admit_raises_is_not_taken_for_the_agents_fault(server, outbound, agent):
    async def refuse():
        raise ValueError("revoked")

    with pytest.raises(ValueError, match="revoked"):
        await take(outbound, server.url, agent, admit=refuse)


async def test_an_echoed_secret_is_nowhere_in_the_turn(server, outbound, agent):
    server.respond = lambda received: {"error": f"Bad key {received.headers['X-Key']}"}
    turn = await take(outbound, server.url, agent, secrets={"X-Key": "hush-hush"})
    assert "Bad key [redacted]" in turn.error
    assert "hush" not in turn.model_dump_json()
