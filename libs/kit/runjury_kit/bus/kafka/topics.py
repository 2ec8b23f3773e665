# ruff: noqa
# fmt: off
from runjury_kit.bus.kafka.cluster import create_topics as create_topics  # SHIM
