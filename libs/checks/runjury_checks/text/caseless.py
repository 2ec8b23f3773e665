# ruff: noqa
# fmt: off
from runjury_checks.text.equality import fold as fold  # SHIM
