# ruff: noqa
# fmt: off
from runjury_turns.guard.proposal import without_open_match as without_open_match  # SHIM
