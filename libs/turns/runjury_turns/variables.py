# ruff: noqa
# fmt: off
from runjury_turns.agents.variables import asks_for as asks_for  # SHIM
from runjury_turns.agents.variables import fill_variables as fill_variables  # SHIM
from runjury_turns.agents.variables import missing_values as missing_values  # SHIM
from runjury_turns.agents.variables import read_value as read_value  # SHIM
