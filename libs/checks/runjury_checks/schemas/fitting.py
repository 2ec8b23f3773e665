# ruff: noqa
# fmt: off
from runjury_checks.schemas.validator import PreparedSchema  # SHIM
Schema = PreparedSchema  # SHIM
