# ruff: noqa
# fmt: off
from runjury_kit.database.sweeps import BATCH_ROWS as BATCH_ROWS  # SHIM
from runjury_kit.database.sweeps import sweep as sweep  # SHIM
