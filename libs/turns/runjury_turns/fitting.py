# ruff: noqa
# fmt: off
from runjury_turns.truncation import fit_event as fit_event  # SHIM
