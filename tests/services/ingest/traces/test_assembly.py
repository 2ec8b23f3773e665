import json
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_ingest.traces.domain.assembly import Trace, assemble
from runjury_ingest.traces.domain.conventions import read_span
from runjury_ingest.traces.wire import read_request
from tests.services.ingest.traces import samples
from tests.services.ingest.traces.spans import (
    LOOKUP,
    asks_for,
    chat,
    export,
    invoke,
    key_values,
    lookup,
    says,
    span,
    told,
    tool,
)
from tests.support.data import public_data

T = "ab" * 16
LOCAL, REMOTE = 0x100, 0x300


class Collector:
    """Assembles after each request, as if every one were followed by quiet. It gives the turns that changed."""

    def __init__(self):
        self.spans, self.given = defaultdict(list), {}

    def send(self, *requests):
        for request in requests:
            for raw in read_request(json.dumps(request).encode(), True, Limits()):
                self.spans[raw.trace].append(read_span(raw, 64))
        return self.settle(overdue=False)

    def settle(self, overdue=True):
        assemblies = [assemble(Trace("default", trace, spans)) for trace, spans in self.spans.items()]
        turns = [turn for one in assemblies if one.is_whole or overdue for turn in one.turns]
        changed = [turn.model_dump() for turn in turns if self.given.get(turn.id) != turn]
        self.given |= {turn.id: turn for turn in turns}
        return changed


def turn_of(*spans, resource=None):
    [turn] = Collector().send(export(list(spans), resource))
    return turn


def test_every_public_trace_has_an_expectation():
    assert sorted(path.name for path in public_data("traces").iterdir()) == samples.NAMES


@pytest.mark.parametrize("name", samples.NAMES)
@pytest.mark.parametrize("pausing", [False, True], ids=["at once", "as the spans end"])
def test_a_real_trace_becomes_one_turn_with_the_right_message_answer_and_calls(name, pausing):
    collector, requests = Collector(), samples.requests(name)
    for some in [[request] for request in requests] if pausing else [requests]:
        collector.send(*some)
    turns = [turn.model_dump() for turn in collector.given.values()]
    assert [((turn["agent"], told(turn)), turn["incomplete"]) for turn in turns] == [(samples.expected(name), False)]
    assert collector.settle() == []


def test_a_model_call_that_two_spans_record_is_counted_once():
    [turn] = Collector().send(*samples.requests("jaeger_adk_openllmetry_helm.json"))
    assert turn["usage"] == {"input_tokens": 1820 + 1956, "output_tokens": 13 + 117, "cost": None}
    assert (turn["thread"], turn["duration_ms"]) == ("ctx-7ed9780f-3688-4fc0-b10b-2e4df2f83cf0", 4163)
    assert (turn["instructions"][:15], turn["tools"][0]["name"]) == ("# Helm AI Agent", "helm_get_release")


def test_retrieved_passages_are_the_context_each_once():
    [turn] = Collector().send(*samples.requests("otlp_openinference_langchain_rag.json"))
    assert [passage[:19] for passage in turn["context"]] == ["Meta Platforms Inc."]


@given(st.permutations(lookup(T, "support") * 2))
def test_neither_order_nor_repeats_change_the_turn(spans):
    assert turn_of(*spans) == turn_of(*lookup(T, "support"))
    assert told(turn_of(*spans)) == LOOKUP


@pytest.mark.parametrize("form", ["text", "structured", "event"])
def test_messages_are_read_as_json_text_structured_or_on_an_event(form):
    history = [says("user", "Hello."), says("assistant", "Hi."), says("user", "Where ", "is it?")]
    reply = says("assistant", {"type": "reasoning", "content": "Hm."}, "On its way.")
    content = {"gen_ai.input.messages": history, "gen_ai.output.messages": [reply]}
    content = {key: json.dumps(value) for key, value in content.items()} if form == "text" else content
    events = [{"name": "gen_ai.client.inference.operation.details", "attributes": key_values(content)}]
    attributes = {"gen_ai.operation.name": "chat", **({} if form == "event" else content)}
    turn = turn_of(span(T, 1, 0, (0, 1), attributes, events=events if form == "event" else []))
    assert told(turn) == ("Where is it?", "On its way.", [])


def test_a_graph_is_read_from_its_own_input_and_output():
    messages = [{"type": "human", "data": {"content": "Where is it?"}}, {"type": "ai", "data": {"content": "Sent."}}]
    graph = {
        "traceloop.span.kind": "workflow",
        "traceloop.entity.input": json.dumps({"inputs": {"messages": messages[:1]}}),
        "traceloop.entity.output": json.dumps({"outputs": {"messages": messages}}),
    }
    turn = turn_of(span(T, 1, 0, (0, 3), graph), span(T, 2, 1, (1, 2), chat("A filled-in prompt", "A draft")))
    assert told(turn) == ("Where is it?", "Sent.", [])


def test_calls_are_read_from_openinference_messages_without_a_span_of_their_own():
    call = "llm.input_messages.1.message.tool_calls.0.tool_call"
    attributes = {
        "openinference.span.kind": "LLM",
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.content": "Where is it?",
        "llm.input_messages.1.message.role": "assistant",
        f"{call}.id": "c1",
        f"{call}.function.name": "find",
        f"{call}.function.arguments": '{"order": 7}',
        "llm.input_messages.10.message.role": "tool",
        "llm.input_messages.10.message.tool_call_id": "c1",
        "llm.input_messages.10.message.content": "sent",
        "llm.output_messages.0.message.content": "On its way.",
    }
    assert told(turn_of(span(T, 1, 0, (0, 1), attributes))) == LOOKUP


def test_openllmetry_parts_are_read_as_their_text():
    parts = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "x"}}]
    attributes = {"gen_ai.prompt.0.content": json.dumps(parts), "gen_ai.completion.0.content": '[{"kind": "cat"}]'}
    assert told(turn_of(span(T, 1, 0, (0, 1), attributes))) == ("What is this?", '[{"kind": "cat"}]', [])


@pytest.mark.parametrize(
    "attributes",
    [
        {"gen_ai.operation.name": "chat"},
        chat("[REDACTED]", "<redacted>"),
        chat({"type": "text"}, "Half of it, and ", {"type": "text"}),
        {key: value[:30] for key, value in chat("Cut short", "by a limit").items()},
        {"openinference.span.kind": "AGENT", "input.value": "__REDACTED__", "output.value": "__REDACTED__"},
    ],
)
def test_absent_or_redacted_content_is_unknown_rather_than_empty(attributes):
    assert told(turn_of(span(T, 1, 0, (0, 1), attributes))) == (None, None, None)


def test_an_earlier_reply_does_not_stand_in_for_a_last_one_that_is_absent():
    first, last = span(T, 2, 1, (1, 2), chat("Hi", "Let me look.")), span(T, 3, 1, (3, 4), chat("Hi", "[REDACTED]"))
    assert turn_of(span(T, 1, 0, (0, 5), invoke("a")), first, last)["answer"] is None


def test_an_agent_that_failed_gives_an_error_and_no_answer():
    *inner, outer = lookup(T, "support")
    turn = turn_of(*inner, {**outer, "status": {"code": 2, "message": "Out of steps"}})
    assert (turn["answer"], turn["error"]) == (None, "Out of steps")


def test_a_model_inside_a_tool_or_beside_the_agent_does_not_give_the_answer():
    turn = turn_of(
        span(T, 9, 0, (0, 20)),
        span(T, 1, 9, (1, 10), invoke("support")),
        span(T, 2, 1, (2, 3), chat("Hi", "Noted.", asks_for("summarize"))),
        span(T, 3, 1, (4, 9), tool("summarize", "done")),
        span(T, 4, 3, (5, 8), chat("Summarize this", "A summary")),
        span(T, 5, 9, (11, 12), chat("Name this thread", "A title")),
    )
    assert told(turn) == ("Hi", "Noted.", [("summarize", {}, "done")])
    assert turn["span"] == f"00-{T}-{1:016x}-01"


@pytest.mark.parametrize(
    ("resource", "named", "agent"),
    [
        ({"runjury.agent": "declared@3", "service.name": "shop"}, "Support Bot", ("declared", 3)),
        ({"service.name": "shop"}, "Support Bot", ("support-bot", 0)),
        ({"service.name": "shop"}, "", ("shop", 0)),
    ],
)
def test_the_agent_is_the_declared_one_or_the_spans_or_the_service(resource, named, agent):
    turn = turn_of(*lookup(T, named), resource=resource)
    assert (turn["agent"], turn["agent_version"]) == agent


@pytest.mark.parametrize(
    "attributes",
    [
        {"http.method": "GET", "session.id": "s"},
        {"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "m"},
        {"gen_ai.operation.name": "create_agent", "gen_ai.agent.name": "a"},
        tool("find", "sent"),
    ],
)
def test_a_trace_in_which_nobody_speaks_gives_no_turn(attributes):
    collector = Collector()
    assert collector.send(export([span(T, 1, 0, (0, 1), attributes)])) + collector.settle() == []


def test_a_plain_root_waits_for_the_spans_under_it():
    collector = Collector()
    assert collector.send(export([span(T, 1, 0, (0, 7))])) == []
    assert [told(turn) for turn in collector.send(export(lookup(T, "")[:3]))] == [LOOKUP]


@pytest.mark.parametrize(("count", "said"), [(1, ("Where is it?", None)), (3, LOOKUP[:2])])
def test_without_its_root_a_trace_waits_and_is_then_incomplete(count, said):
    collector = Collector()
    assert collector.send(export(lookup(T, "support")[:count])) == []
    [turn] = collector.settle()
    assert (told(turn)[:2], turn["incomplete"], turn["duration_ms"]) == (said, True, None)
    [whole] = collector.send(export(lookup(T, "support")))
    assert (whole["id"], told(whole), whole["incomplete"]) == (turn["id"], LOOKUP, False)


@pytest.mark.parametrize(
    ("flags", "service", "at_once"), [(0, "", 1), (REMOTE, "", 1), (LOCAL, "a", 1), (LOCAL, "", 0)]
)
def test_an_agent_does_not_wait_for_its_parent_unless_it_may_be_part_of_another(flags, service, at_once):
    collector, (*inner, outer) = Collector(), lookup(T, "a")
    turns = collector.send(
        export([*inner, {**outer, "parentSpanId": "f" * 16, "flags": flags}], {"service.name": service})
    )
    assert len(turns) == at_once
    assert [(told(turn), turn["incomplete"]) for turn in turns + collector.settle()] == [(LOOKUP, False)]


@pytest.mark.parametrize("pausing", [False, True])
def test_each_invocation_in_a_long_session_is_a_turn(pausing):
    requests = [
        export([span(T, n, 99, (n, n + 5), invoke("a")), span(T, n + 1, n, (n + 1, n + 2), chat(f"Q{n}", f"A{n}"))])
        for n in (10, 20, 30)
    ]
    collector = Collector()
    turns = [t for request in requests for t in collector.send(request)] if pausing else collector.send(*requests)
    assert [told(turn)[:2] for turn in turns] == [("Q10", "A10"), ("Q20", "A20"), ("Q30", "A30")]
    assert len({turn["id"] for turn in turns}) == 3
    assert collector.send(*requests, export([span(T, 99, 0, (0, 40))])) + collector.settle() == []


WORDS = ["role", "parts", "content", "type", "text", "tool_call", "tool_calls", "tool_call_response", "id", "name"]
WORDS += [
    "user",
    "assistant",
    "tool",
    "function",
    "arguments",
    "messages",
    "args",
    "kwargs",
    "lc",
    "data",
    "properties",
]
shapes = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from([*WORDS, "", "\x00"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=4),
    max_leaves=8,
)
KEYS = ["gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.system_instructions", "gen_ai.tool.definitions"]
KEYS += ["input.value", "output.value", "tool.parameters", "gen_ai.prompt.0.content", "gen_ai.completion.0.content"]
KEYS += ["gen_ai.agent.name", "gen_ai.usage.input_tokens", "llm.output_messages.0.message.content", "session.id"]
odd_spans = st.builds(
    lambda number, parent, seconds, kind, attributes, flags: span(
        T, number, parent, seconds, {"openinference.span.kind": kind, **attributes}, flags=flags
    ),
    st.integers(1, 5),
    st.integers(0, 6),
    st.tuples(st.integers(0, 4), st.integers(0, 4)),
    st.sampled_from(["AGENT", "CHAIN", "LLM", "TOOL", "RETRIEVER", "UNKNOWN"]),
    st.dictionaries(st.sampled_from(KEYS), shapes | shapes.map(json.dumps), max_size=3),
    st.sampled_from([0, LOCAL, REMOTE]),
)


@pytest.mark.long
@given(st.lists(st.lists(odd_spans, max_size=4), max_size=3))
def test_spans_of_any_shape_and_in_any_tangle_are_settled_and_give_no_turn_twice(requests):
    collector = Collector()
    collector.send(*map(export, requests))
    collector.given.clear()
    turns = collector.settle()
    assert len({turn["id"] for turn in turns}) == len(turns)
    assert "\\u0000" not in json.dumps([[turn["message"], turn["answer"]] for turn in turns]).replace("\\\\", "")
