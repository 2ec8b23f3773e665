# ruff: noqa
# fmt: off
from runjury_billing.charges import Charge  # SHIM
Tab = Charge  # SHIM
