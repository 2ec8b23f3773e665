# ruff: noqa
# fmt: off
from runjury_erasure.orders import ErasingConsumer as ErasingConsumer  # SHIM
