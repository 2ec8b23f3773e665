"""Which tests stay together on one of xdist's workers, which go first, and which distributed ones are long."""

import os
from pathlib import PurePosixPath
from zlib import crc32

_BEHAVIOUR = "tests/e2e/behaviour/"
_CONSOLE = "tests/services/console/"
_DISTRIBUTED_CORE = {
    "test_alerts",
    "test_chat",
    "test_gateway_only",
    "test_judging",
    "test_keys",
    "test_publishing",
    "test_rates",
    "test_running",
    "test_schedules",
    "test_secrets",
    "test_threads",
    "test_traces",
}
"""The behaviour that `make test` tries distributed too. Between them, these files give every service work."""
_SHARING_FOLDERS = ("tests/faults/", "tests/libs/kit/", "tests/services/aggregator/", _CONSOLE)
_SLOWEST_FIRST = (
    "tests/faults/",
    "distributed",
    _CONSOLE,
    "embedded",
    "tests/libs/kit/",
    "tests/e2e/",
    "tests/deploy/",
    "tests/docs/",
    "tests/libs/cli/",
    "tests/services/",
)


def own_share(start, stop):
    """The numbers of a range, such as ports, that are this worker's alone."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "0").removeprefix("gw"))
    return range(start + worker, stop, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))


def is_distributed_beyond_the_core(item):
    """Such a case costs over twice as much as the embedded one, which `make test` runs."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    distributed = any(value == "distributed" for value in parameters.values() if isinstance(value, str))
    return distributed and not _is_core(item.nodeid.partition("::")[0])


def group_of(node_id):
    """Tests that share a deployment stay on one worker, so that it is started once.

    The behaviour suite has several deployments, since one would be at work long after every other test had ended.
    """
    file, _, name = node_id.partition("::")
    if file.startswith(_CONSOLE) and "distributed" in name:
        # Idle services take a sixth of a core, so these end as soon as they can.
        return "distributed-console"
    if not file.startswith(_BEHAVIOUR):
        return next((folder for folder in _SHARING_FOLDERS if file.startswith(folder)), file)
    if "distributed" not in name:
        return f"embedded-{crc32(file.encode()) % 4}"
    return "distributed-core" if _is_core(file) else f"distributed-{crc32(file.encode()) % 2}"


def rank_of(item):
    """Quick tests come last, so that all workers finish together.

    So do the fault tests that share a deployment, which would otherwise idle beside the others.
    """
    group = group_of(item.nodeid)
    rank = next((at for at, start in enumerate(_SLOWEST_FIRST) if group.startswith(start)), len(_SLOWEST_FIRST))
    return rank, "deployment_for" in item.fixturenames


def _is_core(file):
    return file.startswith(_BEHAVIOUR) and PurePosixPath(file).stem in _DISTRIBUTED_CORE
