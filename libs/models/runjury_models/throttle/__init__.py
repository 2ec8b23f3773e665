"""When a call may start and whether it is tried again, by the limits that are set or learned."""

# ruff: noqa
# fmt: off
from runjury_models.throttle.queues import calling_for as calling_for  # SHIM
