# ruff: noqa
# fmt: off
from tests.support.processes import Forked as Forked  # SHIM
from tests.support.processes import RUNJURY as RUNJURY  # SHIM
from tests.support.processes import complete as complete  # SHIM
from tests.support.processes import launch as launch  # SHIM
