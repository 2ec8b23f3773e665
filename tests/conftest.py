"""What holds for every test: a clean environment, repeatable examples, and real servers on demand."""

import gc
import os
import signal
from collections import Counter
from contextlib import ExitStack, suppress

import pytest
from hypothesis import HealthCheck, settings

from deploy.local.kafka import Kafka
from deploy.local.postgres import Postgres
from deploy.local.programs import UnavailableError
from tests.support.servers import own_server
from tests.support.worker_groups import group_of, is_distributed_beyond_the_core, rank_of

# Neither a busy machine nor an earlier run may change a test's result.
settings.register_profile(
    "repeatable",
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def pytest_configure(config):
    # A shell starts a background job with SIGINT ignored, and tests press Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Before collection, so that a developer's settings reach no import, fixture or subprocess.
    for name in list(os.environ):
        if name.startswith(("RUNJURY_", "OTEL_")) and not name.startswith("RUNJURY_TEST_"):
            del os.environ[name]
    # Otherwise every deployment would try for the same port.
    os.environ["RUNJURY_GRPC_PORT"] = "off"
    # Once a test has used gRPC, its handlers would write to the standard error of each process that is forked.
    os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """Starts one Kafka and one PostgreSQL for all workers. Where one is missing, its fixture says so."""
    servers = ExitStack()
    config.add_cleanup(servers.close)
    with suppress(UnavailableError):
        if not os.environ.get("RUNJURY_TEST_KAFKA_BOOTSTRAP"):
            os.environ["RUNJURY_TEST_KAFKA_BOOTSTRAP"] = servers.enter_context(Kafka()).bootstrap
    with suppress(UnavailableError):
        if not os.environ.get("RUNJURY_TEST_DATABASE_URL"):
            os.environ["RUNJURY_TEST_DATABASE_URL"] = servers.enter_context(Postgres()).url


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What collection makes lives to the end of the run, so searching it for cycles is time lost."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        gc.enable()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    items.sort(key=rank_of)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item.nodeid)))
        if is_distributed_beyond_the_core(item):
            item.add_marker(pytest.mark.long)
    for marker in ("real_model", "real_framework", "real_image"):
        if marker not in config.option.markexpr:
            config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(marker)])
            items[:] = [item for item in items if not item.get_closest_marker(marker)]


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    """Ends the summary with what was skipped, so that a green run is not taken for a complete one."""
    yield
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    if reasons:
        terminalreporter.section("not tested", yellow=True)
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count} skipped: {reason}")


@pytest.fixture(autouse=True)
def signals_are_given_back():
    """A handler that is left behind would fail some later test, and only when both run on one worker."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    assert {number: signal.signal(number, handler) for number, handler in before.items()} == before


@pytest.fixture(scope="session")
def kafka_bootstrap():
    """`host:port` of a broker that tests share. It creates no topic by itself."""
    if running := os.environ.get("RUNJURY_TEST_KAFKA_BOOTSTRAP"):
        yield running
    else:
        with own_server(Kafka) as kafka:
            yield kafka.bootstrap


@pytest.fixture(scope="session")
def postgres_url():
    """An administrator's URL of a server that tests share. Keep tables in a `fresh_database` of it."""
    if running := os.environ.get("RUNJURY_TEST_DATABASE_URL"):
        yield running
    else:
        with own_server(Postgres) as postgres:
            yield postgres.url
