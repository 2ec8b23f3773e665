"""Every test in this folder runs twice: embedded, and with each service as its own process on Kafka and PostgreSQL."""

import pytest

from tests.support.deployments import WAYS, deploy


@pytest.fixture(scope="package", params=WAYS)
def deployment(request, tmp_path_factory):
    with deploy(request.param, request, tmp_path_factory.mktemp(request.param)) as running:
        yield running
        assert "Traceback" not in running.logs()
        assert "no dead letters" in running.command("dead-letters", *running.database_flags).stdout


@pytest.fixture
def api(deployment):
    return deployment.api
