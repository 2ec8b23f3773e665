# ruff: noqa
# fmt: off
from runjury_contracts.runs.report_parts import CUT_OFF as CUT_OFF  # SHIM
from runjury_contracts.runs.report_parts import miss_of as miss_of  # SHIM
