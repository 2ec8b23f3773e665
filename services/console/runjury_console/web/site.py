# ruff: noqa
# fmt: off
from runjury_console.web.context import Site as Site  # SHIM
