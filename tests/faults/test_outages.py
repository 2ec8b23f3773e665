"""What a caller of the chat route gets, and what becomes of a run, while parts of a deployment are down."""

import signal
import time
from contextlib import contextmanager

import openai
import psutil
import pytest

from tests.faults.backlog import TURN_TOPICS, Backlog
from tests.faults.trial import SCENARIOS, STEPS
from tests.support.api import eventually, unique
from tests.support.chat import FALLBACK, IBAN, WITHHELD, Chat, assistant, guarded_suite, live, no_iban, user
from tests.support.mock_server import MockServer, verdict

pytestmark = [pytest.mark.timeout(500), pytest.mark.parametrize("deployment", ["distributed"], indirect=True)]
CONSUMERS = ("orchestrator", "ingest", "evaluator", "judge", "aggregator", "alerting")


class Application:
    """A caller of a guarded agent, which knows every turn that it was answered."""

    def __init__(self, deployment, agent, judge):
        self.api, self.name, self.taken = deployment.api, unique("guarded"), []
        self._deployment, self._agent, self._judge = deployment, agent, judge
        on_topic = live("on-topic", "llm_judge", where="input", expected="It is about orders.")
        self.api.apply(guarded_suite(self.name, agent.url, no_iban(), on_topic, judge=judge.url))
        self._chat = Chat(self.api, self.name)
        self._chat.client = self._chat.client.with_options(max_retries=0)

    def converse(self):
        say = self._chat.say
        replies = [say("A poem"), say("A poem", assistant(FALLBACK), "Hi"), say("leak", stream=True)]
        assert [said.text for said in replies] == [FALLBACK, "Fine.", WITHHELD]
        assert "poem" not in str([received.body for received in self._agent.received])
        self.taken += [said.turn_id for said in replies]

    def converse_past_the_caches(self):
        self.converse()
        self._deployment.outlast_caches()
        self.converse()

    def assert_refused_before_any_call(self):
        calls = len(self._agent.received), len(self._judge.received)
        for stream in (False, True):
            with pytest.raises(openai.InternalServerError) as refusal:
                self._chat.say("Hi", stream=stream)
            assert refusal.value.status_code == 503
        assert (len(self._agent.received), len(self._judge.received)) == calls

    def status(self, key, agent):
        body, headers = {"model": agent, "messages": [user("Hi")]}, {"Authorization": f"Bearer {key}"}
        return self.api.http.post("/v1/chat/completions", json=body, headers=headers).status_code

    def assert_each_turn_counted_once(self):
        eventually(lambda: self.api.http.get(f"/v1/agents/{self.name}/live-checks").is_success)
        Backlog(self._deployment).wait_until_done()
        rounds, checks = len(self.taken) // 3, self.api.get(f"/v1/agents/{self.name}/live-checks")["checks"]
        counted = {check["name"]: (check["passed"], check["failed"]) for check in checks}
        assert counted == {"no-iban": (rounds, rounds), "on-topic": (2 * rounds, rounds)}
        assert sorted(turn["id"] for turn in self.api.items("/v1/turns", agent=self.name)) == sorted(self.taken)


@pytest.fixture
def application(deployment):
    with (
        MockServer(lambda received: IBAN if received.message == "leak" else "Fine.") as agent,
        MockServer(lambda received: verdict(0 if "poem" in received.message else 1)) as judge,
    ):
        calling = Application(deployment, agent, judge)
        calling.converse()
        yield calling


@contextmanager
def frozen(pid):
    """It and its children keep their connections open, and answer on none."""
    parent = psutil.Process(pid)
    parent.suspend()
    children = parent.children()
    try:
        for child in children:
            child.suspend()
        yield
    finally:
        for process in [*children, parent]:
            process.resume()


def logged(deployment, service, words):
    return (deployment.folder / f"{service}.log").read_text().count(words)


def test_guarded_turns_go_on_with_the_gateway_alone_for_the_keys_and_agents_that_it_knows(
    deployment, application, agent, name
):
    api = deployment.api
    api.apply(guarded_suite(name, agent.url))
    api.apply(guarded_suite(unused_agent := unique("unused"), agent.url))
    used, unused = api.with_new_key("turns"), api.with_new_key("turns")
    assert application.status(used.key, name) == 200
    for service in (*CONSUMERS, "registry"):
        deployment.send(service, signal.SIGTERM)
    assert {deployment.wait(service) for service in (*CONSUMERS, "registry")} == {0}
    # As if it had been revoked just before the registry went.
    deployment.sql(f"UPDATE {deployment.table('registry', 'keys')} SET revoked_at = now() WHERE id = '{used.key_id}'")

    application.converse_past_the_caches()
    assert application.status(used.key, name) == 200
    assert (application.status(unused.key, name), application.status(api.key, unused_agent)) == (503, 503)
    assert len(agent.received) == 2

    deployment.revive()
    eventually(lambda: application.status(used.key, name) == 401)
    application.assert_each_turn_counted_once()


def test_without_postgresql_guarded_turns_go_straight_to_kafka_and_a_run_takes_no_turn_again(
    deployment, postgres, trial, application
):
    trial.start_and_hold()
    backlog, failures = Backlog(deployment), logged(deployment, "orchestrator", "database is not available")
    eventually(lambda: not backlog.unsent())

    postgres.crash()
    trial.gate.open()
    deployment.api.refusal(503, "GET", f"/v1/runs/{trial.run}")
    records, taken = backlog.records(*TURN_TOPICS), len(application.taken)
    application.converse_past_the_caches()
    assert backlog.records(*TURN_TOPICS) - records >= len(application.taken) - taken
    # It has had its answers in hand since before those turns.
    eventually(lambda: logged(deployment, "orchestrator", "database is not available") > failures)
    postgres.start()

    application.assert_each_turn_counted_once()
    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step() == [1, 1, 1, 1]


def test_without_postgresql_the_guard_route_still_decides_and_each_call_is_a_turn(deployment, postgres, name):
    api = deployment.api
    api.apply({"agents": [{"identifier": name, "live_checks": [no_iban()]}]})

    def guard(where, message, id):
        return api.call("POST", "/v1/guard", {"agent": name, "where": where, "messages": [message], "id": id})

    replies = [guard("input", user("Hi"), "before")]
    postgres.crash()
    replies += [guard("input", user("Hi"), "during"), guard("output", assistant(IBAN), "during")]
    postgres.start()

    assert [reply["action"] for reply in replies] == ["pass", "pass", "block"]
    eventually(lambda: api.http.get(f"/v1/agents/{name}/live-checks").is_success)
    turn_ids = sorted(reply["turn_id"] for reply in replies)
    eventually(lambda: sorted(turn["id"] for turn in api.items("/v1/turns", agent=name)) == turn_ids)


def test_without_kafka_guarded_turns_and_a_run_outlive_restarts_and_without_postgresql_too_the_reply_is_503(
    deployment, postgres, kafka, trial, application
):
    trial.start_and_hold()

    kafka.crash()
    trial.gate.open()
    application.converse()
    # What was acknowledged is in the outbox, and not only in the gateway's memory.
    deployment.kill("gateway")
    deployment.start("gateway")
    application.converse()
    stored = f"SELECT count(*) FROM {deployment.table('orchestrator', 'played_steps')} WHERE run_id = '{trial.run}'"
    eventually(lambda: deployment.sql(stored) == [(SCENARIOS * STEPS,)])
    # The judge holds outcomes that it cannot send. The orchestrator holds turns, and stays up.
    eventually(lambda: deployment.sql(f"SELECT id FROM {deployment.table('judge', 'outbox')}"))
    assert deployment.kill("judge", signal.SIGTERM) == 0
    complaints = logged(deployment, "judge", "Kafka is not available")
    deployment.start("judge")
    eventually(lambda: logged(deployment, "judge", "Kafka is not available") > complaints)
    assert logged(deployment, "judge", "Unclosed") == 0
    assert deployment.api.get(f"/v1/runs/{trial.run}")["status"] == "running"

    postgres.crash()
    application.assert_refused_before_any_call()
    postgres.start()
    application.converse()
    kafka.start()

    application.assert_each_turn_counted_once()
    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step() == [1, 1, 1, 1]


@pytest.mark.full_form
@pytest.mark.parametrize("part", ["PostgreSQL", "the registry"])
def test_guarded_turns_go_on_while_a_part_hangs_rather_than_refuses(deployment, postgres, application, part):
    with frozen(postgres.pid if part == "PostgreSQL" else deployment._processes["registry"].pid):
        for label in ("first", "next"):
            deployment.outlast_caches()
            began = time.monotonic()
            application.converse()
            print(f"\nWhile {part} hung, the {label} three guarded turns took {time.monotonic() - began:.1f} s.")

    application.assert_each_turn_counted_once()
