# ruff: noqa
# fmt: off
from runjury_checks.prompts.question import JudgedText as JudgedText  # SHIM
