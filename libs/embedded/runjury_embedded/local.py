# ruff: noqa
# fmt: off
from runjury_embedded.platform import open_local as open_local  # SHIM
