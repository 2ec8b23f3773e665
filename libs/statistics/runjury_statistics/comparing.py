# ruff: noqa
# fmt: off
from runjury_statistics.comparison import compare as compare  # SHIM
from runjury_statistics.comparison import compare_results as compare_results  # SHIM
