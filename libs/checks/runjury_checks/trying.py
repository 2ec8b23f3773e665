# ruff: noqa
# fmt: off
from runjury_grading.trials import try_rule as try_rule  # SHIM
