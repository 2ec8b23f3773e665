# ruff: noqa
# fmt: off
from runjury_kit.bus.dead_letters import DeadLetters as DeadLetters  # SHIM
