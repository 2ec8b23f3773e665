# ruff: noqa
# fmt: off
from runjury_grading.readers import CUT_OFF as CUT_OFF  # SHIM
from runjury_grading.readers import is_only_cut_off as is_only_cut_off  # SHIM
