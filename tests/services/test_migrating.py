"""`runjury migrate`, and a service that is started before it."""

import pytest
from aiokafka.admin import AIOKafkaAdminClient

from runjury_contracts.events.topics import topics_of
from runjury_kit.service import SERVICES
from tests.libs.kit.sample import until
from tests.support.deployments import Distributed
from tests.support.servers import fresh_database


@pytest.mark.long
async def test_a_service_refuses_to_start_until_migrate_has_run_which_is_repeatable(
    tmp_path, postgres_url, kafka_bootstrap
):
    with fresh_database(postgres_url) as database:
        deployment = Distributed(tmp_path, database, kafka_bootstrap, RUNJURY_KAFKA_PARTITIONS=3)
        refused = deployment.command("service", "evaluator", "--port", str(deployment.ports["evaluator"]))
        assert refused.returncode == 2
        assert refused.stderr == "runjury: The evaluator's tables are missing or out of date. Run `runjury migrate`.\n"

        assert deployment.command("migrate").returncode == 0
        deployment.sql("INSERT INTO judge.judge_tombstones VALUES ('acme', 'kept', now())")
        tables = deployment.tables()
        again = deployment.command("migrate")
        assert (again.returncode, again.stderr, deployment.tables()) == (0, "", tables)
        assert {table.partition("_")[0] for table in tables} == set(SERVICES)

    wanted = {f"{deployment.topic_prefix}.{topic}": 3 for topic in topics_of("default")}
    admin = AIOKafkaAdminClient(bootstrap_servers=kafka_bootstrap)
    await admin.start()

    async def all_created():
        return {topic["topic"]: len(topic["partitions"]) for topic in await admin.describe_topics([*wanted])} == wanted

    try:
        await until(all_created)
    finally:
        await admin.close()


def test_no_table_changes_if_kafka_refuses_the_topics(tmp_path, postgres_url, kafka_bootstrap):
    """The release that is running could not read the new tables, and a failed upgrade leaves it running."""
    with fresh_database(postgres_url) as database:
        deployment = Distributed(tmp_path, database, kafka_bootstrap, RUNJURY_KAFKA_REPLICAS=3)
        refused = deployment.command("migrate")
        assert (refused.returncode != 0, "too few brokers" in refused.stderr) == (True, True)
        assert deployment.sql("SELECT relname FROM pg_stat_user_tables") == []
