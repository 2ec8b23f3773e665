from contextlib import ExitStack
from functools import cache

import pytest

from deploy.local.kafka import Kafka
from deploy.local.postgres import Postgres
from tests.e2e.conftest import agent, judge, name  # noqa: F401
from tests.support.deployments import WAYS, deploy
from tests.support.servers import own_server

pytest.register_assert_rewrite("tests.faults.trial", "tests.faults.drill")


def pytest_addoption(parser):
    parser.addoption("--full-form", action="store_true", help="Run the fault tests with their long waits.")
    parser.addoption("--million", type=float, metavar="MINUTES", help="Drill a million turns, for at most so long.")


def pytest_configure(config):
    config.addinivalue_line("markers", "full_form: waits long; runs only with --full-form, as in `make test-faults`")


def pytest_itemcollected(item):
    """Every test here waits out leases and restarts, on servers of its own."""
    item.add_marker(pytest.mark.long)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("full_form", False):
        unwanted = [item for item in items if item.get_closest_marker("full_form")]
        config.hook.pytest_deselected(items=unwanted)
        items[:] = [item for item in items if item not in unwanted]


@pytest.fixture(scope="package")
def postgres():
    """These tests have servers of their own, since they crash them. A test leaves both running."""
    with own_server(Postgres) as server:
        yield server


@pytest.fixture(scope="package")
def kafka():
    with own_server(Kafka) as server:
        yield server


@pytest.fixture(scope="package")
def postgres_url(postgres):
    return postgres.url


@pytest.fixture(scope="package")
def kafka_bootstrap(kafka):
    return kafka.bootstrap


@pytest.fixture(scope="package")
def deployment_for(request, tmp_path_factory, postgres, kafka):
    """One deployment of each way, started at first use. A test leaves all of its processes running."""
    with ExitStack() as stack:
        yield cache(
            lambda way: stack.enter_context(deploy(way, request, tmp_path_factory.mktemp(way), RUNJURY_LEASE_SECONDS=2))
        )


@pytest.fixture(params=WAYS)
def deployment(request, deployment_for, postgres, kafka):
    running = deployment_for(request.param)
    yield running
    postgres.start()
    kafka.start()
    running.revive()
    assert running.dead_letters() == []


@pytest.fixture
def trial(deployment, agent, judge):  # noqa: F811
    # Not above, where it would come before its assertions are registered for rewriting.
    from tests.faults.trial import Trial

    return Trial(deployment, agent, judge)
