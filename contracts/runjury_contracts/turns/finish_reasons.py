# ruff: noqa
# fmt: off
from runjury_contracts.turns.chat import cut_off_by as cut_off_by  # SHIM
