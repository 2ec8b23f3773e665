# ruff: noqa
# fmt: off
from runjury_grading.validation import check_errors as check_errors  # SHIM
