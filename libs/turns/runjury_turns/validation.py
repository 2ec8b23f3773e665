# ruff: noqa
# fmt: off
from runjury_turns.agents.validation import agent_errors as agent_errors  # SHIM
