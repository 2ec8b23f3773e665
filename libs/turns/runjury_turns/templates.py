# ruff: noqa
# fmt: off
from runjury_turns.agents.templates import CannotFill as CannotFill  # SHIM
from runjury_turns.agents.templates import as_text as as_text  # SHIM
