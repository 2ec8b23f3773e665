# ruff: noqa
# fmt: off
from runjury_kit.database.statements import insert_rows as insert_rows  # SHIM
