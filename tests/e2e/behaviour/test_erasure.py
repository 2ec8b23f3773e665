"""Erasing a user or a thread, held to a search of every table."""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pytest

from runjury_contracts.events.events import DeletionOrdered
from runjury_contracts.turns.erasures import Deletion
from tests.services.ingest.publishing import event, observe, publish, send, turns_of
from tests.services.ingest.traces import spans
from tests.services.judge.analyses.explainer import analysed, ended, finding
from tests.support.api import eventually, scenario, step, suite, unique
from tests.support.chat import IBAN, Chat, guarded_suite, live, no_iban
from tests.support.mock_server import Gate, verdict
from tests.support.people import new_organization
from tests.support.tables import add_dead_letter, overheard, redeliver, tables_holding

HOLDING_SCENARIOS = {"orchestrator_scripts", "registry_evaluation_versions", "registry_replies"}
HOLDING_TEXT = {
    "aggregator_stored_turns",
    "aggregator_whole_outcomes",
    "aggregator_dead_letters",
    "ingest_rejected",
    "ingest_spans",
    "judge_findings",
    "judge_jobs",
    "orchestrator_played_steps",
    *HOLDING_SCENARIOS,
}


@dataclass
class User:
    id: str = field(default_factory=lambda: unique("user"))
    thread: str = field(default_factory=lambda: unique("thread"))
    words: str = field(default_factory=lambda: unique("words"))
    events: list = field(default_factory=list)
    traces: list = field(default_factory=list)


def once():
    return {"Idempotency-Key": unique("attempt")}


def erase(api, **request):
    reply = api.http.post("/v1/erasures", json=request, headers=once())
    assert reply.status_code == 202, reply.text
    return eventually(lambda: (erasure := api.get(f"/v1/erasures/{reply.json()['id']}"))["finished_at"] and erasure)


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.open()


@pytest.fixture
def team(deployment, api, name, agent, judge, gate):
    """An organization whose agent repeats what it is told, and whose judge fails and quotes all that users say."""

    def quote(received):
        if received.path == "/embeddings":
            return {"data": [{"embedding": [1, 0]} for _ in received.body["input"]]}
        words = " ".join(re.findall(r"words-\w+", received.message))
        if received.body["response_format"]["json_schema"]["name"] == "findings":
            return json.dumps({"findings": [finding(summary=f"Repeats {words}"[:80], reason=words)]})
        said = verdict(0 if words else 1, f"It says {words}.")
        return gate.passed(said) if "Slowly" in received.message else said

    team = new_organization(api)
    judge.respond = quote
    agent.respond = lambda received: f"{received.message} {IBAN if 'Pay' in received.message else ''}"
    checks = no_iban(), live("polite", "polite_tone", "review", sample=1)
    team.api.apply(guarded_suite(name, agent.url, *checks, judge=judge.url))
    team.api.call("PUT", "/v1/settings", {"default_judge": f"{name}-judge"})
    yield team
    deployment.sql(f"DELETE FROM {deployment.table('aggregator', 'dead_letters')} WHERE origin = 'a test'")


def talk(team, name, user):
    """Guarded, published and traced turns, a label, and a rejected event."""
    api, chat, now = team.api, Chat(team.api, name), datetime.now(UTC).isoformat()
    in_thread = {"extra_body": {"runjury": {"thread": user.thread}}}
    first = chat.say(f"Hello {user.words}", user=user.id, **in_thread).turn_id
    assert chat.say(f"Pay {user.words}", user=user.id).blocked_by == ["no-iban"]
    chat.say(f"Unsigned {user.words}", **in_thread)
    user.events += [
        event(name, time=now, user=user.id, answer=user.words, metadata={"note": user.words}),
        event(name, user=user.id, message=user.words),
        event("nobody", time=now, user=user.id, answer=user.words),
    ]
    assert len(publish(api, user.events)["rejected"]) == 1
    trace(api, user, {**spans.invoke(name), **spans.chat(user.words, "Yes."), "gen_ai.operation.name": "invoke_agent"})
    judged = chat.turn(first, outcomes=2)["outcomes"][1]
    assert user.words in judged["reason"]
    api.call("PUT", f"/v1/labels/{judged['id']}", {"correct": True})
    return first


def trace(api, user, attributes, parent=0):
    user.traces.append(
        spans.export([spans.span(spans.new_trace(), 2, parent, (0, 1), attributes | {"user.id": user.id})])
    )
    send(api, user.traces[-1])


def measure(team, name, user, turn, agent):
    """A scenario that is saved from their thread and run, and a run on their behalf, each with its analysis."""
    api, saved, own = team.api, unique("saved"), unique("own")
    polite = {"kind": "polite_tone", "judge_model": f"{name}-judge"}
    api.apply(
        {"evaluations": [{"identifier": saved, "agents": [name], "scenarios": [scenario("Other", step("Hi", polite))]}]}
    )
    body = {"turn": turn, "last_step_checks": [polite]}
    draft = team.admin.call("POST", f"/v1/evaluations/{saved}/drafts/from-thread", body, headers=once())
    team.admin.call("POST", f"/v1/evaluations/{saved}/drafts/{draft['version']}/publish")

    agent.respond, usual = lambda received: f"Your file says {user.words}", agent.respond
    api.apply(suite(own, agent.url, scenario("Theirs", step("What is on my file?", polite))))
    [run] = api.call("POST", f"/v1/evaluations/{own}/runs", {"on_behalf_of": user.id}, headers=once())["runs"]
    api.finished(run["id"])
    agent.respond = usual
    for finished in (run["id"], api.finished(api.start(saved))["id"]):
        assert analysed(api, run=finished, judge_model=f"{name}-judge")["failures"]


@pytest.mark.long
def test_nothing_of_an_erased_user_is_in_any_table_even_after_their_events_come_again(
    deployment, team, name, agent, judge, gate
):
    api, users = team.api, (User(), User())
    ann, bob = users
    with overheard(deployment) as events:
        first_turns = [talk(team, name, user) for user in users]
        turns_of(api, name, 12, outcomes=24)
        assert analysed(api, agent=name, embedding_model=f"{name}-judge")["failures"] == 12
        backtest = api.call("POST", f"/v1/agents/{name}/backtests", {"live_checks": [live("p", "polite_tone")]})
        assert ended(api, f"/v1/backtests/{backtest['id']}")["status"] == "completed"
        for user, turn in zip(users, first_turns, strict=True):
            measure(team, name, user, turn, agent)
            Chat(api, name).say(f"Slowly {user.words}", user=user.id)
            eventually(lambda user=user: any(f"Slowly {user.words}" in str(one.body) for one in judge.received))
    for user in users:
        topic, payload = next(one for one in events if user.words.encode() in one[1])
        add_dead_letter(deployment, "aggregator", team.identifier, f"DLT-{user.id}", topic, payload)
        trace(api, user, spans.chat(user.words, "Its root has yet to come."), parent=1)
    theirs = [one for one in events if ann.words.encode() in one[1]]
    assert {topic for topic, _ in theirs} >= {"internal.ungraded", "internal.outcomes"}
    counted = eventually(lambda: (seen := api.get("/v1/trends")["agents"][0])["turns"] == 14 and seen)

    hers, his = tables_holding(deployment, ann.words, bob.words)
    assert hers & his >= HOLDING_TEXT
    erase(api, user=ann.id)
    hers, his = tables_holding(deployment, ann.words, bob.words)
    assert (hers, his >= HOLDING_TEXT - {"ingest_spans"}) == (set(), True)

    gate.open()
    redeliver(deployment, team.identifier, theirs)
    publish(api, ann.events)
    for export in ann.traces:
        send(api, export)
    # Enough to follow them through every partition of every topic.
    observe(api, later := unique("later"), live("polite", "polite_tone", "review", sample=1))
    publish(api, [event(later) for _ in range(24)])
    turns_of(api, later, 24, outcomes=24)
    assert tables_holding(deployment, ann.words, ann.id, ann.thread) == [set(), set(), set()]
    assert counted in api.get("/v1/trends")["agents"]
    assert len(api.items("/v1/labels")) == 1

    back = Chat(api, name).say("I am back.", user=ann.id).turn_id
    assert [turn["id"] for turn in eventually(lambda: api.items("/v1/turns", user=ann.id))] == [back]

    # Retention travels the same way. A scenario is no turn, and neither is a trace that waits for its root.
    expiry = Deletion(kind="retention", id="", before=datetime.now(UTC))
    order = DeletionOrdered(source="registry", organization=team.identifier, data=expiry)
    redeliver(deployment, team.identifier, [(order.topic, order.encoded)])
    publish(api, event(later))
    eventually(lambda: tables_holding(deployment, bob.words)[0] <= HOLDING_SCENARIOS | {"ingest_spans"})
    assert api.get(f"/v1/agents/{name}/live-checks")["checks"][1]["failed"] >= 13


def test_a_thread_is_erased_whoever_spoke_in_it_and_the_erasure_does_not_name_it(deployment, api, name):
    observe(api, name)
    publisher, thread = api.with_new_key("publish"), unique("thread")
    publish(publisher, [event(name, thread=thread, user=user) for user in ("ann", "bob", None)])
    [kept] = publish(api, event(name, user="ann"))["turn_ids"]
    turns_of(api, name, 4)
    assert len(api.items("/v1/turns", key=publisher.key_id)) == 3

    erasure = erase(api, thread=thread)
    assert (erasure["kind"], erasure["status"], erasure["waiting_for"]) == ("thread", "erased", [])
    assert erasure["turns"] == 3
    assert erasure in api.items("/v1/erasures")
    assert [turn["id"] for turn in api.items("/v1/turns", agent=name)] == [kept]
    eventually(lambda: erasure["id"] in str(api.items("/v1/audit", q=f"Erasure {erasure['id']}")))
    eventually(lambda: tables_holding(deployment, thread) == [set()])


@pytest.mark.parametrize("body", [{}, {"thread": "a", "user": "b"}, {"user": ""}, {"user": "x" * 1001}])
def test_an_erasure_names_one_thread_or_one_user(api, body):
    assert "user" in str(api.errors("POST", "/v1/erasures", body))
