# ruff: noqa
# fmt: off
from runjury_erasure.tombstones import Tombstones as Tombstones  # SHIM
