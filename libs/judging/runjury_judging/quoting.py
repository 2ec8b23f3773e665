# ruff: noqa
# fmt: off
from runjury_checks.prompts.shapes import JudgedText as JudgedText  # SHIM
