# ruff: noqa
# fmt: off
from runjury_checks.decisions import reaches as reaches  # SHIM
