# ruff: noqa
# fmt: off
from runjury_billing.allowances import KeyAllowance  # SHIM
Account = KeyAllowance  # SHIM
from runjury_billing.allowances import Allowances as Allowances  # SHIM
from runjury_billing.allowances import LimitReached as LimitReached  # SHIM
from runjury_billing.allowances import NotAdmitted as NotAdmitted  # SHIM
from runjury_billing.allowances import PATIENCE_SECONDS as PATIENCE_SECONDS  # SHIM
from runjury_billing.allowances import REPORT_SECONDS as REPORT_SECONDS  # SHIM
from runjury_billing.allowances import Renew as Renew  # SHIM
