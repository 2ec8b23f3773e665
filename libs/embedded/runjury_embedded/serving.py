# ruff: noqa
# fmt: off
from runjury_embedded.server import FIRST_ADMIN as FIRST_ADMIN  # SHIM
from runjury_embedded.server import open_server as open_server  # SHIM
