# ruff: noqa
# fmt: off
from runjury_kit.database.pagination import Paging as Paging  # SHIM
