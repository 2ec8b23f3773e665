# ruff: noqa
# fmt: off
from runjury_kit.database.planner import Likely as Likely  # SHIM
from runjury_kit.database.planner import Unindexed as Unindexed  # SHIM
from runjury_kit.database.planner import plan_for_values as plan_for_values  # SHIM
