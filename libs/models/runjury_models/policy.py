# ruff: noqa
# fmt: off
from runjury_models.http.policy import AddressPolicy as AddressPolicy  # SHIM
