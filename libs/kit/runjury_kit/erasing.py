# ruff: noqa
# fmt: off
from runjury_erasure.orders import Eraser as Eraser  # SHIM
from runjury_erasure.orders import MOST_BATCHES as MOST_BATCHES  # SHIM
from runjury_erasure.orders import erase as erase  # SHIM
