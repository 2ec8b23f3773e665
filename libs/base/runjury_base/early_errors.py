# ruff: noqa
# fmt: off
from runjury_base.field_errors import MANY_VALUES as MANY_VALUES  # SHIM
from runjury_base.field_errors import limit_at as limit_at  # SHIM
from runjury_base.field_errors import long_lists as long_lists  # SHIM
from runjury_base.field_errors import repeated_errors as repeated_errors  # SHIM
