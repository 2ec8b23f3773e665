"""Every limit, with each input in which too much can come."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from runjury_base.limits import Limits
from tests.e2e.limits.bodies import (
    MARK,
    around,
    arrays,
    export,
    gzipped,
    in_pieces,
    many,
    nested,
    pattern_of,
    row,
    span,
    text,
    workbook,
)
from tests.e2e.limits.caps import MIB

DEFAULTS = Limits()
GZIP, JSON, PROTOBUF = (
    {"content-encoding": "gzip"},
    {"content-type": "application/json"},
    {"content-type": "application/x-protobuf"},
)
APPLY, CHAT, EVENTS, TRACES, TRY = (
    "/v1/apply",
    "/v1/chat/completions",
    "/v1/events/turns",
    "/v1/traces",
    "/v1/checks/try",
)
PRIVATE = "/v1/runs/private"
SCENARIOS, IMPORT = "/v1/evaluations/stored/scenarios", "/v1/evaluations/stored/test-set/import?mode=replace"
STEP, CASE, CHECK = {"message": "a"}, {"question": "a"}, {"kind": "polite_tone"}
SCENARIO = {"title": "a", "steps": [STEP]}
AGENT = {"agents": [{"identifier": MARK}]}


@dataclass
class Input:
    limit: str
    name: str
    path: str
    body: Callable
    """Of a request with that much of what is limited."""
    far: int | None = None
    """How much is far too much."""
    status: int = 422
    far_status: int | None = None
    headers: dict = field(default_factory=dict)
    margin: int | None = 0
    """What Runjury adds to the input before it measures. None if only `far` can be sent."""
    replied: bool = False
    """The body is what the agent answers, and the path is that agent."""

    def __str__(self):
        return f"{self.limit} by {self.name}"

    @property
    def most(self):
        return getattr(DEFAULTS, self.limit)


def evaluation(**fields):
    return {"evaluations": [{"identifier": MARK, "agents": ["model"], **fields}]}


def event(**data):
    turn = {"agent": "model", "message": MARK, "answer": "a", **data}
    return {"specversion": "1.0", "type": "runjury.turn.completed.v1", "source": "s", "id": "1", "data": turn}


def chat(content=MARK, **parameters):
    return {"model": "model", "messages": [{"role": "user", "content": content}], **parameters}


def scenarios(count):
    return around(evaluation(scenarios=...), many(SCENARIO, count))


def steps(count):
    return around({"title": MARK, "steps": ...}, many(STEP, count))


def checks(count):
    return around({"title": MARK, "steps": [STEP | {"checks": ...}]}, many(CHECK, count))


def cases(count):
    return around(evaluation(test_set={"cases": ...}), many(CASE, count))


def in_a_run(suite):
    """From what makes a suite, what makes the request for its private run."""
    return lambda amount: around({"suite": ..., "filter": MARK, "release": MARK}, suite(amount))


def named(field, item, count):
    """An agent with a list whose members need names of their own."""
    listed = [item | {"name": f"n{number}"} for number in range(count)]
    return json.dumps({"identifier": f"{MARK}-{field}", "model": "model", field: listed})


def live_checks(count):
    if count < 100:
        return named("live_checks", CHECK | {"mode": "review"}, count)
    return around({"identifier": MARK, "live_checks": ...}, many(CHECK, count))


def deep_model(levels):
    model = {"identifier": MARK, "base_url": "http://127.0.0.1:1", "name": "a", "parameters": {"a": ...}}
    return around({"models": [model]}, nested(levels - 4))


def with_pattern(pattern):
    step = STEP | {"checks": [{"kind": "matches_pattern", "pattern": pattern}]}
    return json.dumps(evaluation(scenarios=[{"title": "a", "steps": [step]}]))


def with_large_patterns(count):
    """That many scenarios, each as full of them as it may be."""
    step = STEP | {"checks": [{"kind": "matches_pattern", "pattern": r"\pL{1000}"}] * 16}
    return json.dumps(evaluation(scenarios=[{"title": "a", "steps": [step] * 32}] * count))


def tried(pattern):
    return json.dumps({"text": "a", "check": {"kind": "matches_pattern", "pattern": pattern}})


def csv(questions):
    return f"question\n{questions}\n"


TOOL = {"description": "a", "result": "a"}
REPLY = {"answer": "a", "choices": [{"message": {"content": "a"}}]}

# fmt: off
INPUTS = [
    Input("max_scenarios", "apply", APPLY, scenarios, 800_000),
    Input("max_scenarios", "a private run", PRIVATE, in_a_run(scenarios), 800_000),
    Input("max_steps", "a scenario", SCENARIOS, steps, 100_000),
    Input("max_checks", "a scenario", SCENARIOS, checks, 1_400_000),
    Input("max_live_checks", "an agent", "/v1/agents", live_checks, 1_400_000),
    Input("max_tools", "an agent", "/v1/agents", lambda n: named("tools", TOOL, n)),
    Input("max_repeats", "a run", "/v1/evaluations/small/runs", lambda n: json.dumps({"repeats": n, "release": MARK}),
          2**31 - 1),

    Input("max_cases", "apply", APPLY, cases, 1_900_000),
    Input("max_cases", "a private run", PRIVATE, in_a_run(cases), 1_900_000, margin=None),
    Input("max_cases", "an unsaved run", "/v1/runs", lambda n: around({"name": MARK, "cases": ...}, many(CASE, n)),
          100_000, margin=None),
    Input("max_cases", "CSV", IMPORT, lambda n: csv(MARK + "\na" * (n - 1)), 16_000_000),
    Input("max_cases", "xlsx", IMPORT, lambda n: workbook(row(MARK) + row("a") * (n - 1)), 600_000),
    Input("max_cases", "a JSON file", IMPORT, lambda n: around({"cases": ...}, many({}, n)), 11_000_000, margin=None),

    Input("max_text_characters", "a scenario", SCENARIOS,
          lambda n: around({"title": "a", "steps": [{"message": ...}]}, text(n)), 31 * MIB),
    Input("max_text_characters", "CSV", IMPORT, lambda n: csv(MARK.ljust(n, "a"))),
    Input("max_text_characters", "chat", CHAT, lambda n: around(chat(...), text(n)), 31 * MIB, 400),
    Input("max_text_characters", "an event's message", EVENTS,
          lambda n: around(event(message=...), text(n)), None, 202),
    Input("max_text_characters", "an event's answer", EVENTS, lambda n: around(event(answer=...), text(n)), None, 202),

    Input("max_event_bytes", "an event", EVENTS, lambda n: around(event(instructions=...), text(n)), 31 * MIB, 202,
          margin=2000),
    Input("max_event_bytes", "tool calls", EVENTS, lambda n: around(event(tool_calls=...), many({"name": "a"}, n)),
          100_000, 202, margin=None),
    Input("max_request_events", "events", EVENTS, lambda n: many(event() if n < 2000 else {}, n), 11_000_000),
    Input("max_trace_spans", "protobuf", TRACES, lambda n: export(b"".join(map(span, range(1, n + 1)))), None, 200,
          headers=PROTOBUF),

    Input("max_body_bytes", "apply", APPLY, lambda n: json.dumps(AGENT).ljust(n), None, 413),
    Input("max_body_bytes", "chunks", APPLY, lambda n: in_pieces(AGENT, n), 64 * MIB, 413),
    Input("max_body_bytes", "gzip", APPLY, lambda n: gzipped(AGENT, n), 8192 * MIB, 413, headers=GZIP),
    Input("max_body_bytes", "chat", CHAT, lambda n: gzipped(chat(), n), 8192 * MIB, 413, headers=GZIP, margin=None),
    Input("max_body_bytes", "OTLP", TRACES,
          lambda n: gzipped({}, n), 8192 * MIB, 413, headers=GZIP | JSON, margin=None),
    Input("max_body_bytes", "xlsx", IMPORT, lambda n: workbook(row(MARK), n)),
    Input("max_body_bytes", "a reply", "model", lambda n: json.dumps(REPLY).ljust(n).encode(), None, 502, replied=True),
    Input("max_body_bytes", "a gzipped reply", "endpoint", lambda n: gzipped(REPLY, n), 1000 * MIB, 502, headers=GZIP,
          margin=None, replied=True),
    Input("max_body_bytes", "values", EVENTS, lambda n: around(event(metadata={"a": ...}), many({}, n)),
          11_000_000, 413, margin=None),
    Input("max_body_bytes", "a reply's values", "model", lambda n: around({"choices": ...}, many({}, n)),
          11_000_000, 502, margin=None, replied=True),
    Input("max_body_bytes", "protobuf's fields", TRACES, lambda n: export(b"\x12\x00" * n), 16_000_000, 413,
          headers=PROTOBUF, margin=None),
    Input("max_body_bytes", "protobuf's spans", TRACES, lambda n: export(b"\x12\x00" * n), 500_000, 413,
          headers=PROTOBUF, margin=None),
    Input("max_body_bytes", "JSON's spans", TRACES,
          lambda n: around({"resourceSpans": [{"scopeSpans": [{"spans": ...}]}]}, many({}, n)), 200_000, 413,
          headers=JSON, margin=None),

    Input("max_depth", "apply", APPLY, deep_model, 16_000_000),
    Input("max_depth", "a private run", PRIVATE, in_a_run(deep_model), 16_000_000, margin=None),
    Input("max_depth", "chat", CHAT, lambda n: around(chat(a=...), nested(n - 1)), 1_000_000, 400),
    Input("max_depth", "an event", EVENTS, lambda n: around(event(metadata={"a": ...}), nested(n - 3)), 1_000_000,
          202, 422),
    Input("max_depth", "OTLP's JSON", TRACES,
          lambda n: around({"a": ...}, nested(n - 1)), 1_000_000, 400, headers=JSON),
    Input("max_depth", "protobuf", TRACES, lambda n: export(span(1, arrays(n))), 2000, 400, headers=PROTOBUF,
          margin=None),
    Input("max_depth", "a JSON file", IMPORT, lambda n: around({"question": MARK, "a": ...}, nested(n - 1)), 1_000_000),
    Input("max_depth", "xlsx", IMPORT, lambda n: workbook("<a>" * n), 1_000_000, margin=None),
    Input("max_depth", "an endpoint's reply", "endpoint", lambda n: around(REPLY | {"a": ...}, nested(n - 1)),
          1_000_000, 502, replied=True),
    Input("max_depth", "a model's reply", "model", nested, 1_000_000, 502, margin=None, replied=True),

    Input("max_pattern_characters", "apply", APPLY, lambda n: with_pattern("a" * n), MIB),
    Input("max_pattern_characters", "a try", TRY, lambda n: tried("a" * n)),
    Input("max_pattern_program", "apply", APPLY, lambda n: with_pattern(pattern_of(n)), 140_000),
    Input("max_pattern_program", "a private run", PRIVATE, in_a_run(lambda n: with_large_patterns(n).encode()), 32,
          margin=None),
    Input("max_pattern_program", "a try", TRY, lambda n: tried(r"\pL{1000}" * n), 100, margin=None),
    Input("max_pattern_program", "many checks", APPLY, with_large_patterns, 32, margin=None),
]
# fmt: on
