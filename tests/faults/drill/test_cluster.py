"""The drill on three Kafka brokers, and on PostgreSQL with a synchronous standby behind PgBouncer."""

from dataclasses import replace

import pytest

from tests.faults.drill.drill import CLUSTER, MILLION, Drill
from tests.faults.drill.figures import table
from tests.faults.servers import KafkaCluster, PostgresPair
from tests.support.servers import own_server

pytestmark = [pytest.mark.full_form, pytest.mark.timeout(7200)]


def test_faults_of_a_cluster_lose_nothing_and_count_nothing_twice(request, tmp_path):
    minutes = request.config.getoption("million", None)
    form = replace(MILLION, most_seconds=minutes * 60) if minutes else CLUSTER
    with (
        own_server(PostgresPair) as postgres,
        own_server(KafkaCluster) as kafka,
        Drill(form, tmp_path, postgres, kafka) as drill,
    ):
        audit = drill.play(form.rounds)

        findings = audit.findings()
        print(f"{len(audit.due):,} turns are audited. Differences: {findings or 'none'}", flush=True)
        print(table(drill, audit, findings), flush=True)
    assert findings == {}
    assert len(drill.struck) >= max(form.faults, sum(map(len, form.rounds)))
    assert len(drill.ledger.turns) >= form.turns
