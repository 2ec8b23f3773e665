"""Which tests stay together on one of xdist's workers, and which go first."""

from zlib import crc32

_BEHAVIOUR = "tests/e2e/behaviour/"
_SHARING_FOLDERS = ("tests/faults/", "tests/libs/kit/", "tests/services/aggregator/", "tests/services/console/")
_SLOWEST_FIRST = (
    "distributed",
    "tests/faults/",
    "embedded",
    "tests/services/console/",
    "tests/libs/kit/",
    "tests/e2e/",
    "tests/deploy/",
    "tests/docs/",
    "tests/libs/cli/",
    "tests/services/",
)


def group_of(node_id):
    """Tests that share a deployment stay on one worker, so that it is started once."""
    file, _, name = node_id.partition("::")
    if file.startswith(_BEHAVIOUR):
        # One distributed deployment would still be at work long after every other test had ended.
        return f"distributed-{crc32(file.encode()) % 2}" if "distributed" in name else "embedded"
    return next((folder for folder in _SHARING_FOLDERS if file.startswith(folder)), file)


def rank_of(node_id):
    """Quick tests come last, so that all workers finish together."""
    group = group_of(node_id)
    return next((at for at, start in enumerate(_SLOWEST_FIRST) if group.startswith(start)), len(_SLOWEST_FIRST))
