"""Clients that keep every way into Runjury busy, do as the manual says after a failure, and write the ledger."""

import json
import random
import threading
import time
import uuid
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import httpx

from tests.faults.backlog import TURN_TOPICS
from tests.faults.drill.ledger import ALERTING, STEPS
from tests.faults.drill.traps import PATIENCE
from tests.services.console.crawling import signed_in
from tests.services.ingest.publishing import event, producer, topic_of
from tests.services.ingest.traces import spans
from tests.support.api import NO_TLS, eventually
from tests.support.chat import WITHHELD, user

LONGEST_SECONDS = 7200
BATCH_TURNS = 500
SECONDS_BEHIND = 5
"""Batches wait while the services are further behind, or every fault would wait for the backlog."""
TRACES_BEFORE_A_LATE_SPAN = 5
BAD = [None, b"\xff\xfe", b'{"specversion": "1.0"', b"[]", event("kafka", answer=None), event("nobody")]
BAD_RECORD = b'{"not": "a turn"}'


class Load:
    """Runs inside `with`. Leaving waits until all that was published is acknowledged.

    Batches are published at full speed until the ledger has `turns_wanted`, and a tenth as large beyond that.
    The other clients pause `slower` times as long as usual.
    """

    def __init__(self, cluster, ledger, kafka_batch, slower=1):
        self._cluster, self._ledger, self._kafka_batch = cluster, ledger, kafka_batch
        self._draw, self._earlier, self._failures = random.Random(3), {}, []
        self.refused_turns, self.pages, self._traced = [], 0, []
        self._slower = slower
        self.turns_wanted = 0
        self._counts = deque([(time.monotonic(), 0)])
        """When the services had counted how many turns."""
        # A connection for each request, so that both replicas get their share.
        headers = {"Authorization": f"Bearer {cluster.api.key}", "Connection": "close"}
        self._http = httpx.Client(base_url=cluster.url, headers=headers, timeout=PATIENCE, verify=NO_TLS)
        self._producer = producer(cluster, **{"enable.idempotence": True, "compression.type": "lz4", "log_level": 0})
        self._browser = signed_in(cluster.balancers["console"], SimpleNamespace(identifier="default"))
        self._browser.headers["Connection"] = "close"

    def __enter__(self):
        pauses = {
            partial(self._chat, stream=False): 0.25,
            partial(self._chat, stream=True): 0.25,
            self._publish_by_http: 0.5,
            self._publish_by_kafka: 0.25,
            self._publish_a_trace: 0.7,
            self._start_a_run: 1.5,
            self._read_a_page: 1,
        }
        pauses = {act: pause * self._slower for act, pause in pauses.items()} | {self._publish_batches: 0.1}
        self._stopping, self._threads = threading.Event(), ThreadPoolExecutor(len(pauses))
        self._clients = [self._threads.submit(self._repeat, act, pause) for act, pause in pauses.items()]
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        if exception[0]:
            # A client that insists then fails, rather than outlive the test.
            self._http.close()
            return
        for client in self._clients:
            client.result()
        assert (self._producer.flush(PATIENCE), self._failures) == (0, [])

    def set_off_an_alert(self):
        agent = f"failing-{len(self._ledger.alerts)}"
        _insist(self._cluster.api.http, "/v1/apply", {"agents": [{"identifier": agent, "live_checks": ALERTING}]})
        turns = [self._ledger.new_turn(agent, leaks=number >= 35) for number in range(50)]
        self._ledger.alerts.append(agent)
        self._post(turns)

    def plant_bad_records(self):
        for name in TURN_TOPICS:
            topic = f"{self._cluster.topic_prefix}.{name}"
            self._produce(topic, BAD_RECORD, lambda record: self._ledger.planted.append(_origin(record)))

    def _repeat(self, act, pause):
        """Slow replies slow the client a little, or a busy machine would never catch up."""
        end, took = time.monotonic() + LONGEST_SECONDS, 0
        while not self._stopping.wait(pause * (1 + 2 * min(took, 1))) and (began := time.monotonic()) < end:
            try:
                act()
            except Exception as error:
                self._ledger.mishaps.append(f"A client: {error!r}")
            took = time.monotonic() - began

    def _chat(self, stream):
        """It is not sent again: a second request would be a second turn."""
        sent = self._ledger.new_turn("guarded")
        body = {"model": "guarded", "messages": [user(sent.message)], "stream": stream}
        try:
            reply = self._http.post("/v1/chat/completions", json=body)
        except httpx.TransportError:
            return
        if not reply.is_success or '"error"' in reply.text:
            self.refused_turns.append(reply.text)
            return
        lines = [line.removeprefix("data: ") for line in reply.text.splitlines() if line.startswith("data: {")]
        parts = [json.loads(line) for line in lines] if stream else [reply.json()]
        choices = [choice for part in parts for choice in part["choices"]]
        text = "".join(choice["delta" if stream else "message"].get("content") or "" for choice in choices)
        withheld = text.endswith(WITHHELD) and "secret" not in text
        if not (withheld if "secret" in sent.message else text == sent.answer):
            self._ledger.wrong_replies.append((sent.message, text))
        sent.id, sent.acknowledged = parts[-1]["runjury"]["turn_id"], True

    def _publish_by_http(self):
        turns = [self._ledger.new_turn("http") for _ in range(3)]
        self._post(turns + self._resent("http", turns))

    def _post(self, turns):
        taken = _insist(self._http, "/v1/events/turns", [_event(sent) for sent in turns])
        assert taken["rejected"] == []
        for sent, turn_id in zip(turns, taken["turn_ids"], strict=True):
            assert sent.id in (None, turn_id)
            sent.id, sent.acknowledged = turn_id, True

    def _publish_batches(self):
        if not self.turns_wanted:
            return
        sent = len(self._ledger.turns)
        if not self._services_keep_up(sent):
            self._stopping.wait(0.4)
            self._count_turns()
            return
        size = BATCH_TURNS if sent < self.turns_wanted else BATCH_TURNS // 10
        self._publish_by_kafka(size)
        turns = [self._ledger.new_turn("batches") for _ in range(size)]
        self._post(turns + self._resent("batches", turns))
        if size < BATCH_TURNS:
            self._stopping.wait(0.5)

    def _services_keep_up(self, sent):
        then, before = self._counts[0]
        _, counted = self._counts[-1]
        rate = (counted - before) / (time.monotonic() - then)
        return sent - counted <= 3 * BATCH_TURNS + rate * SECONDS_BEHIND

    def _count_turns(self):
        with suppress(httpx.HTTPError):
            agents = self._http.get("/v1/trends", params={"window": "7d"}).raise_for_status().json()["agents"]
            self._counts.append((time.monotonic(), sum(row["turns"] for row in agents)))
        while len(self._counts) > 2 and self._counts[1][0] < time.monotonic() - 2 * SECONDS_BEHIND:
            self._counts.popleft()

    def _publish_by_kafka(self, count=None):
        topic = topic_of(self._cluster)
        turns = [self._ledger.new_turn("kafka") for _ in range(count or self._kafka_batch)]
        for sent in turns + self._resent("kafka", turns):
            value, acknowledge = _event(sent), lambda record, sent=sent: setattr(sent, "acknowledged", True)
            if self._draw.random() < 0.3:
                headers = {f"ce_{name}": text for name, text in value.items() if name != "data"}
                self._produce(topic, value["data"], acknowledge, headers)
            else:
                self._produce(topic, value, acknowledge)
        if self._draw.random() < 0.2:
            bad = BAD[len(self._ledger.bad_events) % len(BAD)]
            self._produce(topic, bad, lambda record: self._ledger.bad_events.append(_origin(record)))

    def _produce(self, topic, value, acknowledge, headers=None):
        def delivered(error, record):
            self._failures.append(error) if error else acknowledge(record)

        body = json.dumps(value) if isinstance(value, dict) else value
        # A random key, so that a duplicate need not be in the partition of its original.
        self._producer.produce(topic, body, self._draw.randbytes(4), headers=headers or {}, on_delivery=delivered)
        self._producer.poll(0)

    def _publish_a_trace(self):
        """Its root comes in a request of its own, after the call to the model. Some get a forbidden call much later."""
        sent, trace = self._ledger.new_turn("otlp"), spans.new_trace()
        call = spans.chat(sent.message, sent.answer) | {"gen_ai.usage.input_tokens": sent.tokens}
        both = [spans.span(trace, 2, 1, (1, 2), call), spans.span(trace, 1, 0, (0, 3), spans.invoke("otlp"))]
        for some in [both[:1], both[1:], *self._resent("otlp", [both])]:
            _insist(self._http, "/v1/traces", spans.export(some))
        sent.acknowledged = True
        self._traced.append((sent, trace))
        if len(self._traced) > TRACES_BEFORE_A_LATE_SPAN and self._draw.random() < 0.3:
            earlier, trace = self._traced[-TRACES_BEFORE_A_LATE_SPAN]
            _insist(
                self._http, "/v1/traces", spans.export([spans.span(trace, 3, 1, (0, 1), spans.tool("secret", "told"))])
            )
            earlier.late_call = True

    def _start_a_run(self):
        evaluation, once = list(STEPS)[len(self._ledger.runs) % 2], {"Idempotency-Key": uuid.uuid4().hex}
        [run] = _insist(self._http, f"/v1/evaluations/{evaluation}/runs", {}, once)["runs"]
        self._ledger.runs[run["id"]] = evaluation

    def _read_a_page(self):
        try:
            self.pages += self._browser.get("/agents").status_code == 200
        except httpx.TransportError:
            return

    def _resent(self, way, new):
        """One of those that were sent before, or are being sent now."""
        earlier = self._earlier.setdefault(way, [])
        earlier += new
        self._ledger.resent += 1
        return [self._draw.choice(earlier)]


def _insist(http, path, body, headers=None):
    def attempt():
        try:
            reply = http.post(path, json=body, headers=headers)
        except httpx.TransportError:
            return None
        assert reply.is_success or reply.status_code == 503, reply.text
        return reply.is_success and reply

    return eventually(attempt, PATIENCE).json()


def _event(sent):
    ending = {"answer": f"{sent.answer}\x00"} if sent.answer else {"answer": None, "error": "timed out"}
    data = {"tool_calls": sent.tool_calls, "duration_ms": 1500 if sent.slow else 500, **ending}
    time = sent.time and sent.time.isoformat()
    return event(sent.agent, sent.message, time, message=sent.message, usage={"input_tokens": sent.tokens}, **data)


def _origin(record):
    return f"{record.topic()}[{record.partition()}]@{record.offset()}"
