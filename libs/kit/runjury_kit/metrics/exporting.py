# ruff: noqa
# fmt: off
from runjury_kit.telemetry.exporters import exporting as exporting  # SHIM
