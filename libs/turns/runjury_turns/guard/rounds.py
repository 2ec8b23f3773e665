# ruff: noqa
# fmt: off
from runjury_turns.guard.history import MessageRound  # SHIM
Round = MessageRound  # SHIM
from runjury_turns.guard.history import rounds_of as rounds_of  # SHIM
