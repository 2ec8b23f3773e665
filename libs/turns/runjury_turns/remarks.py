# ruff: noqa
# fmt: off
from runjury_turns.agents.reported import from_outside as from_outside  # SHIM
