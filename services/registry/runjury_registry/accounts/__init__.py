# mypy: implicit-reexport
# ruff: noqa
# fmt: off
from runjury_registry.organizations import bootstrap as operating  # SHIM
from runjury_registry.organizations import store as tree  # SHIM
from runjury_registry.people import passwords as passwords  # SHIM
