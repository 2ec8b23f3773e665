# ruff: noqa
# fmt: off
from tests.libs.turns.agents import MODEL as MODEL  # SHIM
