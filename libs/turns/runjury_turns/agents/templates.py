# ruff: noqa
# fmt: off
from runjury_base.text import text_or_empty as text_or_empty  # SHIM
as_text = text_or_empty  # SHIM
from runjury_turns.agents.variables import CannotFill as CannotFill  # SHIM
