# ruff: noqa
# fmt: off
from runjury_registry.organizations.bootstrap import first_admin as first_admin  # SHIM
from runjury_registry.organizations.bootstrap import first_key as first_key  # SHIM
