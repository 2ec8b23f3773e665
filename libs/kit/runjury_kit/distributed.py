# ruff: noqa
# fmt: off
from runjury_distributed.process import CALLERS as CALLERS  # SHIM
from runjury_distributed.process import migrate_all as migrate_all  # SHIM
from runjury_distributed.process import open_distributed as open_distributed  # SHIM
