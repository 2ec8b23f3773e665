# ruff: noqa
# fmt: off
from runjury_turns.agents.remarks import from_outside as from_outside  # SHIM
