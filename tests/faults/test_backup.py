"""The manual's procedures for backup and restore, with PostgreSQL's own programs."""

import json
import shutil
import signal
import subprocess
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from deploy.local.kafka import Kafka
from deploy.local.postgres import fetch_postgres
from runjury_kit.service import SERVICES
from tests.faults.backlog import Backlog
from tests.services.ingest.publishing import NO_SECRET, event, observe, producer, publish, topic_of, turns_of
from tests.support.api import contains, eventually, scenario, step, suite
from tests.support.chat import Chat, guarded_suite, live
from tests.support.deployments import Distributed, Embedded
from tests.support.mock_server import Gate, MockServer, verdict
from tests.support.people import new_organization
from tests.support.servers import fresh_database, own_server

pytestmark = pytest.mark.timeout(500)
SECRET = "the-model's-own-key"
TURNS = {
    name: event("support", name, message=name, answer=f"About {name}.", user=f"user-{name}")
    for name in ("stored", "erased later", "in Kafka", "later by HTTP", "later by Kafka")
}


def stop(deployment, *services):
    for service in services:
        deployment.send(service, signal.SIGTERM)
    assert {deployment.wait(service) for service in services} == {0}


def run_program(name, *arguments):
    subprocess.run([fetch_postgres() / name, *arguments], check=True)


def messages(api):
    return sorted(turn["message"] for turn in api.items("/v1/turns", agent="support"))


def counts(api):
    """Of the agent: how many outcomes of each check passed, and how many turns are on the bill."""
    passed = {check["name"]: check["passed"] for check in api.get("/v1/agents/support/live-checks")["checks"]}
    return passed | {"billed": api.get("/v1/usage", agent="support", since="2000-01-01")["total"]["turns"]}


@pytest.fixture(scope="module")
def lost(tmp_path_factory, postgres, kafka):
    """A deployment that was dumped at work, went on for a while, and whose database is gone."""
    folder, gate = tmp_path_factory.mktemp("lost"), Gate()
    with (
        MockServer(lambda received: gate.passed("Hello.") if received.message == "held" else "Hello.") as agent,
        MockServer(lambda received: verdict(1)) as judge,
    ):
        with fresh_database(postgres.url) as url, Distributed(folder, url, kafka.bootstrap) as old:
            api, backlog, began = old.api, Backlog(old), datetime.now(UTC)
            checks = [NO_SECRET, live("polite", "polite_tone", "review", sample=1)]
            api.apply(guarded_suite("support", agent.url, *checks, judge=judge.url, model={"api_key": SECRET}))
            revoked_later = api.with_new_key("read")
            publish(api, [TURNS["stored"], TURNS["erased later"]])
            turns_of(api, "support", 2, outcomes=4)
            stop(old, "aggregator")
            publish(api, [TURNS["in Kafka"]])
            steps = [step(message, contains("hello"), {"kind": "polite_tone"}) for message in ("first", "held")]
            api.apply(suite("tested", agent.url, scenario("One", *steps), judge=judge.url))
            run = api.start("tested")
            eventually(lambda: len(agent.received) == 2 and len(judge.received) == 4)
            backlog.wait_until_read("evaluator.internal.ungraded", "orchestrator.internal.outcomes")
            eventually(lambda: not backlog.unsent())

            run_program("pg_dump", "--format=custom", f"--file={folder / 'runjury.dump'}", url)

            gate.open()
            old.start("aggregator")
            publish(api, [TURNS["later by HTTP"]])
            publisher = producer(old)
            publisher.produce(topic_of(old), json.dumps(TURNS["later by Kafka"]))
            assert publisher.flush(60) == 0
            Chat(api, "support").say("later guarded")
            later = SimpleNamespace(run=api.start("tested"), key=api.with_new_key("read"), team=new_organization(api))
            observe(later.team.api, "theirs", NO_SECRET)
            publish(later.team.api, [event("theirs")])
            api.call("DELETE", f"/v1/keys/{revoked_later.key_id}")
            later.erasure = api.call("POST", "/v1/erasures", {"user": "user-erased later"})["id"]
            backlog.wait_until_done()
            assert (api.get(f"/v1/erasures/{later.erasure}")["status"], len(messages(api))) == ("erased", 5)
            stop(old, *SERVICES)
        yield SimpleNamespace(
            dump=folder / "runjury.dump", old=old, began=began, run=run, revoked=revoked_later, later=later, agent=agent
        )


@pytest.fixture
def restore(lost, postgres, tmp_path):
    """Gives a deployment on the restored database. Entering it runs `runjury migrate`, and starts the services."""

    def on(bootstrap, prefix):
        deployment = Distributed(tmp_path, url, bootstrap, RUNJURY_TOPIC_PREFIX=prefix)
        deployment.topic_prefix = prefix
        return deployment

    with fresh_database(postgres.url) as url:
        run_program("pg_restore", "--no-owner", "--exit-on-error", f"--dbname={url}", lost.dump)
        yield on


def status_with(api, key):
    return api.http.get("/v1/agents", headers={"Authorization": f"Bearer {key.key}"}).status_code


def assert_as_at_the_dump(api, lost):
    assert (status_with(api, lost.revoked), status_with(api, lost.later.key)) == (200, 401)
    assert [run["id"] for run in api.items("/v1/runs")] == [lost.run]
    assert api.items("/v1/erasures") == []
    Chat(api, "support").say("afterwards")
    assert lost.agent.received[-1].headers["Authorization"] == f"Bearer {SECRET}"


@pytest.mark.full_form
def test_with_the_old_kafka_and_no_rewind_what_came_since_the_dump_stays_lost(lost, restore, kafka):
    with restore(kafka.bootstrap, lost.old.topic_prefix) as new:
        eventually(lambda: not Backlog(new).unsent())
        Backlog(new).wait_until_read("aggregator.internal.graded", "aggregator.internal.deletions")
        assert messages(new.api) == ["erased later", "stored"]
        stop(new, *SERVICES)


def test_with_the_old_kafka_rewound_turns_and_erasures_since_the_dump_come_back_and_count_once(lost, restore, kafka):
    Backlog(lost.old).rewind(lost.began)

    with restore(kafka.bootstrap, lost.old.topic_prefix) as new:
        api = new.api
        Backlog(new).wait_until_done()

        assert messages(api) == ["in Kafka", "later by HTTP", "later by Kafka", "later guarded", "stored"]
        assert counts(api) == {"no-secret": 6, "polite": 6, "billed": 6}
        assert new.tables_holding("About erased later") == []
        assert len(api.items("/v1/turns", run=lost.later.run)) == 2
        to_do_again = {entry["action"] for entry in api.items("/v1/audit")}
        assert to_do_again >= {"create_key", "revoke_key", "create_organization", "create_erasure"}
        assert {reason for _, reason in new.dead_letters()} == {
            f"Refused: There is no organization {lost.later.team.identifier!r}."
        }
        assert api.finished(lost.run)["verdict"] == "ok"
        assert_as_at_the_dump(api, lost)
        assert api.finished(api.start("tested"))["verdict"] == "ok"


def test_with_an_empty_kafka_all_is_as_at_the_dump_and_publishers_can_send_the_rest_again(
    lost, restore, kafka, request
):
    # To the services, topics and groups of another name are as empty as a new broker, which takes long to start.
    place = kafka.bootstrap, f"{lost.old.topic_prefix}-new"
    if request.config.getoption("full_form", False):
        request.addfinalizer((empty := own_server(Kafka).__enter__()).__exit__)
        place = empty.bootstrap, lost.old.topic_prefix
    with restore(*place) as new:
        api, backlog = new.api, Backlog(new)

        def send_all_again():
            publish(api, list(TURNS.values()))
            backlog.wait_until_done()
            return messages(api)

        assert messages(api) == ["erased later", "stored"]
        # The dump has it as seen, and not as stored.
        assert send_all_again() == sorted(TURNS.keys() - {"in Kafka"})
        new.sql("DELETE FROM ingest.ingest_seen")
        assert send_all_again() == sorted(TURNS)
        assert counts(api)["no-secret"] == counts(api)["billed"] == len(TURNS)
        assert api.finished(lost.run)["verdict"] == "ok"
        assert_as_at_the_dump(api, lost)

        erasure = api.call("POST", "/v1/erasures", {"user": "user-erased later"})["id"]
        eventually(lambda: api.get(f"/v1/erasures/{erasure}")["status"] == "erased")
        assert (new.tables_holding("About erased later"), new.dead_letters()) == ([], [])


def test_a_copy_of_a_stopped_data_folder_serves_the_same_runs_and_secrets(tmp_path_factory, agent):
    document = suite("tested", agent.url, scenario("One", step("a", contains("you said"))), model={"api_key": SECRET})
    # Without a key of the operator's, the folder has its own.
    with Embedded(tmp_path_factory.mktemp("old")) as old:
        report = old.api.evaluate(document)
        stop(old, "serve")
    new = Embedded(tmp_path_factory.mktemp("new"))
    shutil.copytree(old.data, new.data)

    with new:
        assert new.api.finished(report["id"]) == report
        assert new.api.finished(new.api.start("tested"))["verdict"] == "ok"
    assert [received.headers["Authorization"] for received in agent.received] == [f"Bearer {SECRET}"] * 2
