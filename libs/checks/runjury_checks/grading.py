# ruff: noqa
# fmt: off
from runjury_grading.outcomes import expects_stop as expects_stop  # SHIM
from runjury_grading.outcomes import grade as grade  # SHIM
