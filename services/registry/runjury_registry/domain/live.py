# ruff: noqa
# fmt: off
from runjury_registry.agents.domain import plan_live as plan_live  # SHIM
