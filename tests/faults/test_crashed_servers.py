"""A deployment on servers of its own, which are crashed under it."""

import signal

import pytest

from deploy.local.kafka import Kafka
from deploy.local.postgres import Postgres
from tests.faults.trial import SCENARIOS, STEPS
from tests.support.api import eventually
from tests.support.deployments import Distributed
from tests.support.servers import own_server

pytestmark = pytest.mark.timeout(400)


@pytest.fixture(scope="module")
def postgres():
    with own_server(Postgres) as server:
        yield server


@pytest.fixture(scope="module")
def kafka():
    with own_server(Kafka) as server:
        yield server


@pytest.fixture(scope="module")
def on_own_servers(tmp_path_factory, postgres, kafka):
    with Distributed(tmp_path_factory.mktemp("own"), postgres.url, kafka.bootstrap, RUNJURY_LEASE_SECONDS=2) as running:
        yield running


@pytest.fixture
def deployment(on_own_servers, postgres, kafka):
    yield on_own_servers
    postgres.start()
    kafka.start()
    on_own_servers.revive()
    assert on_own_servers.dead_letters() == []


def test_a_run_outlives_a_crash_of_postgresql_and_no_turn_is_taken_again(deployment, postgres, trial):
    trial.start_and_hold()

    postgres.crash()
    trial.gate.open()
    deployment.api.refusal(503, "GET", f"/v1/runs/{trial.run}")
    # By this many failures of its loops, the orchestrator has met the fault with answers in hand.
    eventually(lambda: (deployment.folder / "orchestrator.log").read_text().count("database is not available") > 40)
    postgres.start()

    eventually(lambda: deployment.api.http.get(f"/v1/runs/{trial.run}").is_success)
    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step() == [1, 1, 1, 1]


def test_a_run_outlives_a_crash_of_kafka_during_which_services_are_stopped_and_started(deployment, kafka, trial):
    trial.start_and_hold()

    kafka.crash()
    trial.gate.open()
    steps = deployment.table("orchestrator", "steps")
    stored = f"SELECT count(*) FROM {steps} WHERE run_id = '{trial.run}'"
    eventually(lambda: deployment.sql(stored) == [(SCENARIOS * STEPS,)])
    # The judge holds outcomes that it cannot send. The orchestrator holds turns, and stays up.
    eventually(lambda: deployment.sql(f"SELECT id FROM {deployment.table('judge', 'outbox')}"))
    assert deployment.kill("judge", signal.SIGTERM) == 0
    deployment.start("judge")
    eventually(lambda: "Kafka is not available" in (deployment.folder / "judge.log").read_text())
    assert deployment.api.get(f"/v1/runs/{trial.run}")["status"] == "running"
    kafka.start()

    trial.assert_same_as_undisturbed()
    assert trial.calls_by_step() == [1, 1, 1, 1]
