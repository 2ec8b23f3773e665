# ruff: noqa
# fmt: off
from runjury_checks.text.holdback import HoldBack as HoldBack  # SHIM
