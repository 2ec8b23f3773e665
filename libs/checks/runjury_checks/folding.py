# ruff: noqa
# fmt: off
from runjury_checks.text.caseless import fold as fold  # SHIM
