# ruff: noqa
# fmt: off
from runjury_checks.rules import Evidence as Evidence  # SHIM
from runjury_checks.rules import TextEvidence as TextEvidence  # SHIM
