# ruff: noqa
# fmt: off
from runjury_checks.prompts.reply import JudgedText as JudgedText  # SHIM
