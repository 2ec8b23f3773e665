# mypy: implicit-reexport
# ruff: noqa
# fmt: off
from runjury_registry.keys import store as keys  # SHIM
from runjury_registry.organizations import store as organizations  # SHIM
