# ruff: noqa
# fmt: off
from runjury_billing.charges import Payer as Payer  # SHIM
from runjury_billing.charges import bill_id as bill_id  # SHIM
from runjury_billing.charges import bill_instead_of as bill_instead_of  # SHIM
from runjury_billing.charges import payer_of as payer_of  # SHIM
from runjury_billing.charges import usage_event as usage_event  # SHIM
