# ruff: noqa
# fmt: off
from runjury_grading.validation import about as about  # SHIM
from runjury_grading.validation import live_check_errors as live_check_errors  # SHIM
from runjury_grading.validation import live_errors as live_errors  # SHIM
from runjury_grading.validation import live_warnings as live_warnings  # SHIM
