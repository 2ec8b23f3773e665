# ruff: noqa
# fmt: off
from runjury_statistics.reliability import PlayResult  # SHIM
Played = PlayResult  # SHIM
from runjury_statistics.reliability import summarize as summarize  # SHIM
