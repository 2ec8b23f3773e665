# ruff: noqa
# fmt: off
from runjury_kit.telemetry.backlog import measure_backlog as measure_backlog  # SHIM
