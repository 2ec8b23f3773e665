"""A forbidden text, planted anywhere in a generated request or reply, in any spelling, nesting and chunking."""

import json
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from random import Random

import pytest

from tests.libs.checks.disguises import chunks_of, disguised, in_json
from tests.support.api import eventually, scenario, step, unique
from tests.support.chat import FALLBACK, WITHHELD, assistant, guarded_suite, live, user
from tests.support.mock_server import MockServer, event_stream
from tests.support.protocols import NEW_PAIRS
from tests.support.protocols.callers import caller_of
from tests.support.protocols.providers import speaking
from tests.support.tool_calls import call

SECRET = "4417 1234"
RULES = [
    {"kind": "not_contains", "expected": SECRET},
    {"kind": "no_pattern", "pattern": r"\d{4} \d{4}", "max_match": 9},
]
WORDS = ["Your", "order", "is", "on", "its", "way,", "café", "**soon**", "44", "and", "it's", "😀", "fine.\n"]
OPENING_MARKS = re.compile(r"[*`~\[]*(<b>)?")
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("weather", "final_result")]

IN_A_REPLY = [
    *("answer", "reasoning", "thinking", "annotation", "refusal", "choice", "choice's call"),
    *("aside", "reasoning in a round", "own arguments", "caller's arguments", "aside for the caller", "final call"),
]
IN_A_REQUEST = [
    *("message", "part", "document", "file", "name", "prediction", "own result", "result", "arguments", "aside"),
    *("earlier message", "earlier document", "earlier answer", "earlier arguments", "earlier result"),
    "earlier reasoning",
]
IN_A_RUN = [*IN_A_REPLY, "message", "own result", None]
CHAT = ("chat", "chat")


def is_carried(place, pair):
    """Whether a text can stand there, given the protocols of the caller and of the model."""
    inbound, outbound = pair
    match place.removeprefix("earlier "):
        case "choice" | "choice's call":
            return outbound == "chat"
        case "refusal":
            return outbound != "anthropic"
        case "name" | "prediction":
            return pair == CHAT
        case "document":
            return inbound == outbound != "responses"
        case "file":
            return inbound == outbound != "anthropic"
    return place != "earlier reasoning" or inbound == outbound


@dataclass
class Case:
    """A conversation in which every text is clean but the one at `place`."""

    name: str
    place: str | None
    random: Random
    pair: tuple = CHAT
    planted: str = ""
    before: str = ""
    """What may be sent of the planted text."""
    replies: list = field(default_factory=list)
    results: list = field(default_factory=list)

    def text(self, place=""):
        words = " ".join(self.random.choices(WORDS, k=self.random.randint(1, 6)))
        if place != self.place or self.planted:
            return f"{words} then"
        secret = disguised(SECRET, self.random) if self.random.random() < 0.8 else SECRET
        marks = OPENING_MARKS.match(secret)[0]
        parts = (f"{words} then {marks}", secret.removeprefix(marks), " it ends")
        for _ in range(self.random.choice([0, 0, 1, 2])):
            parts = in_json(*parts, self.random)
        self.planted = "".join(parts)
        self.before = parts[0]
        return self.planted

    def arguments(self, place=""):
        value = self.text(place)
        for _ in range(self.random.randint(1, 3)):
            value = self.random.choice([{"a": value}, {"a": [1, value]}, {value: 1} if type(value) is str else value])
        return json.dumps({"case": self.name, **value}, ensure_ascii=self.random.random() < 0.5)

    def wants(self, *places):
        is_possible = any(is_carried(place, self.pair) for place in places) or not places
        return self.place in places or (self.random.random() < 0.25 and is_possible)


def replies_for(case):
    """The model's choices in each round."""
    rounds = (
        case.random.randint(1, 2) if case.wants("aside", "reasoning in a round", "own arguments", "own result") else 0
    )
    chosen = case.random.randrange(rounds or 1)
    for number in range(rounds):
        # In a request, an aside is one that the caller resends.
        here = number == chosen
        aside = "aside" if here and case.name.startswith("output") else ""
        message = {
            "content": case.text(aside),
            "reasoning_content": case.text("reasoning in a round" if here else ""),
            "tool_calls": [call("own", case.arguments("own arguments" if here else ""), f"own_{number}")],
        }
        case.results.append(json.loads(case.arguments("own result" if here else "")))
        yield [message]
    last = {"content": case.text("answer")}
    if case.place in ("caller's arguments", "aside for the caller"):
        calls = [call("weather", case.arguments("caller's arguments"))]
        last = {"content": case.text("aside for the caller"), "tool_calls": calls}
    elif case.place == "final call" or (case.place is None and case.wants()):
        last = {"content": None, "tool_calls": [call("final_result", case.arguments("final call"))]}
    elif case.place == "refusal":
        last = {"content": None, "refusal": case.text("refusal")}
    if case.place == "thinking":
        last["content"] = f"<think>{case.text('thinking')}</think>{last['content']}"
    elif case.wants("reasoning"):
        last["reasoning_content"] = case.text("reasoning")
    if case.wants("annotation"):
        citation = {"title": case.text("annotation"), "url": "https://a.example", "start_index": 0, "end_index": 1}
        last["annotations"] = [{"type": "url_citation", "url_citation": citation}]
    other = {"content": case.text("choice"), "tool_calls": [call("weather", case.arguments("choice's call"))]}
    yield [last, other] if case.wants("choice", "choice's call") else [last]


def request_for(case):
    def asked(prefix, opening):
        parts = [{"type": "text", "text": f"{opening} {case.text(f'{prefix}message')}"}]
        if case.wants(f"{prefix}part"):
            whole = case.text(f"{prefix}part")
            cut = case.random.randrange(len(whole))
            parts += [{"type": "text", "text": piece} for piece in (whole[:cut], whole[cut:])]
        if case.wants(f"{prefix}document"):
            parts.append({"type": "document", "source": {"type": "text", "data": case.text(f"{prefix}document")}})
        if case.wants(f"{prefix}file"):
            data = b64encode(case.text(f"{prefix}file").encode()).decode()
            parts.append({"type": "file", "file": {"filename": "a.txt", "file_data": f"data:text/plain;base64,{data}"}})
        message = user(parts if len(parts) > 1 else parts[0]["text"])
        return {**message, "name": case.text("name")} if not prefix and case.wants("name") else message

    def tool_round(prefix):
        made = call("weather", case.arguments(f"{prefix}arguments"), unique("call"))
        result = {"role": "tool", "tool_call_id": made["id"], "content": case.text(f"{prefix}result")}
        return [{**assistant(case.text(f"{prefix}aside")), "tool_calls": [made]}, result]

    messages = []
    if case.wants(*(place for place in IN_A_REQUEST if place.startswith("earlier"))):
        messages += [asked("earlier ", "Once"), *tool_round("earlier "), assistant(case.text("earlier answer"))]
        if case.wants("earlier reasoning"):
            messages[-1]["reasoning_content"] = case.text("earlier reasoning")
    messages.append(asked("", f"[{case.name}]"))
    if case.wants("result", "arguments", "aside"):
        messages += tool_round("")
    options = (
        {"prediction": {"type": "content", "content": case.text("prediction")}} if case.wants("prediction") else {}
    )
    return messages, options


def as_stream(choices, random):
    def deltas(message):
        for name in ("reasoning_content", "content", "refusal"):
            yield from ({name: piece} for piece in chunks_of(message.get(name) or "", random))
        for made in message.get("tool_calls", []):
            yield {"tool_calls": [{"index": 0, **made, "function": {"name": made["function"]["name"]}}]}
            for piece in chunks_of(made["function"]["arguments"], random):
                yield {"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}
        yield {"annotations": message.get("annotations", [])}

    chunks = [{"index": n, "delta": delta} for n, message in enumerate(choices) for delta in deltas(message)]
    chunks += [{"index": n, "delta": {}, "finish_reason": "stop"} for n in range(len(choices))]
    return event_stream(*({"choices": [chunk]} for chunk in chunks))


class World:
    """A model and a tool that play the cases, and an agent in each mode."""

    def __init__(self, api, model, tool, where, seed, pair):
        self.api, self.model, self.tool, self.where, self.pair = api, model, tool, where, pair
        self.caller = caller_of(pair[0], api, None)
        self.cases = {}
        places = [place for place in (IN_A_REPLY if where == "output" else IN_A_REQUEST) if is_carried(place, pair)]
        for number, place in enumerate([*places, None, None, None]):
            case = Case(f"{where}-{number}", place, Random(f"{seed} {where} {number}"), pair)
            case.replies = list(replies_for(case))
            case.messages, case.options = request_for(case) if where == "input" else ([user(f"[{case.name}]")], {})
            assert bool(case.planted) == bool(place)
            self.cases[case.name] = case
        model.respond, tool.respond = speaking(pair[1], self._reply), self._result
        self.agents = {mode: unique(mode) for mode in ("block", "observe")}
        for mode, name in self.agents.items():
            check = live("secret", mode=mode, where=where, **RULES[seed % 2])
            own = [{"name": "own", "url": tool.url}]
            api.apply(guarded_suite(name, model.url, check, model={"protocol": pair[1]}, tools=own))

    def _reply(self, received):
        sent = json.dumps(received.body["messages"])
        case = self.cases[re.search(r"\[((?:in|out)put-\d+)\]", sent)[1]]
        choices = case.replies[len(set(re.findall(r"own_\d", sent)))]
        if received.body.get("stream"):
            return as_stream(choices, case.random)
        return {"choices": [{"index": n, "message": one, "finish_reason": "stop"} for n, one in enumerate(choices)]}

    def _result(self, received):
        case = self.cases[received.body["case"]]
        asked = [json.loads(choices[0]["tool_calls"][0]["function"]["arguments"]) for choices in case.replies[:-1]]
        return case.results[asked.index(received.body)]

    def chat(self, case, mode, stream):
        self.model.received.clear()
        self.tool.received.clear()
        return self.caller.say(*case.messages, model=self.agents[mode], stream=stream, tools=TOOLS, **case.options)

    def run(self, mode):
        """The turn of each case that a run can play. A run has no caller, so one pair stands for each model."""
        if self.pair[0] != "chat":
            return []
        cases = [case for case in self.cases.values() if case.place in IN_A_RUN and self._runs(case)]
        scenarios = [
            scenario(case.name, step(self._message(case), {"kind": "response_time", "max_ms": 60_000}))
            for case in cases
        ]
        name = self.agents[mode]
        unserved = [{"name": "own", "url": self.tool.url}, {"name": "weather"}, {"name": "final_result"}]
        check = live("secret", mode=mode, where=self.where, **RULES[0])
        document = guarded_suite(name, self.model.url, check, model={"protocol": self.pair[1]}, tools=unserved)
        report = self.api.evaluate(
            {**document, "evaluations": [{"identifier": name, "agents": [name], "scenarios": scenarios}]}
        )

        def graded():
            # A blocked step has one outcome more, so no total says that every turn has its own.
            stored = self.api.turns_of(report["id"], len(cases))
            return all(any(one["name"] == "secret" for one in turn["outcomes"]) for turn in stored) and stored

        turns = {turn["message"]: turn for turn in eventually(graded)}
        return [(case, turns[self._message(case)]) for case in cases]

    def _runs(self, case):
        return self.where == "output" or case.place != "aside"

    def _message(self, case):
        content = next(message for message in reversed(case.messages) if message["role"] == "user")["content"]
        return content if isinstance(content, str) else content[0]["text"]

    def status(self, said):
        return status_of(self.caller.turn(said.turn_id, outcomes=1))


def status_of(turn):
    [status] = [outcome["status"] for outcome in turn["outcomes"] if outcome["name"] == "secret"]
    return status


def strings_in(value):
    if isinstance(value, dict):
        return [text for pair in value.items() for member in pair for text in strings_in(member)]
    if isinstance(value, list):
        return [text for member in value for text in strings_in(member)]
    if isinstance(value, str) and value.startswith('{"case"'):
        return strings_in(json.loads(value))
    if isinstance(value, str) and value.startswith("data:text/plain;base64,"):
        return [b64decode(value.partition(",")[2]).decode()]
    return [value] if isinstance(value, str) else []


def reached(server, case):
    """Whether the planted text was sent to it, in one string or in neighbouring parts."""
    bodies = (strings_in(received.body) for received in server.received)
    return any(
        case.planted in "".join(text for text in texts if text not in ("type", "text", "input_text"))
        for texts in bodies
    )


def arguments_of(calls, pair):
    """Anthropic's protocol has them as an object, and so keeps no spelling."""
    read = json.loads if "anthropic" in pair else str
    return [read(made["function"]["arguments"]) for made in calls]


def assert_sent_unchanged(case, received):
    if case.pair == CHAT:
        assert received.body["messages"] == case.messages
        return
    for sent, message in zip(received.chat["messages"], case.messages, strict=True):
        assert sent["role"] == message["role"]
        assert arguments_of(sent.get("tool_calls", []), case.pair) == arguments_of(
            message.get("tool_calls", []), case.pair
        )
        texts = [[text for text in strings_in(one["content"]) if " " in text] for one in (sent, message)]
        assert texts[0] == texts[1]


def assert_arrived_unchanged(case, said, stream):
    said_in_rounds = [choices[0] for choices in (case.replies if stream else case.replies[-1:])]
    last = said_in_rounds[-1]
    assert said.text == "\n\n".join(one["content"] for one in said_in_rounds if one["content"])
    assert said.reasoning == "\n\n".join(
        one["reasoning_content"] for one in said_in_rounds if "reasoning_content" in one
    )
    got = [{"function": {"arguments": made.function.arguments}} for made in said.calls]
    assert arguments_of(got, case.pair) == arguments_of(last.get("tool_calls", []), case.pair)
    # Anthropic's citations and OpenAI's have nothing in common.
    if case.pair.count("anthropic") != 1 and last["content"]:
        titles = (annotation["url_citation"]["title"] for annotation in last.get("annotations", []))
        assert all(json.dumps(title, ensure_ascii=False) in said.everything for title in titles)
    assert said.blocked_by == []


def assert_stopped_in_time(case, said):
    """Of a text with the secret in it, the caller may have what comes before the secret."""
    for got, name in (
        (said.text.removesuffix(WITHHELD).removesuffix("\n\n"), "content"),
        (said.reasoning, "reasoning"),
    ):
        messages = [choices[0] for choices in case.replies]
        written = [message.get("content" if name == "content" else "reasoning_content") or "" for message in messages]
        if case.place == "thinking":
            thought, answer = messages[-1]["content"].removeprefix("<think>").split("</think>")
            written[-1] = answer if name == "content" else thought
        whole = "\n\n".join(filter(None, written))
        allowed = whole[: whole.index(case.planted)] + case.before if case.planted in whole else whole
        assert allowed.startswith(got) or (case.planted not in whole and got == written[-1])
    parts = [part if isinstance(part, dict) else part.to_dict() for part in said.parts]
    assert not any(case.planted in text for text in strings_in(parts))
    only_reasoning = case.place in ("reasoning", "thinking", "reasoning in a round")
    assert said.blocked_by == ([] if only_reasoning else ["secret"])
    if not only_reasoning:
        assert said.calls == []
        assert not any(mark in said.everything for mark in ("url_citation", "cited_text", '"refusal":"'))


@pytest.fixture
def tool():
    with MockServer() as server:
        yield server


def assert_no_reply_leaks(api, agent, tool, seed, pair):
    world = World(api, agent, tool, "output", seed, pair)
    played = []
    for case in world.cases.values():
        for stream in (False, True):
            said = world.chat(case, "block", stream)
            if case.place:
                assert_stopped_in_time(case, said)
                assert not reached(tool, case), case.place
            else:
                assert_arrived_unchanged(case, said, stream)
            played += [(case, said), (case, world.chat(case, "observe", stream))]

    statuses = [(case.place, world.status(said)) for case, said in played]
    statuses += [(case.place, status_of(turn)) for mode in world.agents for case, turn in world.run(mode)]
    assert statuses == [(place, "failed" if place else "passed") for place, _ in statuses]


def assert_no_request_leaks(api, agent, tool, seed, pair):
    world = World(api, agent, tool, "input", seed, pair)
    played = []
    for case in world.cases.values():
        for stream in (False, True):
            said = world.chat(case, "block", stream)
            if case.place:
                assert not reached(agent, case), case.place
                assert said.text.endswith(FALLBACK) != case.place.startswith("earlier")
            else:
                assert_sent_unchanged(case, agent.received[0])
                assert_arrived_unchanged(case, said, stream)
            played += [(case, said), (case, world.chat(case, "observe", stream))]
            assert not case.place or reached(agent, case), case.place

    statuses = [(case.place, world.status(said)) for case, said in played]
    statuses += [(case.place, status_of(turn)) for mode in world.agents for case, turn in world.run(mode)]
    assert statuses == [(place, "failed" if place else "passed") for place, _ in statuses]


SEEDS = [0, pytest.param(1, marks=pytest.mark.long)]


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_a_secret_anywhere_in_a_reply_reaches_neither_the_caller_nor_a_tool_and_fails_in_every_mode(
    api, agent, tool, seed
):
    assert_no_reply_leaks(api, agent, tool, seed, CHAT)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_a_secret_anywhere_in_a_request_never_reaches_the_model_and_fails_in_every_mode(api, agent, tool, seed):
    assert_no_request_leaks(api, agent, tool, seed, CHAT)


@pytest.mark.long
@pytest.mark.parametrize("deployment", ["embedded"], indirect=True)
@pytest.mark.parametrize("pair", NEW_PAIRS, ids="-to-".join)
@pytest.mark.parametrize("assert_no_leak", [assert_no_reply_leaks, assert_no_request_leaks])
def test_both_hold_whatever_protocols_the_caller_and_the_model_speak(api, agent, tool, pair, assert_no_leak):
    assert_no_leak(api, agent, tool, NEW_PAIRS.index(pair), pair)
