# ruff: noqa
# fmt: off
from runjury_grading.validation import try_rule as try_rule  # SHIM
