# ruff: noqa
# fmt: off
from runjury_erasure.consumer import ErasingConsumer  # SHIM
Consumer = ErasingConsumer  # SHIM
from runjury_erasure.orders import erase as erase  # SHIM
