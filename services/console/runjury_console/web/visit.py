# ruff: noqa
# fmt: off
from runjury_console.web.context import SESSION as SESSION  # SHIM
