# ruff: noqa
# fmt: off
from runjury_kit.telemetry.logs import log_to_stderr as log_to_stderr  # SHIM
