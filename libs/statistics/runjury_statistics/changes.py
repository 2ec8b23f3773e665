# ruff: noqa
# fmt: off
from runjury_statistics.comparison import Kind as Kind  # SHIM
from runjury_statistics.comparison import change_of as change_of  # SHIM
from runjury_statistics.comparison import count_plays as count_plays  # SHIM
