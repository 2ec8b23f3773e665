# ruff: noqa
# fmt: off
from runjury_turns.request import ServedRounds  # SHIM
Served = ServedRounds  # SHIM
