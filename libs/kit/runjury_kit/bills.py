# ruff: noqa
# fmt: off
from runjury_billing.bills import Payer as Payer  # SHIM
from runjury_billing.bills import bill_id as bill_id  # SHIM
from runjury_billing.bills import bill_instead_of as bill_instead_of  # SHIM
from runjury_billing.bills import payer_of as payer_of  # SHIM
from runjury_billing.bills import usage_event as usage_event  # SHIM
