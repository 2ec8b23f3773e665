# ruff: noqa
# fmt: off
from runjury_turns.agents.reported import this_turns_calls as this_turns_calls  # SHIM
from runjury_turns.agents.reported import this_turns_texts as this_turns_texts  # SHIM
from runjury_turns.agents.reported import read_calls as read_calls  # SHIM
